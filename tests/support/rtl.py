"""Where the twins' files are, by the conventions of docs/rtl.md."""

from support.programs import ROOT

MODELS = ROOT / "models"


def sources(family):
    """The include flag and the files, packages first, as all three tools take them."""
    files = [f for name in ("common", family) for f in sorted((MODELS / name / "rtl").glob("*.sv"))]
    files.sort(key=lambda file: not file.name.endswith("_pkg.sv"))
    return [f"-I{MODELS / family / 'rtl'}", *files]


def tops():
    """The family and name of each top module."""
    files = sorted(MODELS.glob("*/rtl/*.sv"))
    return [(f.parts[-3], f.stem) for f in files if f.read_text().startswith("// The twin of")]
