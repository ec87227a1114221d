"""The examples and the docs' snippets run, and the stubs tell the truth, and no import goes in a circle."""

import ast
import graphlib
import re
import runpy
from pathlib import Path

import pytest
from conftest import ROOT
from credence import _core
from nanobind.stubgen import StubGen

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


def test_the_stubs_have_each_function_of_the_module_with_its_arguments():
    def arities(body, prefix=""):
        for each in body:
            if isinstance(each, ast.ClassDef):
                yield from arities(each.body, f"{each.name}.")
            elif isinstance(each, ast.FunctionDef):
                yield prefix + each.name, len(each.args.posonlyargs + each.args.args)

    stubs = Path(_core.__file__).with_name("_core.pyi").read_text()
    generator = StubGen(_core, include_docstrings=False)
    generator.put(_core)
    assert dict(arities(ast.parse(stubs).body)) == dict(arities(ast.parse(generator.get()).body))


def test_no_module_imports_itself_through_others():
    """Imports that only a type checker follows count too."""
    files = {path.stem: path for path in Path(_core.__file__).parent.glob("*.py*")}

    def imports(path):
        for each in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(each, ast.ImportFrom) and each.module == "credence":
                yield from (name.name if name.name in files else "__init__" for name in each.names)
            elif isinstance(each, ast.ImportFrom) and each.module.startswith("credence."):
                yield each.module.removeprefix("credence.")

    graph = {name: set(imports(path)) for name, path in files.items() if path.suffix != ".typed"}
    assert "_core" in graph["knowledge_base"]
    graphlib.TopologicalSorter(graph).prepare()
