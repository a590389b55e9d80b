// The body of both cores on the APB: the slave drives the streams.
  wire        decrypt, cbc, key_valid, key_ready, iv_valid, iv_ready, in_valid, in_ready;
  wire        out_valid, out_ready;
  wire [31:0] key_data = pwdata, iv_data = pwdata, in_data = pwdata;
  wire [31:0] out_data;

`include "aesim_cell_body.svh"

  aesim_cell_apb apb (
    .clk, .rst, .psel, .penable, .pwrite, .paddr, .new_ctrl(pwdata[1:0]), .prdata, .pready,
    .pslverr, .decrypt, .cbc, .key_valid, .key_ready, .iv_valid, .in_valid, .in_ready, .out_ready,
    .out_data, .empty(iv_ready), .occupied, .done, .has_key, .lacks_key, .inside_iv);
