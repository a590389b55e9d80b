"""The manual is true: its commands run, and its links lead somewhere."""

import re

import pytest

from support.programs import ROOT, run

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
SCRIPTS = {
    page: "".join(re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.M | re.S)) for page in PAGES
}


def name(page):
    return str(page.relative_to(ROOT))


@pytest.mark.parametrize("page", [page for page in PAGES if SCRIPTS[page]], ids=name)
def test_commands_run(page, tmp_path):
    # A command that is shown to fail may exit 1, but not 2, which is bad usage.
    script = SCRIPTS[page].replace("|| true", "|| test $? = 1")
    run("bash", "-ec", script, cwd=tmp_path, env={"AESIM_SOURCE": str(ROOT)})


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
