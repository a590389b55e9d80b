// The APB slave: each access to KEY, IV, DIN or DOUT moves one word of a stream.
module aesim_cell_apb (
  input  wire        clk,
  input  wire        rst,
  // The bus.
  input  wire        psel, penable, pwrite,
  input  wire [7:0]  paddr,
  input  wire [1:0]  new_ctrl,  // the low bits of pwdata
  output wire [31:0] prdata,
  output wire        pready, pslverr,
  // The core.
  output wire        decrypt, cbc, key_valid, iv_valid, in_valid, out_ready,
  input  wire        key_ready, in_ready,
  input  wire [31:0] out_data,
  input  wire        empty, occupied, done, has_key, lacks_key, inside_iv
);
  localparam logic [7:0]
    CTRL = 8'h00, STATUS = 8'h04, KEY = 8'h08, IV = 8'h0c, DIN = 8'h10, DOUT = 8'h14;

  logic [1:0]  ctrl = '0;
  logic        read_valid = 0;
  logic [31:0] read_data = '0;
  logic        allowed;

  always_comb
    case (paddr)
      CTRL:    allowed = !pwrite || empty || new_ctrl == ctrl;
      STATUS:  allowed = !pwrite;
      KEY:     allowed = pwrite;
      IV:      allowed = pwrite && empty;
      DIN:     allowed = pwrite && !occupied && !inside_iv;
      DOUT:    allowed = !pwrite && occupied && !lacks_key;
      default: allowed = 0;
    endcase

  wire access  = psel && penable;
  wire granted = access && allowed;
  wire served  = !pwrite ? read_valid : paddr == KEY ? key_ready : paddr == DIN ? in_ready : 1'b1;
  wire fetch   = psel && !pwrite && !pready;

  assign {cbc, decrypt} = ctrl;
  assign key_valid = granted && paddr == KEY;
  assign iv_valid  = granted && paddr == IV;
  assign in_valid  = granted && paddr == DIN;
  assign out_ready = granted && paddr == DOUT && read_valid;

  assign pslverr = access && !allowed;
  assign pready  = pslverr || access && served;
  assign prdata  = read_data;

  always_ff @(posedge clk) begin
    if (rst) ctrl <= '0;
    else if (granted && pwrite && paddr == CTRL) ctrl <= new_ctrl;

    read_valid <= !rst && fetch && (paddr != DOUT || done);
    if (fetch)
      case (paddr)
        CTRL:    read_data <= {30'd0, ctrl};
        STATUS:  read_data <= {29'd0, has_key, done, empty};
        DOUT:    read_data <= done ? out_data : 32'd0;
        default: read_data <= '0;
      endcase
  end
endmodule
