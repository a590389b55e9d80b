// A small AES-128 core to stand for yours: one round a cycle, and a key with each block.
`timescale 1ns / 1ps
module aes128 #(
    parameter BUG = 0  // 1 forgets to reduce Rcon
) (
    input  logic         clk,
    input  logic         rst,
    input  logic         in_valid,
    output logic         in_ready,
    input  logic [127:0] in_key,
    input  logic [127:0] in_data,
    output logic         out_valid,
    input  logic         out_ready,
    output logic [127:0] out_data
);
  function automatic [7:0] xtime(input [7:0] x);
    xtime = {x[6:0], 1'b0} ^ (x[7] ? 8'h1b : 8'h00);
  endfunction

  // 3 generates GF(2^8), so the inverse of 3^i is 3^(255-i).
  logic [7:0] sbox[256], power[256], y;
  initial begin
    power[0] = 8'h01;
    for (int i = 1; i < 256; i++) power[i] = power[i-1] ^ xtime(power[i-1]);
    sbox[0] = 8'h63;
    for (int i = 0; i < 255; i++) begin
      y = power[255-i];
      sbox[power[i]] = y ^ {y[6:0], y[7]} ^ {y[5:0], y[7:6]} ^ {y[4:0], y[7:5]} ^
          {y[3:0], y[7:4]} ^ 8'h63;
    end
  end

  function automatic [127:0] next_key(input [127:0] key, input [7:0] rcon);
    logic [31:0] word;
    word = {sbox[key[23:16]] ^ rcon, sbox[key[15:8]], sbox[key[7:0]], sbox[key[31:24]]};
    for (int c = 0; c < 4; c++) begin
      word ^= key[127-32*c-:32];
      next_key[127-32*c-:32] = word;
    end
  endfunction

  function automatic [127:0] round_of(input [127:0] state, input last);
    logic [7:0] a, b, c, d;
    for (int i = 0; i < 16; i += 4) begin
      a = sbox[state[127-8*i-:8]];
      b = sbox[state[127-8*((i+5)%16)-:8]];
      c = sbox[state[127-8*((i+10)%16)-:8]];
      d = sbox[state[127-8*((i+15)%16)-:8]];
      round_of[127-8*i-:32] = last ? {a, b, c, d} : {
        xtime(a ^ b) ^ b ^ c ^ d, xtime(b ^ c) ^ c ^ d ^ a,
        xtime(c ^ d) ^ d ^ a ^ b, xtime(d ^ a) ^ a ^ b ^ c};
    end
  endfunction

  logic [3:0] round;  // 0 is idle, and 11 shows the result
  logic [7:0] rcon;
  logic [127:0] key;

  assign in_ready  = round == 0;
  assign out_valid = round == 11;

  always @(posedge clk) begin
    if (rst) round <= 0;
    else if (in_ready) begin
      if (in_valid) round <= 1;
      rcon <= 8'h01;
      key <= in_key;
      out_data <= in_data ^ in_key;
    end else if (out_valid) begin
      if (out_ready) round <= 0;
    end else begin
      round <= round + 1;
      rcon <= BUG ? rcon << 1 : xtime(rcon);
      key <= next_key(key, rcon);
      out_data <= round_of(out_data, round == 10) ^ next_key(key, rcon);
    end
  end
endmodule
