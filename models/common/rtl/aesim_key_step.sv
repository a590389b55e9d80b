// Moves the key window on by four words, as round `r` does.
module aesim_key_step #(
  parameter int KEY_BITS  = 128,
  parameter bit COMPOSITE = 0  // its four S-boxes are in GF((2^4)^2), and not tables
) (
  input  wire [3:0]          r,
  input  wire [KEY_BITS-1:0] window,
  output wire [KEY_BITS-1:0] next
);
  wire [2:0]  at = aesim_pkg::subword_at(KEY_BITS, r);
  wire [31:0] last = window[31:0];
  wire [31:0] k0, k1, k2, k3;
  assign {k0, k1, k2, k3} = window[KEY_BITS-1-:128];

  wire [31:0] taken = at == 2 ? k1 ^ k0 ^ last : last;
  wire [31:0] rotated = aesim_pkg::rotates(KEY_BITS, r) ? aesim_pkg::rot_word(taken) : taken;
  wire [31:0] substituted;
  if (COMPOSITE) begin : gates
    assign substituted = aesim_pkg::composite_sub_word(rotated);
  end else begin : tables
    aesim_sbox_rom #(4) sub_word (rotated, substituted);
  end
  wire [31:0] term = substituted ^ aesim_pkg::rcon(KEY_BITS, r);

  wire [31:0] w0 = k0 ^ (at == 0 ? term : last);
  wire [31:0] w1 = k1 ^ w0;
  wire [31:0] w2 = k2 ^ (at == 2 ? term : w1);
  wire [31:0] w3 = k3 ^ w2;
  assign next = KEY_BITS'({window, w0, w1, w2, w3});
endmodule
