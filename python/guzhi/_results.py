"""What boards, searches, reviews and books return. `src/objects.rs` passes the fields in their order here."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias

from guzhi._move import Move

# NumPy takes longer to import than all the rest, and a brain's start is on its clock.
if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Colour: TypeAlias = Literal["black", "white"]


@dataclass(frozen=True, slots=True)
class Outcome:
    """How a game ended."""

    winner: Colour | None
    """`None` in a draw."""
    termination: Literal["five", "foul", "full"]
    """A winning row; a foul of black's, or only fouls left to play; or a full board."""


@dataclass(frozen=True, slots=True, order=True)
class Score:
    """How the game stands for one side. Scores sort from worst to best, and print as `35`, `+M5` or `-M4`."""

    value: int
    """0 is an even game. An estimate is within 3,000 of that, and a proof counts 30,000 less its plies."""
    win_rate: float
    """The expected result from 0 to 1, a draw counting as a half."""
    mate: int | None
    """The plies within which the side is proven to win, or with a minus sign to lose."""

    def __str__(self) -> str:
        return str(self.value) if self.mate is None else f"{'+' if self.value > 0 else '-'}M{abs(self.mate)}"


@dataclass(frozen=True, slots=True)
class Line:
    """A move that a search found. It prints as that move."""

    move: Move
    score: Score
    """For the side that makes the move."""
    pv: list[Move]
    """The move, and the play expected after it."""
    depth: int
    """The search's last finished iteration."""
    nodes: int
    """The nodes of the whole search."""

    def __str__(self) -> str:
        return str(self.move)


@dataclass(frozen=True, slots=True, eq=False)
class Searches:
    """The results of `Engine.searches`, with one element of each array for each board."""

    moves: NDArray[np.int64]
    """Each best move as its index on its board, or -1 if the game is over."""
    values: NDArray[np.float32]
    """As `Score.win_rate`, for the side to move."""
    scores: NDArray[np.int64]
    """As `Score.value`, for the side to move."""
    depths: NDArray[np.int64]
    nodes: NDArray[np.int64]


@dataclass(frozen=True, slots=True)
class Solution:
    """What the solver found out for the side to move."""

    result: Literal["win", "loss", "none", "unknown"]
    """`"none"` rules out a win of `kind`, but not one by quieter moves. `"unknown"` means that a limit was reached."""
    kind: Literal["vcf", "vct"] | None
    """By continuous fours, or by continuous threats. A loss has none, and nor has a win that only the search proved."""
    plies: int | None
    """The most plies up to the end of a won or lost game."""
    pv: list[Move]
    """The winning moves, with the most stubborn replies."""


@dataclass(frozen=True, slots=True)
class ReviewedMove:
    """The engine's verdict on one move of a game. Win rates are the mover's."""

    number: int
    """Counted from 1."""
    colour: Colour
    move: Move | None
    """`None` is a pass."""
    win_rate: float
    """After the move."""
    loss: float
    """How much more win rate the best move would have kept."""
    grade: Literal["inaccuracy", "mistake", "blunder"] | None
    mark: Literal["turning point", "missed win"] | None
    pv: list[Move]
    """The best move, and the play expected after it."""
    is_dealt: bool
    """Whether it belongs to an opening that no player chose. It then has no loss."""


@dataclass(frozen=True, slots=True)
class BookEntry:
    """What a book knows of a position."""

    score: Score | None
    """From `Book.entry` it is for the side to move, and from `Book.moves` for the side that makes the move."""
    depth: int
    """Of the search that gave the score."""
    label: str | None
    """A sign on the move that led here, such as `w` for a win, `l` for a loss, `!` for always and `x` for never."""
    comment: str
