"""The examples and the docs' snippets run, and the stubs tell the truth."""

import re
import runpy
import subprocess
import sys

import pytest
from conftest import ROOT

PAGES = {
    page: blocks
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    if (blocks := re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL))
}


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_snippets_of_a_page_run_in_order(page):
    """A comment `# => VALUE` gives the start of what its line's expression prints."""
    code = re.sub(
        r"^(\S.*?)\s+# => (.*)$",
        lambda line: f"_shows({line[1]}, {line[2]!r})",
        "".join(PAGES[page]),
        flags=re.M,
    )

    def shows(value, expected):
        assert str(value).startswith(expected.removesuffix("…"))

    exec(compile(code, str(page), "exec"), {"_shows": shows})


def test_the_example_compares_two_risks(capsys):
    runpy.run_path("examples/dataframe.py")
    printed = capsys.readouterr().out
    assert re.search(r"acme +0\.3\d.*acme is the greater risk in \d\d%.*ledger:4", printed, re.DOTALL)


def test_the_stubs_match_the_module():
    done = subprocess.run(
        [sys.executable, "-m", "mypy.stubtest", "credence._core"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout
