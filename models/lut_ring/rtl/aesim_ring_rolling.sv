// A rolling part: ShiftRows and SubBytes of x with M S-modules, in 16 / M ticks.
module aesim_ring_rolling #(
  parameter int M     = 4,
  parameter bit TURNS = 1
) (
  // Not every M needs every port or register, and nothing reads a register's top byte.
  /* verilator lint_off UNUSEDSIGNAL */
  input  wire         clk,
  input  wire [1:0]   phase,
  input  wire [127:0] x,
  output wire [127:0] next  // the whole result, in the last tick of a cycle
);
  logic [128/M-1:0] sm0 = '0, sm1 = '0, sm2 = '0, sm3 = '0, sm4 = '0, sm5 = '0, sm6 = '0, sm7 = '0;
  /* verilator lint_on UNUSEDSIGNAL */

  wire [8*M-1:0] address, s;  // S-module 0's on top
  aesim_sbox_rom #(M) roms (address, s);

  if (M == 4) begin : cyclic_shifter
    wire [3:0] amount = {phase, phase};  // 0, 5, 10, 15
    for (genvar j = 0; j < 4; j++) begin : tap
      assign address[31-8*j-:8] = aesim_pkg::byte_of(x, amount + 4'(4 * j));
    end
    assign next = {sm0[23:0], s[31:24], sm1[23:0], s[23:16], sm2[23:0], s[15:8], sm3[23:0], s[7:0]};
    always_ff @(posedge clk) if (TURNS) {sm0, sm1, sm2, sm3} <= next;

  end else if (M == 8) begin : selector
    localparam logic [63:0] P = 64'h0a4e82c6_5f93d71b;  // the paper's Table 1
    wire [127:0] permuted;
    for (genvar i = 0; i < 16; i++) begin : tap
      assign permuted[8*i+:8] = aesim_pkg::byte_of(x, P[4*i+:4]);
    end
    assign address = phase[0] ? permuted[63:0] : permuted[127:64];
    assign next = {sm0[7:0], s[63:56], sm1[7:0], s[55:48], sm2[7:0], s[47:40], sm3[7:0], s[39:32],
                   sm4[7:0], s[31:24], sm5[7:0], s[23:16], sm6[7:0], s[15:8],  sm7[7:0], s[7:0]};
    always_ff @(posedge clk) if (TURNS) {sm0, sm1, sm2, sm3, sm4, sm5, sm6, sm7} <= next;

  end else begin : unrolled
    assign address = aesim_pkg::shift_rows(x);
    assign next    = s;
  end
endmodule
