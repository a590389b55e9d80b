// The key store, and a generator that runs the schedule either way with the data unit's S-boxes.
module aesim_cell_key_unit #(
  parameter int KEY_BITS = 128
) (
  input  wire         clk,
  input  wire         load_key,
  input  wire [31:0]  key_data,
  input  wire         restart_key,
  input  wire         advance_key,
  input  wire         cache_key,
  input  wire         backwards,
  input  wire [3:0]   key_round,
  output wire [127:0] round_key,
  output wire [31:0]  sbox_input,
  input  wire [31:0]  subword
);
  localparam int K = KEY_BITS;

  logic [K-1:0] store = '0, window = '0;

  wire [K-1:0] w = restart_key ? store : window;
  wire [2:0]   position = aesim_pkg::subword_at(K, key_round);
  wire [31:0]  term = subword ^ aesim_pkg::rcon(K, key_round);
  assign round_key = w[K-1-:128];

  // Forwards, four new words come from the window's first four.
  wire [31:0] k0, k1, k2, k3;
  assign {k0, k1, k2, k3} = round_key;
  wire [31:0]  f0 = k0 ^ (position == 0 ? term : w[31:0]);
  wire [31:0]  f1 = k1 ^ f0;
  wire [31:0]  f2 = k2 ^ (position == 2 ? term : f1);
  wire [31:0]  f3 = k3 ^ f2;
  wire [K-1:0] later = K'({w, f0, f1, f2, f3});

  // Backwards, those first four come back from its last four and the word before them.
  wire [31:0] b0, b1, b2, b3;
  assign {b0, b1, b2, b3} = w[127:0];
  wire [31:0]  previous = K == 128 ? b3 ^ b2 : 32'(w >> 128);
  wire [127:0] restored = w[127:0] ^ {position == 0 ? term : previous, b0,
                                      position == 2 ? term : b1, b2};
  wire [K-1:0] earlier = K'({restored, w} >> 128);

  wire [31:0] u = backwards ? (position == 2 ? b1 : previous)
                            : (position == 2 ? w[31:0] ^ k0 ^ k1 : w[31:0]);
  assign sbox_input = aesim_pkg::rotates(K, key_round) ? aesim_pkg::rot_word(u) : u;

  wire [K-1:0] next = backwards ? earlier : later;

  always_ff @(posedge clk) begin
    if (restart_key) window <= store;
    else if (advance_key) window <= next;

    if (load_key) store <= {store[K-33:0], key_data};
    else if (cache_key) store <= next;
  end
endmodule
