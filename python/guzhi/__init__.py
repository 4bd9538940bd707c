"""Five in a row (gomoku, renju and caro): the rules, game records and a strong engine.

>>> import guzhi
>>> board = guzhi.Board(rule="renju", size=15)
>>> print(guzhi.Engine().play(board, nodes=1000).move)
h8

`guzhi.env` has a PettingZoo environment.
"""

import atexit
import os
import sys
from collections.abc import Sequence

from guzhi import _native
from guzhi._brain import serve
from guzhi._errors import BookError, Error, GameOverError, IllegalMoveError, ProofError, RecordError
from guzhi._move import Move, MoveLike
from guzhi._native import Board, Book, Engine, LegalMoves, Node, Proof, Prover, Record, Records, Symmetry, read_records
from guzhi._results import BookEntry, Colour, Line, Outcome, ReviewedMove, Score, Searches, Solution

__version__: str = _native.VERSION

__all__ = [
    "Board",
    "Book",
    "BookEntry",
    "BookError",
    "Colour",
    "Engine",
    "Error",
    "GameOverError",
    "IllegalMoveError",
    "LegalMoves",
    "Line",
    "Move",
    "MoveLike",
    "Node",
    "Outcome",
    "Proof",
    "ProofError",
    "Prover",
    "Record",
    "RecordError",
    "Records",
    "ReviewedMove",
    "Score",
    "Searches",
    "Solution",
    "Symmetry",
    "read_records",
    "serve",
]

Sequence.register(LegalMoves)

atexit.register(_native.save_open_books)
if sys.platform != "win32":
    # A fork reads each book anew from its file.
    os.register_at_fork(before=_native.save_open_books)
