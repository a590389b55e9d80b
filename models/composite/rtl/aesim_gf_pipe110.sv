// The twin of `gf-pipe110`: see docs/designs/composite.md.
module aesim_gf_pipe110 #(
  parameter int KEY_BITS = 128
) (
  input  wire                clk,
  input  wire                rst,
  input  wire                key_valid,
  input  wire [KEY_BITS-1:0] key_data,
  output wire                key_ready,
  input  wire                in_valid,
  input  wire [31:0]         in_data,
  output wire                in_ready,
  output wire                out_valid,
  output wire [31:0]         out_data,
  input  wire                out_ready
);
  localparam int NR = aesim_pkg::rounds(KEY_BITS);

  wire              expanding, expanded;
  wire [15*128-1:0] round_keys;
  aesim_key_store #(KEY_BITS, 1) keys (
    clk, rst, key_valid && key_ready, key_data, expanding, expanded, round_keys);

  wire advance = !out_valid || out_ready;
  wire accept = in_valid && in_ready;

  // What leaves round r.
  for (genvar r = 0; r <= 14; r++) begin : after
    /* verilator lint_off UNUSEDSIGNAL */
    wire [31:0] state;
    wire        valid;
    wire [1:0]  in_column;
    /* verilator lint_on UNUSEDSIGNAL */
  end
  assign after[0].state     = in_data ^ aesim_pkg::word_of(round_keys[127:0], after[1].in_column);
  assign after[0].valid     = accept;
  assign after[0].in_column = '0;

  wire [14:1] empty;

  // A generate loop would put brackets in the names. Rounds past NR never load, so synthesis
  // drops them.
`define AESIM_ROUND(name, r) \
  aesim_gf_column_round #(r == NR) name ( \
    clk, rst, advance && r <= NR, after[r-1].valid, after[r-1].state, round_keys[128*r+:128], \
    after[r].valid, after[r].state, after[r].in_column, empty[r]);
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

  assign out_valid = after[NR].valid;
  assign out_data  = after[NR].state;
  assign in_ready  = advance && (after[1].in_column != 0 || expanded && !key_valid);
  assign key_ready = &empty && !expanding;
endmodule
