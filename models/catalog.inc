// The catalog: one line for each folder of models/. CMake reads it too.
AESIM_FAMILY(subpipe)
