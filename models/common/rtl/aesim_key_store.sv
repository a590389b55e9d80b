// Expands a key into stored round keys, one a cycle. Those past the last round stay zero.
module aesim_key_store #(
  parameter int KEY_BITS  = 128,
  parameter bit COMPOSITE = 0
) (
  input  wire                clk,
  input  wire                rst,
  input  wire                load,
  input  wire [KEY_BITS-1:0] key,
  output wire                expanding,
  output wire                ready,
  output wire [15*128-1:0]   round_keys  // round key r is [128*r+:128]
);
  localparam int NR = aesim_pkg::rounds(KEY_BITS);

  logic [3:0]          step = '0;
  logic [KEY_BITS-1:0] window = '0;
  logic [127:0]        round0 = '0;
  wire  [KEY_BITS-1:0] next;

  aesim_key_step #(KEY_BITS, COMPOSITE) key_step (step, window, next);

  assign ready     = step > 4'(NR);
  assign expanding = step != 0 && !ready;

  always_ff @(posedge clk) begin
    if (rst) step <= 0;
    else if (load) step <= 1;
    else if (expanding) step <= step + 1;

    if (load) window <= key;
    else if (expanding) window <= next;

    if (load) round0 <= key[KEY_BITS-1-:128];
  end
  assign round_keys[127:0] = round0;

`define AESIM_ROUND(name, r) \
  logic [127:0] name = '0; \
  always_ff @(posedge clk) if (r <= NR && !load && step == r) name <= next[KEY_BITS-1-:128]; \
  assign round_keys[128*r+:128] = name;
  `AESIM_ROUND(round1, 1)
  `AESIM_ROUND(round2, 2)
  `AESIM_ROUND(round3, 3)
  `AESIM_ROUND(round4, 4)
  `AESIM_ROUND(round5, 5)
  `AESIM_ROUND(round6, 6)
  `AESIM_ROUND(round7, 7)
  `AESIM_ROUND(round8, 8)
  `AESIM_ROUND(round9, 9)
  `AESIM_ROUND(round10, 10)
  `AESIM_ROUND(round11, 11)
  `AESIM_ROUND(round12, 12)
  `AESIM_ROUND(round13, 13)
  `AESIM_ROUND(round14, 14)
`undef AESIM_ROUND
endmodule
