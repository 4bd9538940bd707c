# `build.rs` also gives these docstrings to the compiled module.

from collections.abc import Callable, Iterable, Iterator, Sequence
from os import PathLike
from typing import Any, ClassVar, Final, Literal, SupportsIndex, TypeAlias, TypeVar, final, overload

import numpy as np
from numpy.typing import NDArray

from guzhi._move import Move, MoveLike
from guzhi._results import BookEntry, Colour, Line, Outcome, ReviewedMove, Searches, Solution

__all__ = [
    "VERSION",
    "Board",
    "Book",
    "Engine",
    "LegalMoves",
    "Node",
    "Proof",
    "Prover",
    "Record",
    "Records",
    "Symmetry",
    "read_records",
    "save_open_books",
    "serve",
]

_Path: TypeAlias = str | PathLike[str]
_Size: TypeAlias = SupportsIndex | tuple[SupportsIndex, SupportsIndex]
_Moves: TypeAlias = str | Iterable[MoveLike]
_Count: TypeAlias = SupportsIndex | None
_Element = TypeVar("_Element", bound=np.generic)

VERSION: Final[str]

@final
class Board:
    """A game of five in a row: its rule, its stones in the order of play, and the side to move.

    `moves` is a text such as `"h8 i9"`, or any iterable of moves. The last may be a foul, which ends the game.
    `rule` is `"freestyle"`, `"standard"`, `"renju"`, `"caro8"` or `"caro9"`.
    `size` is a side from 5 to 26, or `(width, height)`.

    Two boards are equal if they differ at most in the order of their moves.
    """

    def __new__(cls, moves: _Moves | None = None, *, rule: str = "freestyle", size: _Size = 15) -> Board: ...
    @staticmethod
    def from_stones(black: _Moves, white: _Moves, turn: Colour, *, rule: str = "freestyle", size: _Size = 15) -> Board:
        """A composed position, with any number of stones of each colour."""

    @property
    def rule(self) -> str:
        """The name of the rule."""

    @property
    def size(self) -> tuple[int, int]:
        """The width and the height."""

    @property
    def turn(self) -> Colour:
        """The side to move. Setting it to the other side passes."""

    @turn.setter
    def turn(self, colour: Colour) -> None: ...
    @property
    def move_stack(self) -> list[Move]:
        """A new list of the stones' cells, oldest first."""

    @property
    def legal_moves(self) -> LegalMoves:
        """The moves that `push` accepts now, row by row. A finished game has none."""

    def push(self, move: MoveLike, /) -> None:
        """Play a move. It raises `IllegalMoveError`, also for a foul, or `GameOverError`, and then changes nothing."""

    def pop(self) -> Move:
        """Take back the newest stone, and give the turn to its owner. An empty board raises `IndexError`."""

    def stone_at(self, cell: MoveLike, /) -> Colour | None:
        """The colour of the stone on a cell, if it has one."""

    def fouls(self) -> dict[Move, Literal["overline", "double four", "double three"]]:
        """The cells that renju forbids to black, whoever is to move, and why."""

    def is_game_over(self) -> bool:
        """Whether the game has an outcome."""

    def outcome(self) -> Outcome | None:
        """How the game has ended, if it has."""

    def parse_move(self, move: MoveLike, /) -> Move:
        """The move that a name, an index or `(x, y)` stands for on this board. It need not be legal."""

    def move_index(self, move: MoveLike, /) -> int:
        """A move's place in a flattened plane, which is `y * width + x`."""

    def planes(self, colour: Colour | None = None) -> NDArray[np.float32]:
        """The board as one side sees it, by default the side to move, in the shape `(3, height, width)`.

        Plane 0 has a 1 for each of its stones, plane 1 for each of the opponent's, and plane 2 is all ones for black.
        """

    def legal_mask(self) -> NDArray[np.bool_]:
        """The legal moves, in the shape `(height, width)`."""

    def symmetries(self) -> list[Symmetry]:
        """The ways to turn or mirror a board of this size, the identity first: eight, or four if it is oblong."""

    def key(self) -> int:
        """A 64-bit hash of the rule, the size, the stones and the turn. It is the same in every release."""

    def canonical_key(self) -> int:
        """A `key` that the board shares with its turned and mirrored images."""

    def svg(self) -> str:
        """A picture with numbered stones and black's fouls, which a notebook shows by itself."""

    def copy(self) -> Board:
        """An independent board with the same moves."""

    def _repr_svg_(self) -> str: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __copy__(self) -> Board: ...
    def __deepcopy__(self, memo: object, /) -> Board: ...
    __hash__: ClassVar[None]  # type: ignore[assignment]

@final
class LegalMoves(Sequence[Move]):
    """A board's legal moves at one moment: a sequence that later moves do not change. `in` takes any form of a move."""

    def index(self, value: object, start: int = 0, stop: int = ..., /) -> int:
        """The place of a move in the sequence."""

    def count(self, value: object, /) -> int:
        """1 for a legal move, and else 0."""

    def __len__(self) -> int: ...
    @overload
    def __getitem__(self, index: SupportsIndex, /) -> Move: ...
    @overload
    def __getitem__(self, index: slice, /) -> list[Move]: ...
    def __contains__(self, value: object, /) -> bool: ...
    def __iter__(self) -> Iterator[Move]: ...
    def __eq__(self, other: object, /) -> bool: ...
    __hash__: ClassVar[None]  # type: ignore[assignment]

@final
class Symmetry:
    """One way to turn or mirror the boards of one size, from `Board.symmetries`."""

    def board(self, board: Board) -> Board:
        """The image of a board, with its moves in the same order."""

    def move(self, move: MoveLike, /) -> Move:
        """The image of a move."""

    def array(self, array: NDArray[_Element]) -> NDArray[_Element]:
        """The image of planes, a policy or a batch of them: any array whose last axes are the height and the width."""

    def inverse(self) -> Symmetry:
        """The symmetry that undoes this one."""

    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class Engine:
    """The engine, and what it remembers from one search to the next.

    `threads` search one position together, `table_mb` bounds the transposition table, which otherwise takes up to
    256 MB, and `weights` names a file of `guzhi-train`.

    A search ends at the first of its limits: `nodes`, `time` in seconds, or `depth`. With none it takes a second. It
    releases the GIL and heeds Ctrl-C. Threads that share an engine take turns.
    """

    def __new__(
        cls,
        *,
        level: SupportsIndex = 10,
        seed: SupportsIndex = 0,
        threads: SupportsIndex = 1,
        table_mb: _Count = None,
        weights: _Path | None = None,
    ) -> Engine: ...
    @property
    def level(self) -> int:
        """The strength, from 1 to 10. A level below 10 caps the nodes, adds noise and uses one thread."""

    @level.setter
    def level(self, level: SupportsIndex) -> None: ...
    @property
    def seed(self) -> int:
        """It picks a level's noise. Other than 0, it also varies the choice among near-equal early moves."""

    @seed.setter
    def seed(self, seed: SupportsIndex) -> None: ...
    def play(
        self,
        board: Board,
        *,
        nodes: _Count = None,
        time: float | None = None,
        depth: _Count = None,
        book: Book | None = None,
    ) -> Line:
        """Choose a move, and leave the board as it is. A forced move is found at once, with only a rough score.

        The search follows what `book` knows, and adds its result unless the book is read-only.
        """

    def analyse(
        self,
        board: Board,
        *,
        lines: SupportsIndex = 1,
        exclude: _Moves | None = None,
        nodes: _Count = None,
        time: float | None = None,
        depth: _Count = None,
        book: Book | None = None,
    ) -> list[Line]:
        """The best moves but for those in `exclude`, best first and at most `lines`. `book` is as in `play`."""

    def solve(
        self,
        board: Board,
        *,
        kind: Literal["vcf", "vct", "any"] = "any",
        nodes: _Count = None,
        time: float | None = None,
    ) -> Solution:
        """Look for a forced win: by fours, by threats, or also with quiet moves if a short search proves one."""

    def review(
        self,
        record: Record,
        *,
        nodes: _Count = None,
        time: float | None = None,
        depth: _Count = None,
        annotate: bool = False,
    ) -> list[ReviewedMove]:
        """Find what each move of the main line gave away. The limits are for each position.

        `annotate` adds the verdicts to the record as comments, and the better lines as variations.
        """

    def value(self, board: Board) -> float:
        """The network's win rate for the side to move, without a search. A finished game has its result."""

    def policy(self, board: Board) -> dict[Move, float]:
        """The probability that the network gives each legal move without a search, likeliest first.

        Where a five can be made or a threat must be answered, all other moves get 0.
        """

    def values(self, boards: Iterable[Board], *, threads: _Count = None) -> NDArray[np.float32]:
        """The `value` of each board, by default on all cores."""

    def policies(self, boards: Iterable[Board], *, threads: _Count = None) -> NDArray[np.float32]:
        """The `policy` of each board, in the shape `(boards, height, width)`, by default on all cores.

        The boards must have one size. A finished game has all zeros.
        """

    def searches(
        self,
        boards: Iterable[Board],
        *,
        nodes: _Count = None,
        time: float | None = None,
        depth: _Count = None,
        threads: _Count = None,
    ) -> Searches:
        """Search each board within the limits, by default with a board on each core.

        Each search starts afresh, so unless `time` ends it, its result depends on neither the threads nor the order.
        """

    def forget(self) -> None:
        """Forget earlier searches, so that the same calls give the same moves again."""

@final
class Record:
    """A game, a puzzle or a library of variations, as a tree of nodes. A new one has the moves of `board`."""

    def __new__(cls, board: Board) -> Record: ...
    @property
    def rule(self) -> str:
        """The rule that the record states, or else the likeliest."""

    @rule.setter
    def rule(self, rule: str) -> None: ...
    @property
    def black(self) -> str:
        """Black's name, which may be empty."""

    @black.setter
    def black(self, name: str) -> None: ...
    @property
    def white(self) -> str:
        """White's name, which may be empty."""

    @white.setter
    def white(self, name: str) -> None: ...
    @property
    def result(self) -> Literal["black", "white", "draw"] | None:
        """The winner or the draw that the record states."""

    @result.setter
    def result(self, result: Literal["black", "white", "draw"] | None) -> None: ...
    @property
    def notes(self) -> list[str]:
        """What had to be assumed or left out in reading."""

    @property
    def root(self) -> Node:
        """The node before the first move. Its board has any set-up stones."""

    def mainline(self) -> list[Node]:
        """The nodes of the main line's moves and passes."""

    def board(self) -> Board:
        """The board at the end of the main line."""

    def sgf(self) -> str:
        """The whole record as SGF."""

    def save(self, path: _Path, *, overwrite: bool = False, encoding: str | None = None) -> None:
        """Write a file in one step, in the format that its extension names.

        `.sgf` holds everything. `.lib` has no room for the rule, the names or the result, and takes an `encoding`.
        `.psq` holds only the main line, without comments.
        """

@final
class Node:
    """A place in a record's tree."""

    @property
    def move(self) -> Move | None:
        """The move that leads here. It is `None` for a pass, and for a node without a move, such as the root."""

    @property
    def colour(self) -> Colour | None:
        """Who moves or passes here."""

    @property
    def comment(self) -> str:
        """The comment, which may be empty."""

    @comment.setter
    def comment(self, comment: str) -> None: ...
    @property
    def parent(self) -> Node | None:
        """The node before this one. Only the root has none."""

    @property
    def variations(self) -> list[Node]:
        """The nodes that follow this one, the main line first."""

    def board(self) -> Board:
        """A new board with the play up to here."""

    def add_variation(self, move: MoveLike, /) -> Node:
        """The node after a legal move from here, which is added as the last variation unless it is there."""

    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class Records:
    """The records of one file. Each is parsed when it is asked for, so a broken one raises only then."""

    @property
    def format(self) -> str:
        """The name of the format that was recognised."""

    def __len__(self) -> int: ...
    def __getitem__(self, index: SupportsIndex, /) -> Record: ...
    def __iter__(self) -> Iterator[Record]: ...

def read_records(
    source: _Path | bytes, *, rule: str | None = None, size: _Size | None = None, encoding: str | None = None
) -> Records:
    """Open a file of up to 128 MB, or its bytes, in any format that Guzhi reads.

    `rule` overrides the file's, `size` is for a file that states none, and `encoding` names a code page such as
    `"gbk"`. What has to be assumed or left out is given as a `UserWarning`, and in `Record.notes`.
    """

@final
class Book:
    """Positions that are known, in the .db file of Yixin and Rapfi. A missing file is made by the first save.

    Changes are saved within half a minute, by `close`, and when the interpreter exits. A worker process saves each
    change at once, unless it is in a `with` block of its own. Several processes may change one file.
    """

    def __new__(cls, path: _Path, *, read_only: bool = False) -> Book: ...
    def entry(self, board: Board) -> BookEntry | None:
        """What the book knows of a position, whatever the order of its moves and however it is turned."""

    def moves(self, board: Board) -> dict[Move, BookEntry]:
        """The legal moves that lead to an entry, best first, and then those without a score."""

    def set_comment(self, board: Board, comment: str) -> None:
        """Replace a position's comment, and add the position if need be."""

    def add(self, source: Record | Proof) -> None:
        """Add a record's positions, comments and labels, or about the first 100,000 positions of a proof."""

    def record(self, board: Board) -> Record:
        """The moves of `board`, and all that the book has after them, as a tree."""

    def save(self) -> None:
        """Write the file now, and take in what other processes have saved."""

    def close(self) -> None:
        """Save any changes, and let go of the book. If that fails, the book stays open."""

    def __len__(self) -> int: ...
    def __enter__(self) -> Book: ...
    def __exit__(self, *_exception: object) -> None: ...

@final
class Prover:
    """The search for a complete winning strategy from `board`, for whichever side has one."""

    def __new__(cls, board: Board, *, threads: SupportsIndex = 1) -> Prover: ...
    @staticmethod
    def load(path: _Path, *, threads: SupportsIndex = 1) -> Prover:
        """Go on with the unfinished work that `save` or `guzhi prove` has written."""

    @property
    def status(self) -> Literal["proven", "unfinished", "exhausted"]:
        """Where it stands. `"exhausted"` means that it has ruled out a win for either side."""

    def run(self, *, nodes: _Count = None, time: float | None = None) -> Proof | None:
        """Search until it is done or reaches a limit. After a limit or Ctrl-C, another run goes on with the work."""

    def save(self, path: _Path, *, overwrite: bool = False) -> None:
        """Write the work so far."""

@final
class Proof:
    """A certificate: a strategy that wins against every defence."""

    @staticmethod
    def load(path: _Path) -> Proof:
        """Read a certificate, and `verify` it."""

    @property
    def winner(self) -> Colour:
        """The side that wins, which need not be the side to move."""

    @property
    def plies(self) -> int:
        """The strategy makes five within this many plies. A shorter win may exist."""

    def board(self) -> Board:
        """A new board with the position that is proven."""

    def move(self, board: Board) -> Move:
        """The winner's move on a board that has followed the strategy from the proven position on."""

    def verify(self) -> None:
        """Check the strategy by the rules alone. `ProofError` names a line in which it fails."""

    def record(self, *, plies: _Count = None) -> Record:
        """The strategy as a tree of so many plies, or by default as many as fit in 50,000 nodes."""

    def save(self, path: _Path, *, overwrite: bool = False) -> None:
        """Write the certificate, which `guzhi verify` also checks."""

def save_open_books() -> None: ...
def serve(
    choose: Callable[[Board, float], MoveLike], about: str, read: Callable[[int], bytes], write: Callable[[bytes], Any]
) -> None: ...
