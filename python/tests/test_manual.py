"""The examples of the manual, of the READMEs and of the package's docstring."""

import doctest
import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import guzhi

ROOT = Path(__file__).parents[2]


def blocks(page: str, language: str) -> list[str]:
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", ["docs/python.md", "README.md", "README.zh.md"])
def test_the_sessions_give_what_they_show(page: str) -> None:
    session = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner().run(session)
    assert attempted > 0 and failed == 0


def test_the_package_s_example() -> None:
    failed, attempted = doctest.testmod(guzhi)
    assert attempted > 0 and failed == 0


def test_the_compiled_module_has_the_stub_s_docstrings() -> None:
    assert str(guzhi.Board.pop.__doc__).startswith("Take back the newest stone")
    assert "Threads that share an engine take turns" in str(guzhi.Engine.__doc__)
    assert str(guzhi.read_records.__doc__).startswith("Open a file")


@pytest.mark.skipif(not (shutil.which("guzhi") and shutil.which("pbrain-guzhi")), reason="it needs both programs")
def test_the_brain_plays_its_match() -> None:
    Path("brain.py").write_text(blocks("docs/python.md", "python")[0])
    (command,) = (block for block in blocks("docs/python.md", "sh") if block.startswith("guzhi match"))
    arguments = [argument.replace("python3", sys.executable) for argument in shlex.split(command)]
    match = subprocess.run([*arguments, "--turn", "600000", "--json"], capture_output=True, check=True, text=True)
    summary = json.loads(match.stdout)
    assert (summary["games"], summary["forfeits"]) == (2, [])
