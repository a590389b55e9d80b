// GHASH on two lanes, after the paper's Tables I and II. The same multipliers make H^2 to H^6.
module aesim_gcm_ghash #(
  parameter int KARATSUBA_DEPTH = 4
) (
  input  wire         clk,
  input  wire         rst,
  input  wire         advance,
  input  wire         clear,
  input  wire         store_h,
  input  wire [127:0] h,
  input  wire         making_powers,
  input  wire [5:0]   count,        // cycles spent making them
  input  wire [2:0]   left,         // blocks known to be left, with block0 and block1
  input  wire         present0,
  input  wire         present1,
  input  wire [127:0] block0,
  input  wire [127:0] block1,
  output wire         multiplying,  // a block has yet to reach `product`
  output wire [127:0] hash
);
  wire [127:0] p0, p1;
  wire step0 = making_powers && count == 0;
  wire step3 = making_powers && count == 3;
  wire step6 = making_powers && count == 6;
  wire step9 = making_powers && count == 9;

  wire [2:0]   left1 = left - 3'(present0);
  wire [127:0] power0, power1;

  if (1) begin : powers
    logic [127:0] h1 = '0, h2 = '0, h3 = '0, h4 = '0, h5 = '0, h6 = '0;
    always_ff @(posedge clk) begin
      if (store_h) h1 <= h;
      if (step3) h2 <= p0;
      if (step6) {h3, h4} <= {p0, p1};
      if (step9) {h5, h6} <= {p0, p1};
    end
    assign power0 = left == 1 ? h1 : left == 2 ? h2 : left == 3 ? h3
                  : left == 4 ? h4 : left == 5 ? h5 : h6;
    assign power1 = left1 == 1 ? h1 : left1 == 2 ? h2 : left1 == 3 ? h3
                  : left1 == 4 ? h4 : left1 == 5 ? h5 : h6;
  end

  wire         takes0 = present0 && !making_powers;
  wire         takes1 = present1 && !making_powers;
  wire [127:0] a0 = takes0 ? block0 ^ p0 : step0 ? powers.h1 : step3 || step6 ? p0 : 128'd0;
  wire [127:0] b0 = takes0 ? power0 : step0 || step3 ? powers.h1 : step6 ? powers.h2 : 128'd0;
  wire [127:0] a1 = takes1 ? block1 ^ p1 : step3 || step6 ? p0 : 128'd0;
  wire [127:0] b1 = takes1 ? power1 : step3 || step6 ? p0 : 128'd0;

  wire       moves = advance || making_powers;
  wire [2:0] valid0, unused_valid1;
  aesim_gcm_multiplier #(KARATSUBA_DEPTH) lane0 (clk, rst, moves, takes0, a0, b0, valid0, p0);
  aesim_gcm_multiplier #(KARATSUBA_DEPTH) lane1 (clk, rst, moves, takes1, a1, b1, unused_valid1, p1);
  assign multiplying = (valid0 & 3'b011) != 0;

  if (1) begin : accumulator
    logic [127:0] sum = '0;
    always_ff @(posedge clk)
      if (clear) sum <= '0;
      else if (advance) sum <= sum ^ (present0 ? 128'd0 : p0) ^ (present1 ? 128'd0 : p1);
  end
  assign hash = accumulator.sum;
endmodule
