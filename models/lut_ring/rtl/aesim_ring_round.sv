// The two stages of a round that follow its rolling part, with the key window beside them.
module aesim_ring_round #(
  parameter int KEY_BITS = 128,
  parameter int ROUND    = 1
) (
  input  wire                 clk,
  input  wire                 advance,
  input  wire  [127:0]        rolled,
  input  wire  [KEY_BITS-1:0] last_key,
  output logic [127:0]        state = '0,
  output logic [KEY_BITS-1:0] key = '0
);
  localparam bit LAST = ROUND == aesim_pkg::rounds(KEY_BITS);

  logic [127:0]        shift = '0;
  logic [KEY_BITS-1:0] key_shift = '0;
  wire  [KEY_BITS-1:0] window;

  aesim_key_step #(KEY_BITS) key_step (4'(ROUND), last_key, window);

  always_ff @(posedge clk)
    if (advance) begin
      shift     <= rolled;
      key_shift <= window;
      state     <= (LAST ? shift : aesim_pkg::mix_columns(shift)) ^ key_shift[KEY_BITS-1-:128];
      key       <= key_shift;
    end
endmodule
