"""Random blocks, keys and stalls through a core, judged by aesim's scoreboard."""

import random
from typing import Any

import aesim
import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge

CYCLES = 600
DRAIN = 40  # the last cycles offer nothing, so that every block can come out


def split(signal: Any) -> tuple[bytes, bytes]:
    """A bus as its bytes, and a mask of the bits that are X or Z."""
    bits = str(signal.value)
    ones = "".join("1" if bit == "1" else "0" for bit in bits)
    unknown = "".join("0" if bit in "01" else "1" for bit in bits)
    size = len(bits) // 8
    return int(ones, 2).to_bytes(size, "big"), int(unknown, 2).to_bytes(size, "big")


def watch(dut: Any, board: aesim.Scoreboard, cycle: int) -> bool:
    """Tells the scoreboard what crosses the ports at this edge. Returns whether a block went in."""
    for name in ("in_ready", "out_valid"):
        if not dut[name].value.is_resolvable:
            board.unknown_signal(cycle, name)
    taken = bool(dut.in_valid.value == 1 and dut.in_ready.value == 1)
    if taken:
        board.set_key(split(dut.in_key)[0])
        board.input(cycle, split(dut.in_data)[0])
    if dut.out_valid.value == 1 and dut.out_ready.value == 1:
        data, unknown = split(dut.out_data)
        board.output(cycle, data, unknown=unknown)
    return taken


@cocotb.test()
async def random_blocks(dut: Any) -> None:
    board = aesim.Scoreboard("ecb", min_latency=11, max_findings=3)
    Clock(dut.clk, 10, "ns").start()
    dut.rst.value = 1
    dut.in_valid.value = 0
    await ClockCycles(dut.clk, 2)
    dut.rst.value = 0

    offering = False
    for cycle in range(CYCLES + DRAIN):
        if not offering and cycle < CYCLES and random.random() < 0.7:
            offering = True
            dut.in_key.value = random.getrandbits(128)
            dut.in_data.value = random.getrandbits(128)
        dut.in_valid.value = offering
        dut.out_ready.value = cycle >= CYCLES or random.random() < 0.7
        await RisingEdge(dut.clk)
        if watch(dut, board, cycle):
            offering = False

    report = board.finish()
    cocotb.log.info("%s", report)
    assert report.passed, "the scoreboard failed"
