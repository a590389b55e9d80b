// The twin of `gf-pipe10`: see docs/designs/composite.md.
module aesim_gf_pipe10 #(
  parameter int KEY_BITS = 128
) (
  input  wire                clk,
  input  wire                rst,
  input  wire                key_valid,
  input  wire [KEY_BITS-1:0] key_data,
  output wire                key_ready,
  input  wire                in_valid,
  input  wire [127:0]        in_data,
  output wire                in_ready,
  output wire                out_valid,
  output wire [127:0]        out_data,
  input  wire                out_ready
);
  localparam int NR = aesim_pkg::rounds(KEY_BITS);

  wire              expanding, expanded;
  wire [15*128-1:0] round_keys;
  aesim_key_store #(KEY_BITS, 1) keys (
    clk, rst, key_valid && key_ready, key_data, expanding, expanded, round_keys);

  wire advance = !out_valid || out_ready;
  wire accept = in_valid && in_ready;

  if (1) begin : control
    logic [NR-1:0] valid = '0;
    always_ff @(posedge clk)
      if (rst) valid <= '0;
      else if (advance) valid <= {valid[NR-2:0], accept};
  end

  // What leaves round r.
  for (genvar r = 0; r <= 14; r++) begin : after
    /* verilator lint_off UNUSEDSIGNAL */
    wire [127:0] state;
    /* verilator lint_on UNUSEDSIGNAL */
  end
  assign after[0].state = in_data ^ round_keys[127:0];

  // A generate loop would put brackets in the names. Rounds past NR never load, and nothing reads
  // them, so synthesis drops them.
`define AESIM_ROUND(name, r) \
  aesim_gf_round name ( \
    clk, advance && r <= NR, r == NR, after[r-1].state, round_keys[128*r+:128], after[r].state);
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

  assign out_valid = control.valid[NR-1];
  assign out_data  = after[NR].state;
  assign in_ready  = advance && expanded && !key_valid;
  assign key_ready = control.valid == 0 && !expanding;
endmodule
