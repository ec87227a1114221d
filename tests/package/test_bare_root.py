"""The self-contained wheel runs the tutorial on a Debian that has Python and nothing else."""

import os
import platform
import re
import shutil
import sys
import zipfile

import pytest
from test_packages import RELEASE, ROOT, run

(WHEEL,) = (ROOT / "build/wheelhouse").glob("*.whl")
REPLAY = """
import transcripts
print(transcripts.replayed((transcripts.ROOT / "docs/tutorial.md").read_text(encoding="utf-8")))
"""


def test_each_bundled_library_has_its_notice():
    wheel = zipfile.ZipFile(WHEEL)
    libraries = re.findall(
        r"^credence\.libs/(\S+)-[0-9a-f]{8}(\.\S+)", "\n".join(wheel.namelist()), re.MULTILINE
    )
    assert len(libraries) > 5
    for stem, ending in libraries:
        package = run("dpkg-query", "--search", f"*/{stem}{ending}").partition(":")[0]
        assert b"copyright" in wheel.read(f"credence/notices/{package}").lower()


@pytest.mark.skipif(os.geteuid() != 0, reason="debootstrap and chroot need root")
def test_the_tutorial_runs_as_it_does_from_the_checkout(tmp_path):
    release = platform.freedesktop_os_release()["VERSION_CODENAME"]
    mirror = run("apt-get", "indextargets", "--format", "$(REPO_URI)", f"Release: {release}").split()[0]
    root = tmp_path / "root"
    run("debootstrap", "--variant=minbase", "--include=python3-venv", release, root, mirror)
    assert not list(root.glob("usr/lib/*/libtbb*"))

    for name in ("docs", "examples", "tests/cli"):
        shutil.copytree(ROOT / name, root / "project" / name)
    shutil.copy(ROOT / "README.md", root / "project")
    run(sys.executable, "-m", "pip", "download", "--dest", root / "wheels", WHEEL)

    def inside(*command):
        variables = ["LANG=C.UTF-8", "PATH=/usr/bin", "CREDENCE=/venv/bin/credence"]
        return run("chroot", root, "env", "-i", "-C", "/project/tests/cli", *variables, *command)

    inside("python3", "-m", "venv", "/venv")
    inside("/venv/bin/pip", "install", "--no-index", "--no-compile", "--find-links=/wheels", "credence")
    printed = inside("/venv/bin/python", "-c", REPLAY)
    here = os.environ | {"CREDENCE": str(RELEASE / "credence")}
    assert printed == run(sys.executable, "-B", "-c", REPLAY, cwd=ROOT / "tests/cli", env=here)
    assert "90% interval" in printed

    ask = (
        "from credence import *; b = KnowledgeBase(); b.tell('0.3::rain.'); print(b.ask('rain')[0].strength)"
    )
    assert inside("/venv/bin/python", "-c", ask) == "0.3\n"
    shutil.rmtree(root)
