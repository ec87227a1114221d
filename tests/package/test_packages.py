"""The main job runs outside the checkout, from each kind of package. scripts/test-packages builds for it."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
RELEASE = ROOT / "build/release"
ASK = """
import credence
kb = credence.KnowledgeBase()
kb.load("animals.scm")
print(kb.ask('(Inheritance (Concept "pip") (Variable "$x"))')[0].strength)
"""


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "examples/animals.scm", tmp_path)


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="session")
def git_url(tmp_path_factory):
    """A repository of the files as they stand, whether or not they are committed."""
    folder = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split(
        "\0"
    ):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@localhost"]
    run(*git, "init", "--initial-branch=main")
    run(*git, "add", ".")
    run(*git, "commit", "--no-gpg-sign", "--message=Snapshot")
    return folder.as_uri()


def check_program(program):
    printed = run(program, "infer", "animals.scm", "--format", "jsonl")
    assert json.loads(printed.split("\n")[0])["atom"] == '(Inheritance (Concept "pip") (Concept "bird"))'


def configure_consumer(*definitions):
    shutil.copytree(Path(__file__).with_name("consumer"), "consumer")
    shutil.copy(ROOT / "examples/embed.cpp", "consumer")
    run("cmake", "-S", "consumer", "-B", "build", "-G", "Ninja", *definitions)


def check_consumer():
    run("cmake", "--build", "build", "--parallel", os.cpu_count())
    assert re.search(r'"cy"\): 0\.(19|2)', run("build/consumer"))


def check_new_environment(*pip_arguments, **variables):
    run(sys.executable, "-m", "venv", "environment")
    run("environment/bin/pip", "install", "--no-compile", *pip_arguments, env=os.environ | variables)
    assert run("environment/bin/python", "-c", ASK) == "1.0\n"
    assert list(Path("environment").glob("lib/*/site-packages/credence/py.typed"))
    check_program("environment/bin/credence")


def test_the_debian_package():
    run("cpack", "--config", RELEASE / "CPackConfig.cmake", "-B", Path.cwd())
    (package,) = Path().glob("credence_*.deb")
    run("dpkg-deb", "--extract", package, "root")
    check_program("root/usr/bin/credence")
    assert Path("root/usr/share/credence/credence.proto").is_file()
    configure_consumer(f"-DCMAKE_PREFIX_PATH={Path('root/usr').resolve()}")
    check_consumer()

    # It depends on the package of each library that its program loads, or that a consumer links.
    depends = set(re.findall(r"(?:^|, )([^\s,]+)", run("dpkg-deb", "--field", package, "Depends")))
    loaded = re.findall(r"NEEDED +(\S+)", run("objdump", "-p", "root/usr/bin/credence"))
    linked = re.findall(r"/usr/lib/\S+\.so\b", run("ninja", "-C", "build", "-t", "commands").splitlines()[-1])
    assert loaded
    assert linked
    for library in [*(f"*/{name}" for name in loaded), *linked]:
        assert depends & set(
            re.findall(r"^[^:]+", run("dpkg-query", "--search", library), re.MULTILINE)
        ), library


def test_an_installed_tree_can_be_moved():
    run("cmake", "--install", RELEASE, "--prefix", "first")
    headers = {path.name for path in Path("first/include").rglob("*.hpp")}
    assert "rule.hpp" in headers
    assert not headers & {"atom_space.hpp", "chainer.hpp", "reader.hpp", "sampler.hpp"}
    configure_consumer(f"-DCMAKE_PREFIX_PATH={Path('first').rename('second').resolve()}")
    check_consumer()


def test_fetching_builds_the_library_alone_and_optimised(git_url):
    absent = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("Catch2", "CLI11", "Python")]
    launcher = f"-DCMAKE_CXX_COMPILER_LAUNCHER={Path(__file__).with_name('cached')}"
    configure_consumer(f"-DFROM={git_url}", launcher, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *absent)
    for unit in json.loads(Path("build/compile_commands.json").read_text()):
        assert bool(re.search(" -O[123]", unit["command"])) != unit["file"].endswith("embed.cpp")
        assert not re.search("credence-(src|build)/(tests|tools)/", unit["file"])
    check_consumer()


def test_the_wheel():
    check_new_environment(*(ROOT / "build/dist").glob("*.whl"))


def test_pip_from_a_git_url(git_url, tmp_path):
    # Only to save time: this lays the build out as scripts/build-python does, so ccache has the libraries.
    cached = {
        "CMAKE_CXX_COMPILER_LAUNCHER": "ccache",
        "CCACHE_BASEDIR": str(tmp_path),
        "TMPDIR": str(tmp_path),
    }
    check_new_environment(
        f"git+{git_url}",
        "--config-settings=build-dir=build/wheel",
        CXX=os.environ.get("CXX", "c++"),
        **cached,
    )


def test_missing_libraries_are_named_together():
    absent = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("hwy", "TBB", "CLI11")]
    done = subprocess.run(
        ["cmake", "-S", ROOT, "-B", "build", *absent], capture_output=True, encoding="utf-8"
    )
    assert done.returncode != 0
    assert "sudo apt-get install libhwy-dev libtbb-dev libcli11-dev\n" in done.stderr
