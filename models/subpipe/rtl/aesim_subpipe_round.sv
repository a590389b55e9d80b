// One round of `subpipe` with its key step. It can be synthesised alone.
module aesim_subpipe_round #(
  parameter int KEY_BITS  = 128,
  parameter int ROUND     = 1,
  parameter int CUT_IN    = KEY_BITS == 192 ? 1 : 0,
  parameter int CUT_SUB   = 1,
  parameter int CUT_SHIFT = KEY_BITS == 256 ? 0 : 1,
  parameter int CUT_MIX   = 1
) (
  input  wire                 clk,
  input  wire                 advance,
  input  wire  [127:0]        last_state,
  input  wire  [KEY_BITS-1:0] last_key,
  output logic [127:0]        state = '0,
  output logic [KEY_BITS-1:0] key = '0
);
  localparam int K = KEY_BITS;

  // ---- Data ----

  wire [127:0] in, substituted, sub, shift, mix;
  wire [127:0] shifted = aesim_pkg::shift_rows(sub);
  wire [127:0] mixed = ROUND == aesim_pkg::rounds(K) ? shift : aesim_pkg::mix_columns(shift);

  aesim_subpipe_cut #(128, CUT_IN != 0)    cut_in    (clk, advance, last_state, in);
  aesim_sbox_rom    #(16)                  sub_bytes (in, substituted);
  aesim_subpipe_cut #(128, CUT_SUB != 0)   cut_sub   (clk, advance, substituted, sub);
  aesim_subpipe_cut #(128, CUT_SHIFT != 0) cut_shift (clk, advance, shifted, shift);
  aesim_subpipe_cut #(128, CUT_MIX != 0)   cut_mix   (clk, advance, mixed, mix);

  // ---- Key: P0..P3 and SubWord side by side, then their sum ----

  localparam logic [2:0]  AT     = aesim_pkg::subword_at(K, 4'(ROUND));
  localparam logic [31:0] RCON   = aesim_pkg::rcon(K, 4'(ROUND));
  localparam bit          ROTATE = aesim_pkg::rotates(K, 4'(ROUND));
  // The first cut after `in` holds the two halves. Each later one holds the new window.
  localparam bit CUT_P         = CUT_SUB + CUT_SHIFT + CUT_MIX != 0;
  localparam bit CUT_KEY_SHIFT = CUT_SHIFT != 0 && CUT_SUB != 0;
  localparam bit CUT_KEY_MIX   = CUT_MIX != 0 && CUT_SUB + CUT_SHIFT != 0;

  wire [K-1:0] key_in, window, key_shift, key_mix;
  wire [127:0] p;
  wire [31:0]  s, subword;

  wire [31:0]  p0 = key_in[K-1-:32] ^ (AT == 0 ? RCON : key_in[31:0]);
  wire [31:0]  p1 = key_in[K-33-:32] ^ p0;
  wire [31:0]  p2 = key_in[K-65-:32] ^ (AT == 2 ? RCON : p1);
  wire [31:0]  p3 = key_in[K-97-:32] ^ p2;
  wire [31:0]  taken = AT == 2 ? p1 : key_in[31:0];
  wire [31:0]  rotated = ROTATE ? aesim_pkg::rot_word(taken) : taken;
  wire [127:0] new_words = p ^ ({4{subword}} >> 32 * AT);

  aesim_subpipe_cut #(K, CUT_IN != 0)   cut_key_in    (clk, advance, last_key, key_in);
  aesim_sbox_rom    #(4)                sub_word      (rotated, s);
  aesim_subpipe_cut #(128, CUT_P)       cut_p         (clk, advance, {p0, p1, p2, p3}, p);
  aesim_subpipe_cut #(32, CUT_P)        cut_subword   (clk, advance, s, subword);
  aesim_subpipe_cut #(K, CUT_KEY_SHIFT) cut_key_shift (clk, advance, window, key_shift);
  aesim_subpipe_cut #(K, CUT_KEY_MIX)   cut_key_mix   (clk, advance, key_shift, key_mix);

  // A 128-bit key has no tail, but a vector cannot be empty.
  localparam int TAIL = K > 128 ? K - 128 : 1;
  wire [TAIL-1:0] key_tail;
  aesim_subpipe_cut #(TAIL, CUT_P && K > 128) cut_tail (clk, advance, key_in[TAIL-1:0], key_tail);
  assign window = K'({key_tail, new_words});

  always_ff @(posedge clk)
    if (advance) begin
      state <= mix ^ key_mix[K-1-:128];
      key   <= key_mix;
    end
endmodule
