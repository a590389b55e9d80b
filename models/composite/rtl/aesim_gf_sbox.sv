// One composite-field S-box by itself, for `aesim explore sbox`.
module aesim_gf_sbox (
  input  wire [7:0] x,
  output wire [7:0] y
);
  assign y = aesim_pkg::composite_sbox(x);
endmodule
