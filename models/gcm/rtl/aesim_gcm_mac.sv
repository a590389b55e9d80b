// Makes the tag from GHASH and E(J0), and checks it in a decryption.
module aesim_gcm_mac (
  input  wire          clk,
  input  wire          rst,
  input  wire          store_mask,
  input  wire  [127:0] encrypted_j0,
  input  wire          take_tag,
  input  wire  [127:0] tag_in,
  input  wire  [4:0]   tag_bytes,
  input  wire          done,
  input  wire          decrypt,
  input  wire  [127:0] hash,
  output logic [127:0] tag = '0,
  output logic         valid = 0,
  output logic         ok = 0
);
  logic [127:0] mask = '0, expected = '0;
  logic [4:0]   bytes = '0;

  wire [15:0]  keep = ~(16'hffff >> bytes);
  wire [127:0] new_tag = aesim_gcm_pkg::masked(hash ^ mask, keep);
  wire         allowed = bytes == 4 || bytes == 8 || bytes >= 12 && bytes <= 16;

  always_ff @(posedge clk) begin
    if (store_mask) mask <= encrypted_j0;
    if (take_tag) {expected, bytes} <= {tag_in, tag_bytes};
    if (done) tag <= new_tag;
    valid <= !rst && done;
    ok    <= !rst && done && decrypt && allowed && aesim_gcm_pkg::masked(expected, keep) == new_tag;
  end
endmodule
