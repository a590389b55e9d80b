// The twin of `cell-fast`: see docs/designs/data_cell.md.
module aesim_cell_fast #(
  parameter int KEY_BITS = 128
) (
  input  wire        clk,
  input  wire        rst,
  input  wire        decrypt,
  input  wire        cbc,
  input  wire        key_valid,
  input  wire [31:0] key_data,
  output wire        key_ready,
  input  wire        iv_valid,
  input  wire [31:0] iv_data,
  output wire        iv_ready,
  input  wire        in_valid,
  input  wire [31:0] in_data,
  output wire        in_ready,
  output wire        out_valid,
  output wire [31:0] out_data,
  input  wire        out_ready
);
  localparam bit FAST = 1, APB = 0;
`include "aesim_cell_body.svh"
endmodule
