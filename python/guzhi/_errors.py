"""The exceptions. A bad argument raises `ValueError` or `TypeError`, and a file that cannot be opened `OSError`."""


class Error(Exception):
    """The base of Guzhi's own exceptions."""


class IllegalMoveError(Error, ValueError):
    """The move is no cell of the board, or its cell is occupied, or it is a foul."""


class GameOverError(Error, ValueError):
    """There is no move to play or to find, as the game has ended."""


class RecordError(Error, ValueError):
    """A record cannot be read, replayed under its rule, or written in the format asked for."""


class ProofError(Error, ValueError):
    """A proof's file is damaged, its strategy does not win, or it does not cover a board."""


class BookError(Error):
    """A book cannot be read, changed or saved."""


# So that a traceback shows the name that users know.
for _class in Error, *Error.__subclasses__():
    _class.__module__ = "guzhi"
