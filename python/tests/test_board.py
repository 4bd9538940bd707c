import copy
import itertools
import json
import pickle
import random
from collections.abc import Callable
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pytest

import guzhi
from guzhi import Board, GameOverError, IllegalMoveError, Move, Outcome

DOUBLE_THREE = "f8 a1 g8 a3 h9 a5 h10 a7"


def test_every_form_of_a_move_names_one_cell() -> None:
    forms: list[Any] = ["c2", "C2", "2,1", Move("C2"), np.str_("c2"), 22, np.uint8(22), (2, 1), np.array([2, 1])]
    for form in forms:
        board = Board(size=(20, 15))
        assert (form in board.legal_moves, board.move_index(form), board.parse_move(form)) == (True, 22, "c2")
        board.push(form)
        assert (board.stone_at("c2"), board.move_stack, board.turn) == ("black", ["c2"], "white")


def test_a_move_is_a_string_with_coordinates() -> None:
    for x, y in itertools.product(range(26), repeat=2):
        move = Board(size=26).parse_move((x, y))
        assert (move.x, move.y, Board([move], size=26).stone_at((x, y))) == (x, y, "black")
    move = Move("h8")
    assert json.dumps([move]) == '["h8"]' and {"h8": 1}[move] == 1
    assert pickle.loads(pickle.dumps(move)) is move and copy.deepcopy(move) is move


@pytest.mark.parametrize(
    ("move", "error", "cause"),
    [
        ("f8", IllegalMoveError, "f8 is occupied"),
        ("h8", IllegalMoveError, "h8 is a foul: double three"),
        ("p1", IllegalMoveError, "p1 is off the 15x15 board"),
        ("h0", IllegalMoveError, "'h0' is not a move"),
        ("", IllegalMoveError, "'' is not a move"),
        (225, IllegalMoveError, "225 is off"),
        (-1, IllegalMoveError, "-1 is off"),
        (2**70, IllegalMoveError, "is off"),
        (-15, IllegalMoveError, "-15 is off"),
        ((15, 0), IllegalMoveError, r"\(15, 0\) is off"),
        (None, TypeError, "not NoneType"),
        (7.0, TypeError, "not float"),
        ((1, 2, 3), TypeError, "not tuple"),
    ],
)
def test_a_refused_move_changes_nothing(move: object, error: type[Exception], cause: str) -> None:
    board = Board(DOUBLE_THREE, rule="renju")
    with pytest.raises(error, match=cause):
        board.push(move)  # type: ignore[arg-type]
    assert move not in board.legal_moves and board == Board(DOUBLE_THREE, rule="renju")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Board(rule="chess"), "the rules are freestyle"),
        (lambda: Board(size=27), "27 is not from 5 to 26"),
        (lambda: Board(size=(15, -1)), "-1 is not from 5 to 26"),
        (lambda: Board("h8 h8"), "h8 is occupied"),
        (lambda: Board("h8 z9"), "z9 is off the 15x15 board"),
        (lambda: Board("h8 ?"), "move 2 is not"),
        (lambda: Board("a1 a2 b1 b2 c1 c2 d1 d2 e1 e2"), "the game ends at move 9"),
        (lambda: Board(itertools.repeat("h8")), "more moves than cells"),
        (lambda: Board.from_stones("h8", "h8", "black"), "h8 is occupied"),
        (lambda: Board().planes("red"), "black or white"),  # type: ignore[arg-type]
        (lambda: Move("aa1"), "not a move"),
    ],
)
def test_a_bad_argument_names_its_cause(make: Callable[[], object], cause: str) -> None:
    with pytest.raises(ValueError, match=cause):
        make()


def test_the_end_of_a_game_comes_and_is_taken_back() -> None:
    board = Board("a1 a2 b1 b2 c1 c2 d1 d2 e1")
    assert board.outcome() == Outcome("black", "five") and not board.legal_moves and not board.legal_mask().any()
    with pytest.raises(GameOverError):
        board.push("h8")
    assert (board.pop(), board.outcome(), board.turn) == ("e1", None, "black")
    fouled = Board(DOUBLE_THREE + " h8", rule="renju")
    fouled.turn = "black"
    assert fouled.outcome() == Outcome("white", "foul")
    with pytest.raises(IndexError):
        Board().pop()


def test_black_loses_when_only_fouls_are_left() -> None:
    cells = [(x, y) for y in range(1, 5) for x in range(6)]
    black = [cell for cell in cells if (cell[0] // 2 + cell[1]) % 2] + [(x, 0) for x in (0, 1, 3, 4, 5)]
    white = [cell for cell in cells if cell not in black]
    board = Board.from_stones(black, white[1:], "white", rule="renju", size=(6, 5))
    assert board.fouls() == {"c1": "overline"}
    board.push(white[0])
    assert board.outcome() == Outcome("white", "foul")
    board.turn = "white"
    assert board.legal_moves == ["c1"]
    board.push("c1")
    assert board.outcome() == Outcome(None, "full")


@pytest.mark.parametrize("rule", ["freestyle", "standard", "renju", "caro8", "caro9"])
def test_the_legal_moves_are_those_that_push_accepts(rule: str) -> None:
    chance, fouls = random.Random(1), 0
    for _ in range(8):
        board = Board(rule=rule, size=(9, 8))
        while not board.is_game_over():
            accepted = []
            for index in range(72):
                trial = board.copy()
                try:
                    trial.push(index)
                except IllegalMoveError as error:
                    fouls += "foul" in str(error)
                else:
                    accepted.append(trial.pop())
            assert board.legal_moves == accepted
            assert np.flatnonzero(board.legal_mask()).tolist() == [board.move_index(move) for move in accepted]
            board.push(chance.choice(board.legal_moves))
        assert Board(board.move_stack, rule=rule, size=(9, 8)).outcome() == board.outcome()
    assert (fouls > 0) == (rule == "renju")


def test_the_legal_moves_are_a_sequence_that_stays_as_it_was() -> None:
    board = Board("a1", size=5)
    moves = board.legal_moves
    board.push("b1")
    assert (len(moves), moves[0], moves[-1], moves[1:3], moves.index("a2")) == (24, "b1", "e5", ["c1", "d1"], 4)
    assert sorted(random.sample(moves, 24)) == sorted(reversed(moves)) == sorted(copy.deepcopy(moves))
    assert moves != board.legal_moves and (moves.count("b1"), moves.count("a1")) == (1, 0)
    for index in 24, -25:
        with pytest.raises(IndexError):
            moves[index]


def test_copies_pickles_and_reprs_keep_the_whole_board() -> None:
    passed = Board("h8 i9", size=(20, 15))
    passed.turn = "white"
    composed = Board.from_stones("h8 a1 i9", "", "white", rule="caro")
    for board in Board(), Board(DOUBLE_THREE + " h8", rule="renju"), passed, composed:
        twins = board.copy(), copy.copy(board), copy.deepcopy(board), pickle.loads(pickle.dumps(board))
        for twin in *twins, eval(repr(board), vars(guzhi)):
            assert (twin, twin.move_stack, twin.outcome()) == (board, board.move_stack, board.outcome())
            assert twin is not board


def test_equality_and_keys_ignore_the_order_of_moves() -> None:
    assert Board("h8 i9 g7") == Board("g7 i9 h8") != Board("g7 i9 h8", rule="renju")
    assert Board("h8 i9 g7").key() == Board("g7 i9 h8").key() != Board("g7 h8 i9").key()
    with pytest.raises(TypeError, match="unhashable"):
        hash(Board())


def test_planes_are_seen_from_one_side() -> None:
    board = Board("c1 a2 d1", size=(6, 5))
    assert np.argwhere(board.planes()).tolist() == [[0, 1, 0], [1, 0, 2], [1, 0, 3]]
    assert (board.planes("black")[:2] == board.planes()[1::-1]).all() and board.planes("black")[2].all()
    assert board.planes().flags.writeable


@pytest.mark.parametrize(("size", "count"), [((9, 9), 8), ((9, 7), 4)])
def test_a_symmetry_turns_boards_moves_and_arrays_alike(size: tuple[int, int], count: int) -> None:
    board = Board("a2 c1 d6", size=size)
    assert len({symmetry.board(board).key() for symmetry in board.symmetries()}) == count
    for symmetry in board.symmetries():
        image = symmetry.board(board)
        assert image.move_stack == [symmetry.move(move) for move in board.move_stack]
        assert (symmetry.array(board.planes()) == image.planes()).all()
        assert (symmetry.inverse().board(image), image.canonical_key()) == (board, board.canonical_key())
        assert pickle.loads(pickle.dumps(symmetry)) == symmetry
        with pytest.raises(ValueError, match="15x15"):
            symmetry.board(Board())
        with pytest.raises(ValueError, match="shape"):
            symmetry.array(Board().planes())


def test_the_pictures_show_stones_and_fouls() -> None:
    board = Board(DOUBLE_THREE, rule="renju")
    assert str(board).splitlines()[7] == " 8 . . . . . X X ! . . . . . . ."
    fills = [circle.get("fill") for circle in ElementTree.fromstring(board._repr_svg_()).findall("{*}circle")]
    assert fills == ["#111", "#fff"] * 4
