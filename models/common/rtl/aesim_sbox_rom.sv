// BYTES table S-boxes side by side: asynchronous ROMs of 256 x 8 bits.
module aesim_sbox_rom #(
  parameter int BYTES = 1
) (
  input  wire [8*BYTES-1:0] x,
  output wire [8*BYTES-1:0] y
);
  // FIPS 197, Table 4, with entry 0 on top.
  localparam logic [2047:0] TABLE = {
    128'h63_7c_77_7b_f2_6b_6f_c5_30_01_67_2b_fe_d7_ab_76,
    128'hca_82_c9_7d_fa_59_47_f0_ad_d4_a2_af_9c_a4_72_c0,
    128'hb7_fd_93_26_36_3f_f7_cc_34_a5_e5_f1_71_d8_31_15,
    128'h04_c7_23_c3_18_96_05_9a_07_12_80_e2_eb_27_b2_75,
    128'h09_83_2c_1a_1b_6e_5a_a0_52_3b_d6_b3_29_e3_2f_84,
    128'h53_d1_00_ed_20_fc_b1_5b_6a_cb_be_39_4a_4c_58_cf,
    128'hd0_ef_aa_fb_43_4d_33_85_45_f9_02_7f_50_3c_9f_a8,
    128'h51_a3_40_8f_92_9d_38_f5_bc_b6_da_21_10_ff_f3_d2,
    128'hcd_0c_13_ec_5f_97_44_17_c4_a7_7e_3d_64_5d_19_73,
    128'h60_81_4f_dc_22_2a_90_88_46_ee_b8_14_de_5e_0b_db,
    128'he0_32_3a_0a_49_06_24_5c_c2_d3_ac_62_91_95_e4_79,
    128'he7_c8_37_6d_8d_d5_4e_a9_6c_56_f4_ea_65_7a_ae_08,
    128'hba_78_25_2e_1c_a6_b4_c6_e8_dd_74_1f_4b_bd_8b_8a,
    128'h70_3e_b5_66_48_03_f6_0e_61_35_57_b9_86_c1_1d_9e,
    128'he1_f8_98_11_69_d9_8e_94_9b_1e_87_e9_ce_55_28_df,
    128'h8c_a1_89_0d_bf_e6_42_68_41_99_2d_0f_b0_54_bb_16
  };

  // An array, because Verilator reads one with a single load and Yosys sees a ROM in it.
  logic [7:0] rom[0:255];
  initial for (int i = 0; i < 256; i++) rom[i] = TABLE[8*(255-i)+:8];

  for (genvar i = 0; i < BYTES; i++) begin : lookup
    assign y[8*i+:8] = rom[x[8*i+:8]];
  end
endmodule
