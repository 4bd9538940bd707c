"""Moves, which are the names of their cells."""

from collections.abc import Sequence
from string import ascii_lowercase
from typing import SupportsIndex, TypeAlias, final

from guzhi._errors import IllegalMoveError


@final
class Move(str):
    """A cell's name, such as `h8`, that knows its coordinates. It is a `str`, so it equals and hashes as `"h8"`."""

    __slots__ = ()

    def __new__(cls, name: str) -> "Move":
        move = _BY_NAME.get(str.lower(name))
        if move is None:
            raise IllegalMoveError(f"{name!r} is not a move, such as 'h8'")
        return move

    @property
    def x(self) -> int:
        """The column, counted from 0."""
        return ascii_lowercase.index(self[0])

    @property
    def y(self) -> int:
        """The row, counted from 0."""
        return int(self[1:]) - 1


MoveLike: TypeAlias = str | SupportsIndex | Sequence[SupportsIndex]
"""What may stand for a move: a name such as `"h8"`, the index `y * width + x`, or the pair `(x, y)`."""

MOVES = [str.__new__(Move, f"{letter}{y + 1}") for y in range(len(ascii_lowercase)) for letter in ascii_lowercase]
"""Every move of the largest board, row by row. No others are ever made."""

_BY_NAME: dict[str, Move] = {move: move for move in MOVES}
