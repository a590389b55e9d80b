// The twin of `subpipe`: see docs/designs/subpipe.md.
module aesim_subpipe #(
  parameter int KEY_BITS  = 128,
  // 1 where a round has a register, else 0.
  parameter int CUT_IN    = KEY_BITS == 192 ? 1 : 0,
  parameter int CUT_SUB   = 1,
  parameter int CUT_SHIFT = KEY_BITS == 256 ? 0 : 1,
  parameter int CUT_MIX   = 1,
  parameter int INPUT_REG = KEY_BITS == 192 ? 1 : 0
) (
  input  wire                clk,
  input  wire                rst,
  input  wire                in_valid,
  input  wire [127:0]        in_data,
  input  wire [KEY_BITS-1:0] in_key,
  output wire                in_ready,
  output wire                out_valid,
  output wire [127:0]        out_data,
  input  wire                out_ready
);
  localparam int NR = aesim_pkg::rounds(KEY_BITS);
  localparam int STAGES = NR * (1 + CUT_IN + CUT_SUB + CUT_SHIFT + CUT_MIX) + INPUT_REG;

  wire advance = !out_valid || out_ready;

  if (1) begin : control
    logic [STAGES-1:0] valid = '0;
    always_ff @(posedge clk)
      if (rst) valid <= '0;
      else if (advance) valid <= {valid[STAGES-2:0], in_valid};
  end

  // What leaves round r.
  for (genvar r = 0; r <= 14; r++) begin : after
    /* verilator lint_off UNUSEDSIGNAL */
    wire [127:0]        state;
    wire [KEY_BITS-1:0] key;
    /* verilator lint_on UNUSEDSIGNAL */
  end

  if (1) begin : round0
    wire [127:0]        state;
    wire [KEY_BITS-1:0] key;
    wire [127:0]        sum = in_data ^ in_key[KEY_BITS-1-:128];
    aesim_subpipe_cut #(128, INPUT_REG != 0)      cut_state (clk, advance, sum, state);
    aesim_subpipe_cut #(KEY_BITS, INPUT_REG != 0) cut_key   (clk, advance, in_key, key);
    assign after[0].state = state;
    assign after[0].key   = key;
  end

  // A generate loop would put brackets in the names. Rounds past NR never load, and nothing reads
  // them, so synthesis drops them.
`define AESIM_ROUND(name, r) \
  aesim_subpipe_round #(KEY_BITS, r, CUT_IN, CUT_SUB, CUT_SHIFT, CUT_MIX) name ( \
    clk, advance && r <= NR, after[r-1].state, after[r-1].key, after[r].state, after[r].key);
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

  assign in_ready  = advance;
  assign out_valid = control.valid[STAGES-1];
  assign out_data  = after[NR].state;
endmodule
