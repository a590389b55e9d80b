# make         checks the core, which passes
# make BUG=1   plants a bug, which the scoreboard names
BUG ?= 0
SIM := icarus
SIM_BUILD := build/bug$(BUG)
VERILOG_SOURCES := $(CURDIR)/aes128.sv
COMPILE_ARGS := -Paes128.BUG=$(BUG)
COCOTB_TOPLEVEL := aes128
COCOTB_TEST_MODULES := check_aes128
COCOTB_RESULTS_FILE := build/results.xml
export COCOTB_RANDOM_SEED ?= 1

include $(shell cocotb-config --makefiles)/Makefile.sim
