"""Every command that writes files: they appear whole or not at all."""

import os
import resource
import signal
import subprocess
import time

import pytest

from support.programs import BIN, KEY, refusal, run

MESSAGE = f"subpipe --key {KEY} --in-file text --engine native"
# A command, the input that it reads, and the flags that name its outputs.
WRITERS = {
    "run": (f"aesim run {MESSAGE}", "text", {"--out-file": "out/a", "--vcd": "out/b"}),
    "trace": (f"aesim trace {MESSAGE}", "text", {"--vcd": "out/a.vcd", "--html": "out/b"}),
    "verify": ("aesim verify ECB.rsp", "ECB.rsp", {"--junit": "out/a"}),
    "check": ("aesim check dump.vcd --design subpipe", "dump.vcd", {"--junit": "out/a"}),
    "vectors": ("aesim vectors subpipe --packets sizes", "sizes", {"--out-dir": "out"}),
    "bench": (
        "aesim-bench subpipe --engine native --blocks 4 --packets sizes",
        "sizes",
        {"--report": "out/a"},
    ),
}
pytestmark = pytest.mark.parametrize("name", WRITERS)


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "out").mkdir()
    (tmp_path / "text").write_bytes(bytes(64))
    (tmp_path / "sizes").write_text("64\n")
    zero, answer = "00" * 16, "66e94bd4ef8a2c3b884cfa59ca342b2e"
    (tmp_path / "ECB.rsp").write_text(f"KEY = {zero}\nPT = {zero}\nCT = {answer}\n")
    run("aesim", "run", *MESSAGE.split(), "--vcd", "dump.vcd")


def command(name):
    start, _, outputs = WRITERS[name]
    program, *arguments = start.split()
    return [BIN / program, *arguments, *(word for pair in outputs.items() for word in pair)]


def files(folder):
    return {path.name: path.read_bytes() for path in (folder / "out").iterdir()}


def older_results(name, folder):
    """Leaves results that differ from the command's own. Returns the sizes of those."""
    run(*command(name))
    sizes = [len(content) for content in files(folder).values()]
    for path in (folder / "out").iterdir():
        with path.open("a") as file:
            file.write("older")
    return sizes


def test_a_full_disk_keeps_all_the_older_results(name, tmp_path):
    sizes = older_results(name, tmp_path)
    before = files(tmp_path)
    for room in {0, *(size - 1 for size in sizes)}:
        message = refusal(
            *command(name),
            preexec_fn=lambda room=room: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        )
        assert "cannot write" in message
        assert files(tmp_path) == before, room


def test_a_full_or_closed_stdout_is_no_success_and_the_files_are_whole(name, tmp_path):
    run(*command(name))
    whole = files(tmp_path)
    with open("/dev/full", "w") as full:
        assert "No space" in run(*command(name), stdout=full, status=2).stderr
    reader, writer = os.pipe()
    os.close(reader)
    run(*command(name), stdout=writer, status=-signal.SIGPIPE)
    os.close(writer)
    assert files(tmp_path) == whole


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_no_file(name, number, tmp_path):
    arguments = command(name)
    source = WRITERS[name][1]
    text = b""
    if name in ("vectors", "bench"):
        (tmp_path / source).write_text(f"{1 << 30}\n")
    elif name == "verify":
        (tmp_path / source).write_text("# ECB MCT\n" + (tmp_path / source).read_text() * 5000)
    else:  # it waits for more on a pipe
        text = (tmp_path / source).read_bytes()[:64]
        arguments[arguments.index(source)] = "-"
    with subprocess.Popen(
        arguments, stdin=subprocess.PIPE, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)
    ) as process:
        os.write(process.stdin.fileno(), text)
        while not os.listdir("out") and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(number)
        assert process.wait() == -number
    assert not os.listdir("out")


def test_no_output_may_be_the_input(name, tmp_path):
    _, source, outputs = WRITERS[name]
    content = (tmp_path / source).read_bytes()
    run(*command(name))
    assert len(files(tmp_path)) >= len(outputs)
    for output in files(tmp_path):
        path = tmp_path / "out" / output
        path.unlink()
        path.symlink_to(tmp_path / source)
        assert "would overwrite" in refusal(*command(name))
        path.unlink()
    assert (tmp_path / source).read_bytes() == content
