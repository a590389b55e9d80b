// A round of `gf-pipe110`: one column a cycle, through eleven stages.
module aesim_gf_column_round #(
  parameter bit LAST = 0  // no MixColumns
) (
  input  wire          clk,
  input  wire          rst,
  input  wire          advance,
  input  wire          v,
  input  wire  [31:0]  x,
  input  wire  [127:0] round_key,
  output wire          state_valid,
  output logic [31:0]  state = '0,
  output logic [1:0]   in_column = '0,
  output wire          empty
);
  logic [7:0] valid = '0;
  logic [1:0] buffer_column = '0, key_column = '0;

  wire load = v && in_column == 3;
  wire more = valid[0] && buffer_column != 3;

  always_ff @(posedge clk)
    if (rst) begin
      valid         <= '0;
      in_column     <= '0;
      buffer_column <= '0;
      key_column    <= '0;
    end else if (advance) begin
      valid         <= {valid[6:0], load || more};
      in_column     <= in_column + 2'(v);
      buffer_column <= more && !load ? buffer_column + 2'd1 : 2'd0;
      key_column    <= key_column + 2'(valid[6]);
    end

  assign state_valid = valid[7];
  assign empty       = valid == 0 && in_column == 0;

  logic [31:0]  collect1 = '0, collect2 = '0, collect3 = '0;
  logic [127:0] buffer = '0;
  logic [31:0]  iso = '0, norm_hl = '0, inverse_hl = '0, product = '0, sub = '0, mix = '0;
  logic [15:0]  norm = '0, inverse = '0;

  wire [31:0] column = aesim_pkg::word_of(buffer, buffer_column);

  always_ff @(posedge clk)
    if (advance) begin
      if (v) {collect3, collect2, collect1} <= {collect2, collect1, x};
      if (load) buffer <= aesim_pkg::shift_rows({collect3, collect2, collect1, x});

      for (int i = 0; i < 4; i++) begin
        iso[8*i+:8]     <= aesim_pkg::to_composite(column[8*i+:8]);
        norm[4*i+:4]    <= aesim_pkg::norm_of(iso[8*i+:8]);
        inverse[4*i+:4] <= aesim_pkg::gf16_inverse(norm[4*i+:4]);
        product[8*i+:8] <= aesim_pkg::two_multiplies(inverse_hl[8*i+:8], inverse[4*i+:4]);
        sub[8*i+:8]     <= aesim_pkg::way_back(product[8*i+:8]);
      end
      norm_hl    <= iso;
      inverse_hl <= norm_hl;

      mix   <= LAST ? sub : aesim_pkg::mix_column(sub);
      state <= mix ^ aesim_pkg::word_of(round_key, key_column);
    end
endmodule
