import pickle
from pathlib import Path

import pytest

from guzhi import Board, Book, Engine, GameOverError, Proof, ProofError, Prover

TWOS = Board("h8 a1 i8 a8 j9 a15 j10 o1", rule="standard")


@pytest.fixture(scope="module")
def proof() -> Proof:
    found = Prover(TWOS).run()
    assert found is not None
    return found


def test_the_strategy_beats_the_engine_and_a_pass(proof: Proof) -> None:
    board, engine = proof.board(), Engine()
    board.push(proof.move(board))
    board.turn = "black"
    while not board.is_game_over():
        board.push(proof.move(board) if board.turn == "black" else engine.play(board, nodes=1000).move)
    assert board.stone_at(board.move_stack[-1]) == proof.winner == "black"
    assert len(board.move_stack) - len(TWOS.move_stack) <= proof.plies


def test_a_board_off_the_strategy_is_refused(proof: Proof) -> None:
    strayed, losers_turn = proof.board(), proof.board()
    strayed.push("o15")
    losers_turn.push(proof.move(TWOS))
    for board in Board(), Board(TWOS.move_stack, rule="renju"), strayed:
        with pytest.raises(ProofError, match="does not lead"):
            proof.move(board)
    with pytest.raises(ProofError, match="only for black"):
        proof.move(losers_turn)


def test_a_proof_becomes_a_file_a_pickle_a_record_and_a_book(proof: Proof) -> None:
    proof.save("twos.proof")
    for twin in Proof.load(Path("twos.proof")), pickle.loads(pickle.dumps(proof)):
        twin.verify()
        assert (twin.board(), twin.plies) == (TWOS, proof.plies)
    assert proof.record(plies=1).board().move_stack == [*TWOS.move_stack, proof.move(TWOS)]
    with Book("my.db") as book:
        book.add(proof)
        score = book.moves(TWOS)[proof.move(TWOS)].score
        assert score is not None and score.mate == proof.plies
    Path("cut.proof").write_bytes(Path("twos.proof").read_bytes()[:-3])
    with pytest.raises(ProofError, match=r"cut\.proof"):
        Proof.load("cut.proof")


def test_unfinished_work_is_saved_and_taken_up() -> None:
    prover = Prover(Board("h8 a1", rule="standard"))
    assert (prover.run(nodes=1), prover.status) == (None, "unfinished")
    Prover(TWOS).save("work.proof")
    prover = Prover.load("work.proof", threads=2)
    proof = prover.run()
    assert proof is not None and (proof.board(), prover.status) == (TWOS, "proven")
    with pytest.raises(GameOverError):
        Prover(Board("a1 a2 b1 b2 c1 c2 d1 d2 e1"))
