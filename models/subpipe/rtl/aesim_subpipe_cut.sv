// One of Algorithm 1's register positions: a data register if THERE, else a wire.
module aesim_subpipe_cut #(
  parameter int WIDTH = 128,
  parameter bit THERE = 1
) (
  input  wire             clk,
  input  wire             advance,
  input  wire [WIDTH-1:0] d,
  output wire [WIDTH-1:0] q
);
  if (THERE) begin : flop
    logic [WIDTH-1:0] held = '0;
    always_ff @(posedge clk) if (advance) held <= d;
    assign q = held;
  end else begin : through
    wire unused = clk & advance;
    assign q = d;
  end
endmodule
