"""Every test runs in an empty folder of its own, which is also its home."""

import pytest

pytest.register_assert_rewrite("program", "terminal")


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
