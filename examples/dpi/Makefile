# make           checks aesim's own RTL
# make RTL=DIR   checks a copy of it
RTL ?= $(shell pkg-config --variable=rtldir aesim)
SV  := $(shell pkg-config --variable=svdir aesim)
LIB := $(shell pkg-config --variable=libdir aesim)

run:
	verilator --binary -j 0 --Mdir build --top-module tb -MAKEFLAGS "-s OPT_FAST=-O0 OPT_GLOBAL=-O0" \
	  $(SV)/aesim_dpi.sv $(SV)/aesim_lockstep.sv $(RTL)/common/aesim_pkg.sv tb.sv \
	  -y $(RTL)/common -y $(RTL)/subpipe -LDFLAGS "-L$(LIB) -Wl,-rpath,$(LIB) -laesim"
	build/Vtb +verilator+seed+1

.PHONY: run
