// The key step of AES-128 that P0..P3 replace, for `aesim explore key-schedule`: each new word
// waits for the one before.
module aesim_subpipe_plain_key #(
  parameter int ROUND  = 1,
  parameter int STAGES = 1  // 1; 2, with a register after SubWord; or 5, with one after each word
) (
  input  wire          clk,
  input  wire          advance,
  input  wire  [127:0] last_key,
  output logic [127:0] key = '0
);
  localparam logic [31:0] RCON = aesim_pkg::rcon(128, 4'(ROUND));

  wire [31:0]  s, subword;
  wire [127:0] k, k0, k1, k2;  // k<i> has new words up to word i, and then old ones

  aesim_sbox_rom    #(4)               sub_word    (aesim_pkg::rot_word(last_key[31:0]), s);
  aesim_subpipe_cut #(32, STAGES > 1)  cut_subword (clk, advance, s, subword);
  aesim_subpipe_cut #(128, STAGES > 1) cut_key     (clk, advance, last_key, k);
  aesim_subpipe_cut #(128, STAGES > 2) cut0 (clk, advance, k ^ {RCON ^ subword, 96'd0}, k0);
  aesim_subpipe_cut #(128, STAGES > 2) cut1 (clk, advance, k0 ^ {32'd0, k0[127:96], 64'd0}, k1);
  aesim_subpipe_cut #(128, STAGES > 2) cut2 (clk, advance, k1 ^ {64'd0, k1[95:64], 32'd0}, k2);

  always_ff @(posedge clk) if (advance) key <= k2 ^ {96'd0, k2[63:32]};
endmodule
