// The sixteen data cells, the barrel shifter, and the S-boxes with their pipeline register P.
module aesim_cell_data_unit #(
  parameter bit FAST = 0
) (
  input  wire         clk,
  input  wire         decrypt,
  input  wire         shift,
  input  wire         start,
  input  wire         running,
  input  wire [2:0]   step,
  input  wire         end_round,
  input  wire         last_round,
  input  wire         lend,
  input  wire [127:0] round_key,
  input  wire [31:0]  sbox_input,
  output wire [31:0]  subword,
  input  wire [31:0]  incoming,
  output wire [31:0]  outgoing
);
  localparam int S = FAST ? 16 : 4;

  logic [127:0]   state = '0;
  logic [8*S-1:0] p_hl = '0;
  logic [4*S-1:0] p_norm = '0;
  logic           p_inverse = 0;

  // ---- The S-boxes, from x to y ----

  wire [8*S-1:0] x, hl, y;
  wire [4*S-1:0] norms;
  wire           inv = decrypt && !lend;

  for (genvar i = 0; i < S; i++) begin : sbox
    wire [7:0] mapped = inv ? aesim_pkg::inv_affine(x[8*i+:8]) : x[8*i+:8];
    assign hl[8*i+:8]    = aesim_pkg::to_composite(mapped);
    assign norms[4*i+:4] = aesim_pkg::norm_of(hl[8*i+:8]);

    wire [3:0] e = aesim_pkg::gf16_inverse(p_norm[4*i+:4]);
    wire [7:0] q = aesim_pkg::from_composite(aesim_pkg::two_multiplies(p_hl[8*i+:8], e));
    assign y[8*i+:8] = p_inverse ? q : aesim_pkg::affine(q);
  end

  always_ff @(posedge clk) {p_hl, p_norm, p_inverse} <= {hl, norms, inv};

  // ---- The cells: column 3 - c is bits [32*c+:32], with row 0 on top ----

  wire [127:0] substituting;  // the next state, inside a round
  wire [127:0] mixed;         // at its end

  for (genvar c = 0; c < 4; c++) begin : multipliers
    wire [31:0] cells = state[32*c+:32], key = round_key[32*c+:32];
    assign mixed[32*c+:32] = last_round ? cells ^ key
                           : decrypt ? aesim_pkg::inv_mix_column(cells ^ key)
                           : aesim_pkg::mix_column(cells) ^ key;
  end

  if (FAST) begin : sixteen
    for (genvar c = 0; c < 4; c++) begin : column
      assign x[32*c+:32]     = {lend ? sbox_input[8*c+:8] : state[32*c+24+:8], state[32*c+:24]};
      assign subword[8*c+:8] = y[32*c+24+:8];
    end
    assign substituting = step != 1 ? state
                        : decrypt ? aesim_pkg::inv_shift_rows(y) : aesim_pkg::shift_rows(y);
  end else begin : four
    wire [31:0] row0 = {state[127:120], state[95:88], state[63:56], state[31:24]};
    wire [1:0]  amount = step == 2 ? 2'd3 : step == 3 ? 2'd2 : step == 4 ? 2'd1 : 2'd0;
    wire [1:0]  left = decrypt ? -amount : amount;
    wire [31:0] barrel = 32'({row0, row0} >> 32 - 8 * left);
    for (genvar c = 0; c < 4; c++) begin : column
      assign x[8*c+:8]              = lend ? sbox_input[8*c+:8] : state[32*c+:8];
      assign substituting[32*c+:32] = {y[8*c+:8], barrel[8*c+:8], state[32*c+8+:16]};
    end
    assign subword = y;
  end

  always_ff @(posedge clk)
    if (end_round) state <= mixed;
    else if (running) state <= substituting;
    else state <= (shift ? {state[95:0], incoming} : state) ^ (start ? round_key : 128'd0);

  assign outgoing = state[127:96];
endmodule
