"""The source tree: no folder includes itself by way of another."""

import graphlib
import re
from collections import defaultdict

from program import ROOT

SUFFIXES = (".cpp", ".hpp", ".inc")


def includes_between_folders():
    """For each folder under a library's src/, the others there that it includes."""
    included = defaultdict(set)
    for sources in ROOT.glob("*/src"):
        for file in (path for path in sources.rglob("*") if path.suffix in SUFFIXES):
            for name in re.findall(r'^#include "(.+)"', file.read_text(encoding="utf-8"), re.MULTILINE):
                found = [path for path in (file.parent / name, sources / name) if path.exists()]
                if found and found[0].parent != file.parent:
                    included[file.parent.relative_to(ROOT)].add(found[0].parent.relative_to(ROOT))
    return included


def test_no_folders_include_each_other():
    included = includes_between_folders()
    assert len(included) > 10
    graphlib.TopologicalSorter(included).prepare()  # its error names a cycle
