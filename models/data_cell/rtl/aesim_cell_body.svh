// The body of the data-cell cores. A module would add a level to every register's name.
  wire load     = in_valid && in_ready;
  wire unload   = out_valid && out_ready;
  wire load_key = key_valid && key_ready;
  wire load_iv  = iv_valid && iv_ready;

  wire         start, restart_key, running, end_round, last_round, advance_key, cache_key, lend;
  wire         backwards;
  wire [2:0]   round_step;
  wire [3:0]   key_round;
  wire [127:0] round_key;
  wire [31:0]  sbox_input, subword, incoming, outgoing;
  /* verilator lint_off UNUSEDSIGNAL */
  wire         occupied, done, has_key, lacks_key, inside_iv;  // for the APB slave
  /* verilator lint_on UNUSEDSIGNAL */

  aesim_cell_control #(KEY_BITS, FAST, APB) control (
    .clk, .rst, .decrypt, .key_valid, .key_ready, .iv_valid, .iv_ready, .in_valid, .in_ready,
    .out_valid, .out_ready, .load, .unload, .load_key, .load_iv, .start, .restart_key, .running,
    .end_round, .last_round, .advance_key, .cache_key, .lend, .backwards, .round_step, .key_round,
    .occupied, .done, .key_complete(has_key), .lacks_key, .inside_iv);

  aesim_cell_data_unit #(FAST) data_unit (
    .clk, .decrypt, .shift(load || unload), .start, .running, .step(round_step), .end_round,
    .last_round, .lend, .round_key, .sbox_input, .subword, .incoming, .outgoing);

  aesim_cell_key_unit #(KEY_BITS) key_unit (
    .clk, .load_key, .key_data, .restart_key, .advance_key, .cache_key, .backwards, .key_round,
    .round_key, .sbox_input, .subword);

  aesim_cell_cbc_unit cbc_unit (
    .clk, .cbc, .decrypt, .load, .unload, .load_iv, .iv_data, .in_data, .incoming, .outgoing,
    .out_data);
