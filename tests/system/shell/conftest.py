"""Each test runs in a folder with the file `in`, and must leave no scratch files."""

import pytest


@pytest.fixture(autouse=True)
def in_a_folder_with_input(tmp_path, monkeypatch, private_scratch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").write_text("to be or\nnot to be\n")
    yield
    assert not list(private_scratch.glob("faro-scratch-*"))
