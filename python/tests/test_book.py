import subprocess
import sys
from pathlib import Path

import pytest

from guzhi import Board, Book, BookError, Engine, Record, read_records

THREE = Board("h8 a1 i8 a8 j8 a15", rule="standard")


def comment(moves: str) -> str | None:
    entry = Book("my.db", read_only=True).entry(Board(moves))
    return entry.comment if entry else None


def run(script: str) -> None:
    Path("script.py").write_text(f"from guzhi import Board, Book\n{script}")
    process = subprocess.run([sys.executable, "-W", "ignore", "script.py"], capture_output=True, text=True)
    assert (process.returncode, process.stderr) == (0, "")


def test_a_record_goes_in_and_comes_out() -> None:
    record = Record(Board("h8 i9 g7"))
    record.mainline()[1].comment = "斜指"
    with Book(Path("my.db")) as book:
        book.add(record)
        assert (len(book), sorted(book.moves(Board("h8")))) == (4, ["g7", "g9", "i7", "i9"])
        assert book.record(Board("h8")).board().canonical_key() == record.board().canonical_key()
    assert (comment("h8 g7"), comment("h8 h9")) == ("斜指", None)
    with pytest.raises(BookError, match="closed"):
        len(book)


def test_a_search_stores_its_result_for_both_sides() -> None:
    with Book("my.db") as book:
        line = Engine().analyse(THREE, nodes=2000, book=book)[0]
        entry = book.entry(THREE)
        assert entry is not None and entry.score == line.score == book.moves(THREE)[line.move].score
        with pytest.raises(ValueError, match="level 10"):
            Engine(level=3).play(THREE, book=book)


def test_a_search_follows_a_label_and_leaves_a_read_only_book_alone() -> None:
    with Book("my.db") as book:
        book.add(read_records(b"(;GM[4]SZ[15]AP[Guzhi:2];B[cc];W[mm]LB[gd:w*];B[gd])", rule="standard")[0])
    before, book = Path("my.db").read_bytes(), Book("my.db", read_only=True)
    assert Engine().play(Board("c13 m3", rule="standard"), nodes=500, book=book).move in ("g12", "d9")
    with pytest.raises(BookError, match="read-only"):
        book.set_comment(THREE, "no")
    book.close()
    assert Path("my.db").read_bytes() == before


def test_what_cannot_be_opened_added_or_saved_is_refused() -> None:
    with pytest.raises(FileNotFoundError, match=r"none\.db"):
        Book("none.db", read_only=True)
    Path("noise.db").write_text("no book")
    with pytest.raises(BookError, match=r"noise\.db: it is damaged"):
        Book("noise.db")
    book = Book("my.db")
    with pytest.warns(UserWarning), pytest.raises(BookError, match="garbled"):
        book.add(read_records("h8 # 黑方".encode("gbk"))[0])
    Path("my.db.lock").mkdir()
    book.set_comment(Board("h8"), "kept")
    with pytest.raises(BookError, match=r"cannot save .*my\.db"):
        book.close()
    Path("my.db.lock").rmdir()
    book.close()
    assert comment("h8") == "kept"


def test_a_book_that_is_never_freed_is_saved_at_the_exit() -> None:
    run("""
import ctypes
book = Book("my.db")
ctypes.pythonapi.Py_IncRef(ctypes.py_object(book))
book.set_comment(Board("h8"), "last words")
""")
    assert comment("h8") == "last words"


def test_a_worker_that_ends_abruptly_has_saved() -> None:
    run("""
import multiprocessing, os
def work():
    book = Book("my.db")
    book.set_comment(Board("h8"), "worker")
    os._exit(0)
if __name__ == "__main__":
    multiprocessing.get_context("spawn").Process(target=work).start()
""")
    assert comment("h8") == "worker"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no fork")
def test_a_fork_sees_its_parent_s_book_and_both_keep_their_changes() -> None:
    run("""
import os, sys
unused = Book("other.db")
with Book("my.db") as book:
    book.set_comment(Board("h8"), "before")
    if os.fork() == 0:
        book.set_comment(Board("h9"), book.entry(Board("h8")).comment + " the fork")
        del unused
        os._exit(0)
    os.wait()
    book.set_comment(Board("i9"), "after")
""")
    assert [comment("h8"), comment("h9"), comment("i9")] == ["before", "before the fork", "after"]
