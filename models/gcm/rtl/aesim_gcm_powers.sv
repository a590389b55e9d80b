// H to H^(3 LANES), and the multiplexers in front of the multipliers, which also make the powers.
module aesim_gcm_powers #(
  parameter int LANES = 2
) (
  input  wire                     clk,
  input  wire                     store_h,
  input  wire [127:0]             h,
  input  wire                     making_powers,
  input  wire [2+$clog2(LANES):0] steps,      // bit k stores powers up to 2^k, and starts the next
  input  wire [128*LANES-1:0]     blocks,
  input  wire [5*LANES-1:0]       exponents,  // 0 for a lane with no block
  input  wire [LANES-1:0]         finished,   // the lane's product joins no block
  input  wire [128*LANES-1:0]     products,
  output wire [LANES-1:0]         takes,      // the operands come from a block
  output wire [128*LANES-1:0]     a,
  output wire [128*LANES-1:0]     b
);
  localparam int COUNT = 3 * LANES;
  localparam int DOUBLINGS = 2 + $clog2(LANES);

  // H^n is [128*n+:128], and the others are zero.
  /* verilator lint_off UNUSEDSIGNAL */
  wire [32*128-1:0] stored;
  /* verilator lint_on UNUSEDSIGNAL */
  assign stored[127:0] = '0;
  assign stored[32*128-1:25*128] = '0;

  logic [127:0] h1 = '0;
  always_ff @(posedge clk) if (store_h) h1 <= h;
  assign stored[128+:128] = h1;

  // Powers past COUNT never load, so synthesis drops them.
`define AESIM_POWER(name, n) \
  logic [127:0] name = '0; \
  always_ff @(posedge clk) \
    if (n <= COUNT && steps[n <= COUNT ? $clog2(n) : 0]) \
      name <= products[128*((n-1-2**($clog2(n)-1))%LANES)+:128]; \
  assign stored[128*n+:128] = n <= COUNT ? name : 128'd0;
  `AESIM_POWER(h2, 2)
  `AESIM_POWER(h3, 3)
  `AESIM_POWER(h4, 4)
  `AESIM_POWER(h5, 5)
  `AESIM_POWER(h6, 6)
  `AESIM_POWER(h7, 7)
  `AESIM_POWER(h8, 8)
  `AESIM_POWER(h9, 9)
  `AESIM_POWER(h10, 10)
  `AESIM_POWER(h11, 11)
  `AESIM_POWER(h12, 12)
  `AESIM_POWER(h13, 13)
  `AESIM_POWER(h14, 14)
  `AESIM_POWER(h15, 15)
  `AESIM_POWER(h16, 16)
  `AESIM_POWER(h17, 17)
  `AESIM_POWER(h18, 18)
  `AESIM_POWER(h19, 19)
  `AESIM_POWER(h20, 20)
  `AESIM_POWER(h21, 21)
  `AESIM_POWER(h22, 22)
  `AESIM_POWER(h23, 23)
  `AESIM_POWER(h24, 24)
`undef AESIM_POWER

  wire [4*128*LANES-1:0] choices = stored[4*128*LANES-1:0];

  for (genvar l = 0; l < LANES; l++) begin : lane
    // A power is made from its two halves. One is used as it emerges, in the cycle that stores it.
    for (genvar k = 0; k < DOUBLINGS; k++) begin : step
      localparam int WANTED = 2 ** k + 1 + l;
      localparam int BEFORE = k == 0 ? 1 : 2 ** (k - 1);
      for (genvar i = 0; i < 2; i++) begin : half
        localparam int N = (WANTED + 1 - i) / 2;
        wire [127:0] power, so_far;
        if (WANTED > 2 ** (k + 1) || WANTED > COUNT) begin : idle
          assign power = '0;
        end else if (N > BEFORE) begin : emerging
          assign power = products[128*(N-BEFORE-1)+:128];
        end else begin : old
          assign power = stored[128*N+:128];
        end
        if (k == 0) begin : first
          assign so_far = steps[k] ? power : 128'd0;
        end else begin : later
          assign so_far = step[k-1].half[i].so_far | (steps[k] ? power : 128'd0);
        end
      end
    end

    wire [4:0]   exponent = exponents[5*l+:5];
    wire [127:0] joined = blocks[128*l+:128] ^ (finished[l] ? 128'd0 : products[128*l+:128]);
    assign takes[l]      = exponent != 0 && !making_powers;
    assign a[128*l+:128] = takes[l] ? joined : step[DOUBLINGS-1].half[0].so_far;
    assign b[128*l+:128] = takes[l] ? choices[{exponent[DOUBLINGS-1:0], 7'd0}+:128]
                                    : step[DOUBLINGS-1].half[1].so_far;
  end
endmodule
