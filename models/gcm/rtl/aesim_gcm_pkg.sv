package aesim_gcm_pkg;
  // What a look-ahead register holds.
  /* verilator lint_off UNUSEDPARAM */
  localparam logic [2:0] NONE = 0, IV = 1, AAD = 2, TEXT = 3, LENGTHS = 4;
  /* verilator lint_on UNUSEDPARAM */

  // From a lane's `in_kind`.
  function automatic logic [2:0] kind_of(input logic [1:0] code);
    kind_of = code == 0 ? IV : code == 1 ? AAD : TEXT;
  endfunction

  // Clears each byte whose bit in `keep` is 0.
  function automatic logic [127:0] masked(input logic [127:0] x, input logic [15:0] keep);
    for (int i = 0; i < 16; i++) masked[8*i+:8] = x[8*i+:8] & {8{keep[i]}};
  endfunction

  function automatic logic [4:0] ones(input logic [15:0] keep);
    ones = 0;
    for (int i = 0; i < 16; i++) ones = ones + {4'd0, keep[i]};
  endfunction

  // Block i of m is multiplied by H^min(powers, m - i + 1).
  function automatic logic [4:0] exponent_for(input logic [5:0] left, input logic [5:0] powers);
    exponent_for = left != 0 && left < powers ? left[4:0] : powers[4:0];
  endfunction

  function automatic logic [127:0] inc32(input logic [127:0] j, input logic [31:0] amount);
    inc32 = {j[127:32], j[31:0] + amount};
  endfunction
endpackage
