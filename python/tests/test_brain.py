import subprocess
import sys
import textwrap

import pytest

import guzhi


def talk(body: str, commands: str) -> tuple[list[str], int]:
    """The replies and the exit status of a brain, with stderr on the same pipe as in Piskvork."""
    script = f"import guzhi, os, sys\ndef choose(board, seconds):\n{textwrap.indent(body, ' ')}\n"
    arguments = [sys.executable, "-c", script + "guzhi.serve(choose, name='Test')"]
    process = subprocess.run(arguments, input=commands, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    return process.stdout.splitlines(), process.returncode


def test_the_function_gets_the_manager_s_game() -> None:
    replies, status = talk(
        "print(repr(board))\nboard.push(board.legal_moves[0])\nreturn board.move_stack[-1]",
        "ABOUT\nBEGIN\nRECTSTART 9,7\nINFO rule 4\nTURN 0,0\nTURN 0,0\nTAKEBACK 1,0\nTAKEBACK 0,0\nBEGIN\n"
        "BOARD\n3,3,2\n4,4,2\n5,5,1\nDONE\nSWAP2BOARD\nDONE\nRESTART\nTURN 2,2\nEND\nBEGIN\n",
    )
    game = "rule='renju', size=(9, 7))"
    assert status == 0
    assert replies == [
        'name="Test", version="1"',
        "ERROR there is no board before START",
        "OK",
        *(f"MESSAGE Board('a1', {game}", "1,0"),
        "ERROR 0,0 is occupied",
        *("OK", "OK"),
        *(f"MESSAGE Board('', {game}", "0,0"),
        *(f"MESSAGE Board.from_stones('d4 e5', 'f6', 'white', {game}", "0,0"),
        "UNKNOWN this brain offers neither opening rules nor Yixin-Board's commands",
        "OK",
        *(f"MESSAGE Board('c3', {game}", "0,0"),
    ]


def test_the_seconds_follow_the_clock() -> None:
    commands = "START 15\nBEGIN\nINFO timeout_turn 60000\nTURN 7,7\nINFO time_left 3000\nTURN 8,8\n"
    replies, _ = talk("print(seconds)\nreturn board.legal_moves[0]", commands)
    unclocked, turn, share = (float(reply.removeprefix("MESSAGE ")) for reply in replies[1::2])
    assert unclocked == 1 and 30 < turn < 60 and 0 < share < 1.5


def test_all_other_output_becomes_messages() -> None:
    body = "os.write(1, b'\\xff\\r7,7\\n\\n')\nprint('3,3', end='')\nprint(file=sys.stderr)\nos.write(2, b'x' * 9000)"
    replies, status = talk(f"{body}\nreturn 0", "START 15\nBEGIN\n")
    assert (replies[0], replies[2], replies[-1], status) == ("OK", "MESSAGE 7,7", "0,0", 0)
    assert all(reply.startswith("MESSAGE ") and len(reply) < 8000 for reply in replies[1:-1])
    assert "".join(replies).count("x") == 9000 and "3,3" in "".join(replies)


@pytest.mark.parametrize(
    ("body", "cause"),
    [("return 'h8'", "IllegalMoveError: h8 is occupied"), ("raise KeyError('mine')", "KeyError: 'mine'")],
)
def test_a_failure_is_told_to_the_manager_and_raised(body: str, cause: str) -> None:
    replies, status = talk(body, "START 15\nTURN 7,7\nTURN 8,8\n")
    assert (replies[:3], status) == (["OK", f"ERROR {cause}", "Traceback (most recent call last):"], 1)


def test_a_name_cannot_break_its_line() -> None:
    with pytest.raises(ValueError, match="the name"):
        guzhi.serve(lambda board, seconds: "h8", name="two\nlines")
