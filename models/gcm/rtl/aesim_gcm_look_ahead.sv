// One lane of the three look-ahead registers, with the keystream's XOR after the second.
module aesim_gcm_look_ahead (
  input  wire         clk,
  input  wire         rst,
  input  wire         advance,
  input  wire         decrypt,
  input  wire [127:0] lengths,
  input  wire [127:0] keystream,
  input  wire [2:0]   in_kind,
  input  wire [127:0] in_data,
  input  wire [15:0]  in_keep,
  output wire [2:0]   blocks,    // how many stages are in use
  output wire         tail,      // stage 1 holds a block that another must follow
  output wire         has_text,  // in stage 2
  output wire         present,   // stage 3 holds a block, which is `hashed`
  output wire [127:0] hashed,
  output wire [127:0] result,    // the output text that stage 2 makes
  output wire [15:0]  result_keep
);
  if (1) begin : stage1
    logic [2:0]   kind = '0;
    logic [127:0] data = '0;
    logic [15:0]  keep = '0;
    always_ff @(posedge clk) begin
      if (advance) {kind, data, keep} <= {in_kind, in_data, in_keep};
      if (rst) kind <= aesim_gcm_pkg::NONE;
    end
  end

  if (1) begin : stage2
    logic [2:0]   kind = '0;
    logic [127:0] data = '0;
    logic [15:0]  keep = '0;
    always_ff @(posedge clk) begin
      if (advance) {kind, data, keep} <= {stage1.kind, stage1.data, stage1.keep};
      if (rst) kind <= aesim_gcm_pkg::NONE;
    end
  end

  assign has_text    = stage2.kind == aesim_gcm_pkg::TEXT;
  assign result_keep = has_text ? stage2.keep : 16'd0;
  assign result      = aesim_gcm_pkg::masked(stage2.data ^ keystream, result_keep);

  if (1) begin : stage3
    logic [2:0]   kind = '0;
    logic [127:0] data = '0;
    always_ff @(posedge clk) begin
      if (advance) begin
        kind <= stage2.kind;
        if (stage2.kind == aesim_gcm_pkg::LENGTHS) data <= lengths;
        else if (has_text && !decrypt) data <= result;
        else data <= aesim_gcm_pkg::masked(stage2.data, stage2.keep);
      end
      if (rst) kind <= aesim_gcm_pkg::NONE;
    end
  end

  wire in_use1 = stage1.kind != aesim_gcm_pkg::NONE;
  wire in_use2 = stage2.kind != aesim_gcm_pkg::NONE;
  assign present = stage3.kind != aesim_gcm_pkg::NONE;
  assign blocks  = 3'(in_use1) + 3'(in_use2) + 3'(present);
  assign tail    = in_use1 && stage1.kind != aesim_gcm_pkg::LENGTHS;
  assign hashed  = stage3.data;
endmodule
