// A carry-less product by the schoolbook method: N^2 AND gates.
module aesim_schoolbook #(
  parameter int N = 8
) (
  input  wire [N-1:0]   a,
  input  wire [N-1:0]   b,
  output wire [2*N-2:0] product
);
  function automatic logic [2*N-2:0] schoolbook(input logic [N-1:0] x, input logic [N-1:0] y);
    schoolbook = '0;
    for (int i = 0; i < N; i++) schoolbook[i+:N] = schoolbook[i+:N] ^ x & {N{y[i]}};
  endfunction

  assign product = schoolbook(a, b);
endmodule
