import pytest

from support.c_api import Model
from support.programs import ROOT, design_ids, refusal, result, run
from support.vectors import rows, stimulus

FILES = ["care.mem", "expected.mem", "stimulus.mem", "vectors.vh"]


def contents(folder):
    return {path.name: path.read_text() for path in sorted(folder.iterdir())}


def test_replaying_the_stimulus_gives_the_expected_outputs(tmp_path):
    for design in [*design_ids(), "gcm-fpga:lanes=1", "gcm-fpga:lanes=8,overlap=on"]:
        model = Model(design)
        inputs = stimulus(tmp_path, design, model, "--blocks", 4, "--stall", 0.3)
        others = [rows(tmp_path / name, model) for name in ("expected.mem", "care.mem")]
        for given, expected, care in zip(inputs, *others, strict=True):
            for name, value in given.items():
                model[name] = value
            assert {name: model[name] for name in expected} == expected
            assert care["out_valid"] == 1 - given["rst"]
            assert care["out_data"] == expected["out_valid"] * (
                2 ** (8 * model.size("out_data")) - 1
            )
            if "tag" in care:
                assert care["tag_ok"] == bool(care["tag"]) == expected["tag_valid"]
            model.tick()
        assert model.result("counter", "blocks_out") == 4


def test_the_apb_answer_counts_only_at_the_end_of_a_transfer(tmp_path):
    model = Model("cell-fast:bus=apb")
    inputs = stimulus(tmp_path, "cell-fast:bus=apb", model, "--blocks", 2)
    care = list(rows(tmp_path / "care.mem", model))
    reads = [given for given, mask in zip(inputs, care, strict=True) if mask["prdata"]]
    assert len(reads) == 2 * 4
    assert all(given["penable"] and not given["pwrite"] for given in reads)
    assert sum(mask["pslverr"] for mask in care) > len(reads)


@pytest.mark.sanitize
def test_the_files_are_versioned_and_depend_on_the_seed_but_not_the_engine(tmp_path):
    def written(name, *options):
        folder = tmp_path / name / "new"
        summary = result(
            "aesim", "vectors", "subpipe", "--blocks", 3, "--out-dir", folder, *options
        )
        assert summary["rows"] == 1 + 3 + 40  # the reset, and the edge that takes the last block
        return contents(folder)

    files = written("a")
    assert list(files) == FILES
    assert all(text.startswith("// aesim-vectors 1 subpipe ") for text in files.values())
    assert written("b", "--engine", "systemc") == files != written("c", "--seed", 9)


@pytest.mark.sanitize
def test_a_refusal_leaves_the_folder_as_it_was(tmp_path):
    command = ["aesim", "vectors", "subpipe", "--out-dir"]
    assert "no gcm mode" in refusal(*command, tmp_path / "new", "--mode", "gcm")
    assert not (tmp_path / "new").exists()
    (tmp_path / "stimulus.mem").write_text("64\n")
    assert "stimulus.mem" in refusal(*command, tmp_path, "--packets", tmp_path / "stimulus.mem")
    assert "cannot make the folder" in refusal(*command, tmp_path / "stimulus.mem")
    (tmp_path / "vectors.vh").mkdir()
    assert "vectors.vh" in refusal(*command, tmp_path)
    (tmp_path / "vectors.vh").rmdir()
    assert contents(tmp_path) == {"stimulus.mem": "64\n"}


def test_the_icarus_testbench_fails_on_x_and_on_a_short_file(tmp_path):
    def simulate(out_data, status):
        (tmp_path / "dut.sv").write_text(f"""
            module dut(input clk, rst, in_valid, out_ready, input [127:0] in_data, in_key,
                       output in_ready, out_valid, output [127:0] out_data);
              logic [39:0] valid;
              always @(posedge clk) valid <= rst ? 0 : {{valid, in_valid}};
              assign in_ready = 1, out_valid = valid[39], out_data = {out_data};
            endmodule""")
        tb = ROOT / "examples/icarus/tb.sv"
        run("iverilog", "-g2012", "-DDUT=dut", "-o", "tb", "dut.sv", tb, cwd=tmp_path)
        return run("vvp", "-n", "tb", cwd=tmp_path, status=status).stdout

    run("aesim", "vectors", "subpipe", "--blocks", 1, "--out-dir", tmp_path)
    *_, last = rows(tmp_path / "expected.mem", Model("subpipe"))
    right = f"out_valid ? 128'h{last['out_data']:x} : 'x"
    assert "matched subpipe on 41 ticks" in simulate(right, 0)
    assert "out_data differs from subpipe after tick 40" in simulate("'x", 1)
    care = tmp_path / "care.mem"
    care.write_text("".join(care.read_text().splitlines(True)[:-1]))
    assert "the files have no row 41" in simulate(right, 1)
