"""A Gomocup brain made of a function."""

import os
import sys
import tempfile
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from guzhi import _native
from guzhi._move import MoveLike

_STDIN, _STDOUT, _STDERR = 0, 1, 2
# Piskvork cuts a line at about 8,000 bytes, and takes the rest for a reply.
_LONGEST_MESSAGE = 1000


def serve(
    choose: Callable[[_native.Board, float], MoveLike], *, name: str = "Python", version: str = "1", author: str = ""
) -> None:
    """Speak the Gomocup protocol on stdin and stdout, until the manager ends it.

    `choose(board, seconds)` is called for each move, with a board of its own and the time that the move may take.
    If it raises or returns an illegal move, the manager is told why, and the exception is raised from here.

    Meanwhile all that the process writes to stdout or stderr reaches the manager as `MESSAGE` lines.
    """
    fields = {"name": name, "version": version, "author": author}
    for key, text in fields.items():
        if '"' in text or not text.isprintable():
            raise ValueError(f"the {key} may hold neither a double quote nor a control character: {text!r}")
    about = ", ".join(f'{key}="{text}"' for key, text in fields.items() if text)
    # A manager that has gone is no fault of the brain's.
    with suppress(BrokenPipeError), _sole_writer() as write:
        _native.serve(choose, about, lambda count: os.read(_STDIN, count), write)


@contextmanager
def _sole_writer() -> Iterator[Callable[[bytes], None]]:
    """Gives the only way to write to stdout. Other output gathers in a file, and goes out before the next reply.

    Piskvork reads stdout and stderr as one, and a stray line loses the game. Moving the descriptors also catches C
    libraries and child processes. Unlike a pipe, a file never makes its writer wait.
    """
    with (
        open(os.dup(_STDOUT), "wb") as stdout,
        open(os.dup(_STDERR), "wb") as stderr,
        tempfile.TemporaryFile(buffering=0) as gathered,
    ):

        def write(reply: bytes) -> None:
            sys.stdout.flush()
            sys.stderr.flush()
            gathered.seek(0)
            lines = gathered.read().decode(errors="replace").splitlines()
            gathered.seek(0)
            gathered.truncate()
            messages = (f"MESSAGE {piece}\n" for line in lines for piece in textwrap.wrap(line, _LONGEST_MESSAGE))
            stdout.write("".join(messages).encode() + reply)
            stdout.flush()

        os.dup2(gathered.fileno(), _STDOUT)
        os.dup2(gathered.fileno(), _STDERR)
        try:
            yield write
        finally:
            os.dup2(stdout.fileno(), _STDOUT)
            os.dup2(stderr.fileno(), _STDERR)
