// The catalog: one line for each folder of models/. CMake reads it too.
AESIM_FAMILY(data_cell)
AESIM_FAMILY(lut_ring)
AESIM_FAMILY(composite)
AESIM_FAMILY(subpipe)
AESIM_FAMILY(gcm)
