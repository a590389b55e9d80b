// Chains the words that enter an encryption, and those that leave a decryption.
module aesim_cell_cbc_unit (
  input  wire        clk,
  input  wire        cbc,
  input  wire        decrypt,
  input  wire        load,
  input  wire        unload,
  input  wire        load_iv,
  input  wire [31:0] iv_data,
  input  wire [31:0] in_data,
  output wire [31:0] incoming,
  input  wire [31:0] outgoing,
  output wire [31:0] out_data
);
  logic [127:0] chain = '0, mask = '0;

  wire encrypts = cbc && !decrypt;
  wire decrypts = cbc && decrypt;
  wire shift    = load || unload;

  assign incoming = in_data ^ (!encrypts ? 32'd0 : unload ? outgoing : chain[127:96]);
  assign out_data = outgoing ^ (decrypts ? mask[127:96] : 32'd0);

  always_ff @(posedge clk) begin
    if (load_iv) chain <= {chain[95:0], iv_data};
    else if (encrypts && shift) chain <= {chain[95:0], outgoing};
    else if (decrypts && load) chain <= {chain[95:0], in_data};

    if (!load_iv && decrypts && shift) mask <= {mask[95:0], chain[127:96]};
  end
endmodule
