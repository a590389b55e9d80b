// Joins COUNT sets of three products of N-bit operands, in aesim_karatsuba_split's order.
module aesim_karatsuba_join #(
  parameter int N     = 64,
  parameter int COUNT = 1
) (
  input  wire [COUNT*3*(2*N-1)-1:0] thirds,
  output wire [COUNT*(4*N-1)-1:0]   products
);
  localparam int P = 2 * N - 1;

  for (genvar i = 0; i < COUNT; i++) begin : each
    wire [P-1:0] p0 = thirds[3*P*i+2*P+:P];
    wire [P-1:0] p1 = thirds[3*P*i+P+:P];
    wire [P-1:0] p2 = thirds[3*P*i+:P];
    assign products[(4*N-1)*i+:4*N-1] = {p0, 1'b0, p1} ^ {{N{1'b0}}, p0 ^ p1 ^ p2, {N{1'b0}}};
  end
endmodule
