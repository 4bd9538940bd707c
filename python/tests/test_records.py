import copy
import pickle
from pathlib import Path

import pytest

from guzhi import Board, Engine, IllegalMoveError, Outcome, Record, RecordError, read_records

GAME = Board("h8 a1 i8 b1 j8 c1 k8 d1 o15 e1", rule="renju")


@pytest.mark.parametrize("name", ["game.sgf", "game.LIB", "game.psq"])
def test_a_game_comes_back_from_each_format(name: str) -> None:
    Record(GAME).save(Path(name))
    (record,) = read_records(Path(name), rule="renju")
    assert (record.board(), [node.move for node in record.mainline()]) == (GAME, GAME.move_stack)
    assert record.board().outcome() == Outcome("white", "five")


def test_a_composed_position_and_a_pass_come_back() -> None:
    passed = Board("h8 i9")
    passed.turn = "white"
    for board in Board.from_stones("h8 i8 j8", "a1", "white", rule="caro", size=(20, 15)), passed:
        assert read_records(Record(board).sgf().encode())[0].board() == board
    (record,) = read_records(b"h8 pass h9", rule="renju")
    assert [(node.colour, node.move) for node in record.mainline()] == [
        ("black", "h8"),
        ("white", None),
        ("black", "h9"),
    ]
    with pytest.raises(RecordError, match="passes"):
        record.save("passes.psq")


def test_the_tree_is_walked_changed_and_copied() -> None:
    record = Record(Board("h8 i9"))
    first, second = record.mainline()
    other = first.add_variation("h9")
    other.comment = "直指"
    record.black, record.result, record.rule = "Ann", "draw", "renju"
    assert (first.variations, first.add_variation("i9")) == ([second, other], second)
    assert (other.parent, first.parent, record.root.parent, len({first, other.parent})) == (first, record.root, None, 1)
    assert other.board() == Board("h8 h9", rule="renju")
    with pytest.raises(IllegalMoveError, match="h8 is occupied"):
        other.add_variation("h8")
    for twin in pickle.loads(pickle.dumps(record)), copy.deepcopy(record):
        assert (twin.sgf(), twin.black, twin.result, twin.rule) == (record.sgf(), "Ann", "draw", "renju")
        assert twin.mainline()[0].variations[1].comment == "直指" and twin.root != record.root


def test_a_file_is_replaced_only_when_asked() -> None:
    path = Path("work.sgf")
    path.write_text("hours of work")
    with pytest.raises(FileExistsError, match="overwrite=True"):
        Record(GAME).save(path)
    assert path.read_text() == "hours of work"
    Record(GAME).save(path, overwrite=True)
    assert read_records(path)[0].board() == GAME
    with pytest.raises(FileNotFoundError, match="nowhere"):
        Record(GAME).save("nowhere/game.sgf")
    with pytest.raises(ValueError, match=r"name a \.sgf"):
        Record(GAME).save("game.txt")


def test_another_encoding_is_named_or_warned_of() -> None:
    sgf = "(;GM[4]SZ[15]PB[黑方];B[hh])".encode("gbk")
    assert read_records(sgf, rule="renju", encoding="gbk")[0].black == "黑方"
    with pytest.raises(RecordError, match="not UTF-8 text; encoding= names another"):
        read_records(sgf)[0]
    with pytest.warns(UserWarning, match="encoding= names another"):
        assert read_records("h8 # 黑方".encode("gbk"), rule="renju")[0].notes
    with pytest.raises(ValueError, match="no known encoding"):
        read_records(sgf, encoding="klingon")


def test_an_assumed_rule_is_warned_of() -> None:
    with pytest.warns(UserWarning, match="taken as freestyle"):
        assert read_records(b"h8 i9")[0].rule == "freestyle"


def test_a_broken_record_hides_no_other() -> None:
    records = read_records(b"h8 i9\nh8 h8\ng7\n", rule="standard")
    each = iter(records)
    assert (len(records), next(each).board().move_stack) == (3, ["h8", "i9"])
    with pytest.raises(RecordError, match=r"line 2.*occupied"):
        next(each)
    assert next(each).sgf() == records[-1].sgf()
    with pytest.raises(IndexError):
        records[3]


def test_a_file_that_cannot_be_read_is_named() -> None:
    with pytest.raises(FileNotFoundError, match=r"none\.sgf"):
        read_records("none.sgf")
    Path("noise.bin").write_bytes(bytes(range(256)))
    with pytest.raises(RecordError, match=r"noise\.bin"):
        read_records("noise.bin")
    with open("large.sgf", "wb") as file:
        file.truncate(129 << 20)
    with pytest.raises(ValueError, match="over 128 MB"):
        read_records("large.sgf")


def test_a_review_changes_the_record_only_when_asked() -> None:
    engine, record = Engine(), Record(GAME)
    review = engine.review(record, nodes=500)
    assert [(move.number, move.move) for move in review] == list(enumerate(GAME.move_stack, 1))
    assert (review[8].colour, review[8].mark, review[8].win_rate) == ("black", "missed win", 0)
    assert record.sgf() == Record(GAME).sgf()
    before = record.mainline()[7]
    engine.review(record, nodes=500, annotate=True)
    assert "missed win" in before.variations[0].comment and before.variations[1].move in ("g8", "l8")
