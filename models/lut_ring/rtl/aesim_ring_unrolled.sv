// The twin of `ring-unrolled`: see docs/designs/lut_ring.md.
module aesim_ring_unrolled #(
  parameter int KEY_BITS = 128
) (
  input  wire                clk,
  input  wire                rst,
  input  wire                in_valid,
  input  wire [127:0]        in_data,
  input  wire [KEY_BITS-1:0] in_key,
  output wire                in_ready,
  output wire                out_valid,
  output wire [127:0]        out_data,
  input  wire                out_ready,
  output wire                cycle_end
);
  localparam int M = 16;  // ROMs a round
`include "aesim_ring_body.svh"
endmodule
