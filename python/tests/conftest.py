from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def _work_in_a_new_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
