// Makes the scope `AESIM_UNIT, with `AESIM_SHARED in it and an `AESIM_LANE(name, l) for each lane.
// A generate loop would put brackets in the names. The widest case comes last, as Verilator first
// looks a path up in the last scope of a name.
  case (LANES)
    default: begin : `AESIM_UNIT
      aesim_gcm_lanes_must_be_1_2_4_or_8 no_such_module ();
    end
    1: begin : `AESIM_UNIT
      `AESIM_SHARED
      `AESIM_LANE(lane0, 0)
    end
    2: begin : `AESIM_UNIT
      `AESIM_SHARED
      `AESIM_LANE(lane0, 0) `AESIM_LANE(lane1, 1)
    end
    4: begin : `AESIM_UNIT
      `AESIM_SHARED
      `AESIM_LANE(lane0, 0) `AESIM_LANE(lane1, 1) `AESIM_LANE(lane2, 2) `AESIM_LANE(lane3, 3)
    end
    8: begin : `AESIM_UNIT
      `AESIM_SHARED
      `AESIM_LANE(lane0, 0) `AESIM_LANE(lane1, 1) `AESIM_LANE(lane2, 2) `AESIM_LANE(lane3, 3)
      `AESIM_LANE(lane4, 4) `AESIM_LANE(lane5, 5) `AESIM_LANE(lane6, 6) `AESIM_LANE(lane7, 7)
    end
  endcase
`undef AESIM_UNIT
`undef AESIM_SHARED
`undef AESIM_LANE
