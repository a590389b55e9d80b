"""Reads what `aesim vectors` writes."""

from support.programs import run


def rows(path, model):
    """Each row of a .mem file as a dictionary by port, in the order that its first line gives."""
    title, *lines = path.read_text().splitlines()
    names = title[title.index("{") + 1 : -1].split(", ")
    for line in lines:
        row, bits = {}, int(line, 16)
        for name in reversed(names):
            bits, row[name] = divmod(bits, 1 << model.signals[name].width)
        assert bits == 0
        yield row


def stimulus(folder, design, model, *options):
    run("aesim", "vectors", design, "--out-dir", folder, *options)
    return list(rows(folder / "stimulus.mem", model))
