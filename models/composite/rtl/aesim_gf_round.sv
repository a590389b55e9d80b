// A whole round in one cycle, with composite-field S-boxes.
module aesim_gf_round (
  input  wire          clk,
  input  wire          load,
  input  wire          last,  // no MixColumns
  input  wire  [127:0] x,
  input  wire  [127:0] round_key,
  output logic [127:0] state = '0
);
  wire [127:0] substituted = aesim_pkg::composite_sub_bytes(x);
  wire [127:0] shifted = aesim_pkg::shift_rows(substituted);

  always_ff @(posedge clk)
    if (load) state <= (last ? shifted : aesim_pkg::mix_columns(shifted)) ^ round_key;
endmodule
