// The body of the three ring cores. A module would add a level to every register's name.
  localparam int NR = aesim_pkg::rounds(KEY_BITS);
  localparam int T = 16 / M;  // ticks a cycle
  localparam int PHASE_BITS = T == 4 ? 2 : 1;

  wire advance = cycle_end && (!out_valid || out_ready);

  if (1) begin : control
    logic [PHASE_BITS-1:0] phase = '0;
    logic [2*NR-1:0]       valid = '0;
    always_ff @(posedge clk) begin
      phase <= rst || cycle_end ? '0 : phase + 1'b1;
      if (rst) valid <= '0;
      else if (advance) valid <= {valid[2*NR-2:0], in_valid};
    end
  end

  // What leaves rolling part r, and round r.
  for (genvar r = 0; r <= 14; r++) begin : after
    /* verilator lint_off UNUSEDSIGNAL */
    wire [127:0]        rolled, state;
    wire [KEY_BITS-1:0] key;
    /* verilator lint_on UNUSEDSIGNAL */
  end
  assign after[0].rolled = '0;
  assign after[0].state  = in_data ^ in_key[KEY_BITS-1-:128];
  assign after[0].key    = in_key;

  // A generate loop would put brackets in the names. Rounds past NR never load, and nothing reads
  // them, so synthesis drops them.
`define AESIM_ROUND(rolling, round, r) \
  aesim_ring_rolling #(M, r <= NR) rolling ( \
    clk, 2'(control.phase), after[r-1].state, after[r].rolled); \
  aesim_ring_round #(KEY_BITS, r) round ( \
    clk, advance && r <= NR, after[r].rolled, after[r-1].key, after[r].state, after[r].key);
  `AESIM_ROUND(rolling1, round1, 1)
  `AESIM_ROUND(rolling2, round2, 2)
  `AESIM_ROUND(rolling3, round3, 3)
  `AESIM_ROUND(rolling4, round4, 4)
  `AESIM_ROUND(rolling5, round5, 5)
  `AESIM_ROUND(rolling6, round6, 6)
  `AESIM_ROUND(rolling7, round7, 7)
  `AESIM_ROUND(rolling8, round8, 8)
  `AESIM_ROUND(rolling9, round9, 9)
  `AESIM_ROUND(rolling10, round10, 10)
  `AESIM_ROUND(rolling11, round11, 11)
  `AESIM_ROUND(rolling12, round12, 12)
  `AESIM_ROUND(rolling13, round13, 13)
  `AESIM_ROUND(rolling14, round14, 14)
`undef AESIM_ROUND

  assign cycle_end = T == 1 || control.phase == PHASE_BITS'(T - 1);
  assign in_ready  = advance;
  assign out_valid = control.valid[2*NR-1];
  assign out_data  = after[NR].state;
