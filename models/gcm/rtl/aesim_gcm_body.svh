// The body of both GCM cores. A module would add a level to every register's name.
  localparam int NR = aesim_pkg::rounds(KEY_BITS);
  localparam int S = 1 + (COMPOSITE ? 3 : 2) * NR;  // AES stages
  localparam logic [2:0]
    IDLE = 0, FILL = 1, POWERS = 2, DATA = 3, LENGTHS = 4, DRAIN = 5, FINISH = 6, REFILL = 7;

  // Between the units. A 0 or 1 at the end of a name is the lane.
  wire [127:0] aes0, aes1, hashed0, hashed1, hash;
  wire [2:0]   held0, held1;
  wire         tail1, text0, text1, present0, present1, multiplying;

  // ---- Control ----

  wire [2:0] now;
  wire       room        = !out_valid || out_ready;
  wire       filling     = now == FILL || now == REFILL;
  wire       start       = start_ready && start_valid;
  wire       accept      = in_ready && in_valid;
  wire       advance     = accept || (now == LENGTHS || now == DRAIN) && room;
  wire       aes_advance = filling || advance && text1;
  wire       fills0      = !in_last || in_keep != 0;
  wire       fills1      = !in_last || in_keep[15:0] != 0;
  wire [2:0] kind_in0    = aesim_gcm_pkg::kind_of(in_kind[3:2]);
  wire [2:0] kind_in1    = aesim_gcm_pkg::kind_of(in_kind[1:0]);
  wire [2:0] blocks      = held0 + held1;
  wire       store_mask, load_j0, done;

  if (1) begin : control
    logic [2:0] phase = IDLE;
    logic [5:0] count = '0;
    logic       long_iv = 0, decrypt = 0;
    logic [2:0] next;

    always_comb
      case (phase)
        IDLE:    next = start ? FILL : phase;
        FILL:    next = store_mask ? POWERS : phase;
        POWERS:  next = count == 9 ? DATA : phase;
        DATA:    next = !(accept && in_last) ? phase : fills1 ? LENGTHS : DRAIN;
        LENGTHS: next = advance ? DRAIN : phase;
        DRAIN:   next = advance && blocks == 0 && !multiplying ? FINISH : phase;
        FINISH:  next = long_iv ? REFILL : IDLE;
        default: next = store_mask ? DATA : phase;
      endcase

    always_ff @(posedge clk)
      if (rst) begin
        phase   <= IDLE;
        count   <= '0;
        long_iv <= 0;
        decrypt <= 0;
      end else begin
        phase <= next;
        count <= (filling || phase == POWERS) && next == phase ? count + 6'd1 : 6'd0;
        if (start) {long_iv, decrypt} <= {start_long_iv, start_decrypt};
        else if (load_j0) long_iv <= 0;
      end
  end

  assign now         = control.phase;
  assign start_ready = now == IDLE;
  assign in_ready    = now == DATA && room;
  assign store_mask  = filling && control.count == 6'(S);
  assign load_j0     = now == FINISH && control.long_iv;
  assign done        = now == FINISH && !control.long_iv;

  // ---- The keystream ----

  wire [15*128-1:0] round_keys;
  wire              unused_expanding, unused_ready;
  aesim_key_store #(KEY_BITS, COMPOSITE) keys (
    clk, rst, start, start_key, unused_expanding, unused_ready, round_keys);

  if (1) begin : counter
    logic [127:0] lane0 = '0, lane1 = '0;
    always_ff @(posedge clk)
      if (start || load_j0) begin
        lane0 <= '0;
        lane1 <= start ? {start_iv, 32'd1} : hash;
      end else if (aes_advance) begin
        lane0 <= aesim_gcm_pkg::inc32(lane1, 1);
        lane1 <= aesim_gcm_pkg::inc32(lane1, 2);
      end
  end

  if (1) begin : aes
    aesim_gcm_cipher #(NR, COMPOSITE) lane0 (clk, aes_advance, counter.lane0, round_keys, aes0);
    aesim_gcm_cipher #(NR, COMPOSITE) lane1 (clk, aes_advance, counter.lane1, round_keys, aes1);
  end

  if (1) begin : crossing
    logic         crossed = 0;
    logic [127:0] held = '0;
    always_ff @(posedge clk) begin
      if (rst || start) crossed <= 0;
      else if (advance && text1 && !text0) crossed <= 1;
      if (aes_advance) held <= aes1;
    end
  end

  wire [127:0] keystream0 = crossing.crossed ? crossing.held : aes0;
  wire [127:0] keystream1 = crossing.crossed || !text0 ? aes0 : aes1;

  // ---- The data ----

  if (1) begin : length
    logic [63:0] aad = '0, text = '0;
    wire  [63:0] bits0 = aesim_gcm_pkg::bits_kept(in_keep[31:16]);
    wire  [63:0] bits1 = aesim_gcm_pkg::bits_kept(in_keep[15:0]);
    wire         aad0 = kind_in0 == aesim_gcm_pkg::AAD;
    wire         aad1 = kind_in1 == aesim_gcm_pkg::AAD;
    always_ff @(posedge clk)
      if (start || load_j0) begin
        aad  <= '0;
        text <= '0;
      end else if (accept) begin
        aad  <= aad + ((aad0 ? bits0 : 64'd0) + (aad1 ? bits1 : 64'd0));
        text <= text + ((aad0 ? 64'd0 : bits0) + (aad1 ? 64'd0 : bits1));
      end
  end

  // The length block takes the first lane that the message leaves free.
  wire [2:0] enters0 = accept && fills0 ? kind_in0
                     : accept || now == LENGTHS ? aesim_gcm_pkg::LENGTHS : aesim_gcm_pkg::NONE;
  wire [2:0] enters1 = accept && fills1 ? kind_in1
                     : accept && fills0 ? aesim_gcm_pkg::LENGTHS : aesim_gcm_pkg::NONE;
  wire [31:0]  enters_keep = accept ? in_keep : 32'd0;
  wire [127:0] lengths = {length.aad, length.text};
  wire [127:0] result0, result1;
  wire [15:0]  result_keep0, result_keep1;
  wire         unused_tail0;

  if (1) begin : look_ahead
    aesim_gcm_look_ahead lane0 (
      .clk, .rst, .advance, .decrypt(control.decrypt), .lengths, .keystream(keystream0),
      .in_kind(enters0), .in_data(in_data[255:128]), .in_keep(enters_keep[31:16]),
      .blocks(held0), .tail(unused_tail0), .has_text(text0), .present(present0), .hashed(hashed0),
      .result(result0), .result_keep(result_keep0));
    aesim_gcm_look_ahead lane1 (
      .clk, .rst, .advance, .decrypt(control.decrypt), .lengths, .keystream(keystream1),
      .in_kind(enters1), .in_data(in_data[127:0]), .in_keep(enters_keep[15:0]),
      .blocks(held1), .tail(tail1), .has_text(text1), .present(present1), .hashed(hashed1),
      .result(result1), .result_keep(result_keep1));
  end

  if (1) begin : out
    logic valid = 0;
    always_ff @(posedge clk)
      if (rst) valid <= 0;
      else if (advance) valid <= result_keep0 != 0 || result_keep1 != 0;
      else if (out_ready) valid <= 0;

    if (1) begin : lane0
      logic [127:0] data = '0;
      logic [15:0]  keep = '0;
      always_ff @(posedge clk) if (advance) {data, keep} <= {result0, result_keep0};
    end
    if (1) begin : lane1
      logic [127:0] data = '0;
      logic [15:0]  keep = '0;
      always_ff @(posedge clk) if (advance) {data, keep} <= {result1, result_keep1};
    end
  end

  assign out_valid = out.valid;
  assign out_data  = {out.lane0.data, out.lane1.data};
  assign out_keep  = {out.lane0.keep, out.lane1.keep};

  // ---- The tag ----

  aesim_gcm_ghash #(KARATSUBA_DEPTH) ghash (
    .clk, .rst, .advance, .clear(start || load_j0), .store_h(store_mask && now == FILL), .h(aes0),
    .making_powers(now == POWERS), .count(control.count), .left(blocks + 3'(tail1)),
    .present0, .present1, .block0(hashed0), .block1(hashed1), .multiplying, .hash);

  aesim_gcm_mac mac (
    .clk, .rst, .store_mask, .encrypted_j0(aes1), .take_tag(accept && in_last), .tag_in,
    .tag_bytes, .done, .decrypt(control.decrypt), .hash, .tag, .valid(tag_valid), .ok(tag_ok));
