// Cuts each of COUNT operands into three of N bits: from the top, its upper half, its lower half
// and their sum.
module aesim_karatsuba_split #(
  parameter int N     = 64,
  parameter int COUNT = 1
) (
  input  wire [COUNT*2*N-1:0] operands,
  output wire [COUNT*3*N-1:0] thirds
);
  for (genvar i = 0; i < COUNT; i++) begin : each
    wire [N-1:0] upper = operands[2*N*i+N+:N];
    wire [N-1:0] lower = operands[2*N*i+:N];
    assign thirds[3*N*i+:3*N] = {upper, lower, upper ^ lower};
  end
endmodule
