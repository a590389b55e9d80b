"""Processor time and peak memory of each kind of job, at a usual size and at ten times that.

usage: growth.py [WORD]     with the programs on the PATH; WORD picks jobs by their names
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

ZERO, ANSWER = "00" * 16, "66e94bd4ef8a2c3b884cfa59ca342b2e"
PORTS = "--key in_key --in in_data --in-valid in_valid --out out_data --out-valid out_valid"
Job = Callable[[Path, int], str]  # writes its input into a folder, and returns its command


def cavp(folder: Path, count: int) -> str:
    records = (f"COUNT = {i}\nKEY = {ZERO}\nPT = {ZERO}\nCT = {ANSWER}\n" for i in range(count))
    (folder / "ECB.rsp").write_text("".join(records))
    return "aesim verify ECB.rsp --design subpipe --jobs 1 --junit result.xml"


def acvp(folder: Path, sets: int, cases: int) -> str:
    for name, values in (
        ("prompt", {"key": ZERO, "pt": ZERO}),
        ("expectedResults", {"ct": ANSWER}),
    ):
        tests = [{"tcId": i, **values} for i in range(cases)]
        groups = [{"tgId": 1, "direction": "encrypt", "tests": tests}]
        text = json.dumps({"algorithm": "ACVP-AES-ECB", "testGroups": groups})
        for i in range(sets):
            (folder / f"{i}.{name}.json").write_text(text)
    return "aesim verify . --design subpipe --jobs 1"


def sizes(folder: Path, count: int) -> str:
    rows = (f"{i},TCP,{60 + i * 37 % 200}\n" for i in range(count))
    (folder / "sizes.csv").write_text("No.,Protocol,Length\n" + "".join(rows))
    return "aesim-bench gcm-fpga --engine native --packets sizes.csv"


def dump(folder: Path, blocks: int, more_signals: int, flags: str) -> str:
    message = ["--key", ZERO, "--in-file", "-", "--vcd", "core.vcd"]
    text = b"".join(i.to_bytes(16, "big") for i in range(blocks))
    command = ["aesim", "run", "subpipe", *message]
    subprocess.run(command, input=text, cwd=folder, stdout=subprocess.DEVNULL, check=True)
    others = "".join(
        f"$scope module u{i} $end $var wire 1 other{i} q $end $upscope $end\n"
        for i in range(more_signals)
    )
    path = folder / "core.vcd"
    path.write_text(path.read_text().replace("$enddefinitions", others + "$enddefinitions"))
    return f"aesim check core.vcd {flags}"


def plain(command: str) -> Job:
    return lambda _, count: f"{command} {count}"


TRACE = "aesim trace subpipe --engine native --stall 0.2"
JOBS: list[tuple[str, int, Job]] = [
    ("verify, CAVP records", 20_000, cavp),
    ("verify, ACVP cases", 10_000, lambda folder, n: acvp(folder, 1, n)),
    ("verify, ACVP sets", 300, lambda folder, n: acvp(folder, n, 1)),
    ("aesim-bench, packets", 50_000, sizes),
    ("check, blocks", 2000, lambda folder, n: dump(folder, n, 0, PORTS)),
    ("check, signals", 50_000, lambda folder, n: dump(folder, 4, n, PORTS)),
    ("check --design, blocks", 2000, lambda folder, n: dump(folder, n, 0, "--design subpipe")),
    ("check --design, signals", 50_000, lambda folder, n: dump(folder, 4, n, "--design subpipe")),
    ("trace, blocks", 5000, plain(f"{TRACE} --format json --blocks")),
    ("trace --html, blocks", 1000, plain(f"{TRACE} --html trace.html --blocks")),
    ("vectors, blocks", 20_000, plain("aesim vectors subpipe --out-dir . --blocks")),
]


def measure(job: Job, size: int) -> tuple[float, float]:
    """Processor seconds, and the most megabytes held."""
    with tempfile.TemporaryDirectory() as folder:
        command = ["/usr/bin/time", "-f", "%U %S %M", *job(Path(folder), size).split()]
        done = subprocess.run(
            command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True
        )
    user, system, kilobytes = map(float, done.stderr.split()[-3:])
    return user + system, kilobytes / 1024


if __name__ == "__main__":
    print(f"{'job':24} {'usual':>7} {'s':>6} {'MB':>5}   ten times: {'s':>5} {'MB':>5}")
    for name, size, job in JOBS:
        if "".join(sys.argv[1:]) in name:
            small, large = measure(job, size), measure(job, 10 * size)
            print(
                f"{name:24} {size:7,} {small[0]:6.2f} {small[1]:5.0f}"
                f"{large[0]:19.2f} {large[1]:5.0f}",
                flush=True,
            )
