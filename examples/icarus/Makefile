# make           checks aesim's own RTL
# make RTL=DIR   checks a copy of it
RTL     ?= $(shell pkg-config --variable=rtldir aesim)
DESIGN  ?= subpipe
DUT     ?= aesim_subpipe
SOURCES ?= $(RTL)/common/aesim_pkg.sv -Y .sv -y $(RTL)/common -y $(RTL)/subpipe
TRAFFIC ?= --blocks 50 --stall 0.2 --rekey-every 10

run:
	aesim vectors $(DESIGN) $(TRAFFIC) --out-dir build
	iverilog -g2012 -I build '-DDUT=$(DUT)' -s tb -o build/tb $(SOURCES) tb.sv
	cd build && vvp -n tb

.PHONY: run
