// The handshakes, and the sequence of rounds and of key derivations.
module aesim_cell_control #(
  parameter int KEY_BITS = 128,
  parameter bit FAST     = 0,
  parameter bit APB      = 0
) (
  input  wire       clk,
  input  wire       rst,
  input  wire       decrypt,
  // The streams, and which of them move a word.
  input  wire       key_valid, iv_valid, in_valid, out_ready,
  output wire       key_ready, iv_ready, in_ready, out_valid,
  input  wire       load_key, load_iv, load, unload,
  // To the data unit and the key unit.
  output wire       start, running, end_round, last_round, lend,
  output wire       restart_key, advance_key, cache_key, backwards,
  output wire [2:0] round_step,
  output wire [3:0] key_round,
  // To the APB slave.
  output wire       occupied, done, lacks_key, inside_iv,
  output logic      key_complete = 0
);
  localparam int ROUNDS = aesim_pkg::rounds(KEY_BITS);
  localparam logic [3:0] NR = 4'(ROUNDS);
  localparam logic [2:0] LAST_KEY_WORD = 3'(KEY_BITS / 32 - 1);

  logic [3:0]              round = '0;
  logic [(FAST ? 1 : 2):0] step = '0;
  logic [2:0]              key_word = '0;
  logic [1:0]              word = '0, iv_word = '0;
  logic                    deriving = 0, loading = 0, waiting = 0, result = 0, key_last = 0;

  wire free        = round == 0;
  wire derives     = !free && deriving;
  wire key_fits    = key_complete && key_last == decrypt;
  wire blocks_turn = loading || !(key_valid || iv_valid || inside_iv);
  wire may_load    = free && !waiting && blocks_turn && (key_fits || APB && !key_complete);
  wire shift       = load || unload;
  wire whole_block = load && word == 3;

  assign running    = !free && !deriving;
  assign occupied   = running || waiting || result;
  assign done       = result && !running;
  assign lacks_key  = waiting && !key_complete;
  assign inside_iv  = iv_word != 0;
  assign round_step = 3'(step);

  assign in_ready  = may_load && (!result || out_ready && (loading || word == 0));
  assign out_valid = done && (!loading || in_valid && may_load);
  assign key_ready = !derives && !(APB ? waiting && key_complete : loading);
  assign iv_ready  = !occupied && !loading;

  assign start       = free && key_fits && (waiting || whole_block);
  assign restart_key = start
                    || free && key_complete && !key_fits && (waiting || in_valid && blocks_turn);
  assign end_round   = running && round_step >= (FAST ? 3'd2 : 3'd5);
  assign last_round  = round >= NR;
  assign advance_key = !free && step == 0;
  assign cache_key   = derives && step == 0 && last_round;
  assign lend        = restart_key || end_round || derives && step != 0;
  assign backwards   = running ? decrypt : key_last;
  assign key_round   = backwards ? NR + 4'd1 - round - 4'(lend) : round + 4'(lend);

  always_ff @(posedge clk)
    if (rst) begin
      {round, step, deriving, word, loading, waiting, result} <= '0;
      {key_word, key_complete, key_last, iv_word} <= '0;
    end else begin
      if (restart_key) begin
        round    <= 1;
        step     <= 0;
        deriving <= !start;
      end else if (cache_key || end_round && last_round) begin
        {round, step, deriving} <= '0;
      end else if (lend) begin
        round <= round + 1;
        step  <= 0;
      end else if (!free) begin
        step <= step + 1;
      end

      if (shift) begin
        word    <= word + 1;
        loading <= load && word != 3;
      end
      waiting <= APB && !start && (waiting || whole_block);
      if (end_round && last_round) result <= 1;
      else if (shift && word == 3) result <= 0;

      if (load_key) begin
        key_word     <= key_word >= LAST_KEY_WORD ? 3'd0 : key_word + 3'd1;
        key_complete <= key_word >= LAST_KEY_WORD;
        key_last     <= 0;
      end else if (cache_key) begin
        key_last <= !key_last;
      end
      if (load_iv) iv_word <= iv_word + 1;
    end
endmodule
