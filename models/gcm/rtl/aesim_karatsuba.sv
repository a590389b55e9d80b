// A carry-less product with no registers: DEPTH levels of Karatsuba over the schoolbook method.
module aesim_karatsuba #(
  parameter int N     = 128,  // a multiple of 2^DEPTH
  parameter int DEPTH = 0
) (
  input  wire [N-1:0]   a,
  input  wire [N-1:0]   b,
  output wire [2*N-2:0] product
);
  if (DEPTH == 0) begin : leaf
    aesim_schoolbook #(N) rows (a, b, product);
  end else begin : halves
    localparam int H = N / 2;
    wire [3*H-1:0]     as, bs;
    wire [3*(N-1)-1:0] thirds;
    aesim_karatsuba_split #(H) split_a (a, as);
    aesim_karatsuba_split #(H) split_b (b, bs);
    for (genvar i = 0; i < 3; i++) begin : third
      aesim_karatsuba #(H, DEPTH - 1) multiply (as[H*i+:H], bs[H*i+:H], thirds[(N-1)*i+:N-1]);
    end
    aesim_karatsuba_join #(H) join_thirds (thirds, product);
  end
endmodule
