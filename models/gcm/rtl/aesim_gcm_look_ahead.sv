// One lane of the look-ahead registers, with the keystream's XOR before the last.
module aesim_gcm_look_ahead #(
  parameter bit DEEP = 0  // four stages, and not three
) (
  input  wire         clk,
  input  wire         rst,
  input  wire         advance,
  input  wire         decrypt,
  input  wire [127:0] lengths,
  input  wire [127:0] keystream,
  input  wire [2:0]   in_kind,
  input  wire [127:0] in_data,
  input  wire [15:0]  in_keep,
  output wire [2:0]   counted,   // how many stages are in use; if DEEP, after the next advance
  output wire         tail,      // stage 1 holds a block that another must follow
  output wire         has_text,  // in the stage that meets the keystream
  output wire         present,   // the last stage holds a block, which is `hashed`
  output wire [127:0] hashed,
  output wire [127:0] result,    // the output text
  output wire [15:0]  result_keep
);
  wire [127:0] to_hash;

`define AESIM_STAGE(name, used, next_kind, next_data, next_keep) \
  if (1) begin : name \
    logic [2:0]   kind = '0; \
    logic [127:0] data = '0; \
    logic [15:0]  keep = '0; \
    always_ff @(posedge clk) begin \
      if (used && advance) {kind, data, keep} <= {next_kind, next_data, next_keep}; \
      if (rst) kind <= aesim_gcm_pkg::NONE; \
    end \
  end
  `AESIM_STAGE(stage1, 1, in_kind, in_data, in_keep)
  `AESIM_STAGE(stage2, 1, stage1.kind, stage1.data, stage1.keep)
  `AESIM_STAGE(stage3, 1, stage2.kind, DEEP ? stage2.data : to_hash, DEEP ? stage2.keep : 16'd0)
  /* verilator lint_off UNUSEDSIGNAL */
  `AESIM_STAGE(stage4, DEEP, stage3.kind, to_hash, 16'd0)
  /* verilator lint_on UNUSEDSIGNAL */
`undef AESIM_STAGE

  wire [2:0]   word_kind = DEEP ? stage3.kind : stage2.kind;
  wire [127:0] word_data = DEEP ? stage3.data : stage2.data;
  wire [15:0]  word_keep = DEEP ? stage3.keep : stage2.keep;

  assign has_text    = word_kind == aesim_gcm_pkg::TEXT;
  assign result_keep = has_text ? word_keep : 16'd0;
  assign result      = aesim_gcm_pkg::masked(word_data ^ keystream, result_keep);
  assign to_hash     = word_kind == aesim_gcm_pkg::LENGTHS ? lengths
                     : has_text && !decrypt ? result : aesim_gcm_pkg::masked(word_data, word_keep);

  wire in_use0 = DEEP && in_kind != aesim_gcm_pkg::NONE;
  wire in_use1 = stage1.kind != aesim_gcm_pkg::NONE;
  wire in_use2 = stage2.kind != aesim_gcm_pkg::NONE;
  wire in_use3 = stage3.kind != aesim_gcm_pkg::NONE;
  assign counted = 3'(in_use0) + 3'(in_use1) + 3'(in_use2) + 3'(in_use3);
  assign tail    = in_use1 && stage1.kind != aesim_gcm_pkg::LENGTHS;
  assign present = DEEP ? stage4.kind != aesim_gcm_pkg::NONE : in_use3;
  assign hashed  = DEEP ? stage4.data : stage3.data;
endmodule
