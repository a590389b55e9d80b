// The twin of `cell-std:bus=apb`: see docs/designs/data_cell.md.
module aesim_cell_std_apb #(
  parameter int KEY_BITS = 128
) (
  input  wire        clk,
  input  wire        rst,
  input  wire        psel,
  input  wire        penable,
  input  wire        pwrite,
  input  wire [7:0]  paddr,
  input  wire [31:0] pwdata,
  output wire [31:0] prdata,
  output wire        pready,
  output wire        pslverr
);
  localparam bit FAST = 0, APB = 1;
`include "aesim_cell_apb_body.svh"
endmodule
