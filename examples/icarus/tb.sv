// Replays the files of `aesim vectors` into the module `DUT, whose ports have the model's names.
// It serves every design, and needs no DPI.
`include "vectors.vh"

module tb;
  logic clk = 0;
  `AESIM_WIRES
  `DUT dut (.*);

  logic [`AESIM_INPUT_BITS-1:0] stimulus[0:`AESIM_ROWS-1];
  logic [`AESIM_OUTPUT_BITS-1:0] expected[0:`AESIM_ROWS-1], care[0:`AESIM_ROWS-1];
  logic [`AESIM_OUTPUT_BITS-1:0] want, mask;
  logic [`AESIM_INPUT_BITS-1:0] inputs;
  wire [`AESIM_OUTPUT_BITS-1:0] outputs = `AESIM_OUTPUTS;
  assign `AESIM_INPUTS = inputs;

  // With !==, an X in an output that counts is a mismatch.
  `define AESIM_OUTPUT(port, msb, lsb) \
    if ((outputs[msb:lsb] & mask[msb:lsb]) !== (want[msb:lsb] & mask[msb:lsb])) \
      $fatal(1, "%s differs from %s after tick %0d\n  expected  %h\n  observed  %h", \
             port, `AESIM_DESIGN, row - 1, want[msb:lsb], outputs[msb:lsb]);

  initial begin
    if (`AESIM_FORMAT != 1) $fatal(1, "this testbench reads format 1");
    $readmemh("stimulus.mem", stimulus);
    $readmemh("expected.mem", expected);
    $readmemh("care.mem", care);
    for (int row = 0; row < `AESIM_ROWS; row++) begin
      inputs = stimulus[row];
      want = expected[row];
      mask = care[row];
      // $readmemh only warns of a file that is missing or short.
      if (^{inputs, want, mask} === 1'bx) $fatal(1, "the files have no row %0d", row);
      #4;
      `AESIM_EACH_OUTPUT
      #1 clk = 1;
      #5 clk = 0;
    end
    $display("matched %s on %0d ticks", `AESIM_DESIGN, `AESIM_ROWS - 1);
    $finish;
  end
endmodule
