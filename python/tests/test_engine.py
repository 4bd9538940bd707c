import _thread
import multiprocessing
import pickle
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from guzhi import Board, Engine, GameOverError, Prover, Record, Score

THREE = Board("h8 a1 i8 a8 j8 a15", rule="standard")
WON = Board("a1 a2 b1 b2 c1 c2 d1 d2 e1")
QUIET = Board("c3 d5 f4", rule="standard")
MIXED = [QUIET, Board("h8", rule="renju"), WON, Board("d10 f11", size=(20, 15)), THREE, Board(rule="caro", size=9)]
FOREVER = 10**15


def test_a_search_finds_the_win_and_leaves_the_board() -> None:
    line = Engine().play(THREE, nodes=np.int32(2000))
    assert (str(line), line.score, len(THREE.move_stack)) == (line.pv[0], Score(29997, 1.0, 3), 6)
    assert line.move in ("g8", "k8") and pickle.loads(pickle.dumps(line)) == line


def test_lines_are_distinct_sorted_and_never_excluded() -> None:
    engine = Engine()
    lines = engine.analyse(QUIET, lines=4, depth=3)
    assert len({line.move for line in lines}) == 4 and {line.depth for line in lines} == {3}
    assert [line.score for line in lines] == sorted((line.score for line in lines), reverse=True)
    assert engine.analyse(THREE, exclude=["g8"], nodes=2000)[0].move == "k8"
    assert engine.analyse(QUIET, exclude=QUIET.legal_moves[1:], nodes=100)[0].move == "a1"
    assert len(engine.analyse(Board(size=5), lines=FOREVER, depth=1)) == 25


def test_the_solver_tells_a_win_a_loss_and_none() -> None:
    engine, four = Engine(), Board([*THREE.move_stack, "k8"], rule="standard")
    win, loss = engine.solve(THREE, kind="vcf", nodes=5000), engine.solve(four, nodes=5000)
    assert (win.result, win.kind, win.plies, loss.result, loss.plies) == ("win", "vcf", 3, "loss", 2)
    assert Board(THREE.move_stack + win.pv, rule="standard").is_game_over()
    none = engine.solve(QUIET, kind="vcf", nodes=5000)
    assert (none.result, none.kind, none.pv) == ("none", "vcf", [])


def test_the_policy_blocks_a_four() -> None:
    assert next(iter(Engine().policy(Board("h8 g8 i8 a1 j8 a8 k8")).items())) == ("l8", 1)


def test_levels_and_seeds_take_effect() -> None:
    engine, moves = Engine(level=1), set()
    for seed in range(-5, 5):
        engine.seed = seed
        moves.add(engine.play(QUIET, nodes=1000).move)
    assert len(moves) > 1
    engine.level = 5
    weak = engine.play(QUIET, nodes=5000).nodes
    engine.level = 10
    assert weak < engine.play(QUIET, nodes=5000).nodes


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: Engine(level=11), ValueError, "from 1 to 10, not 11"),
        (lambda: Engine(threads=0), ValueError, "threads must be from 1 to 256"),
        (lambda: Engine(table_mb=-1), ValueError, "table_mb must be at least 1"),
        (lambda: Engine(weights=Path("none.bin")), FileNotFoundError, "none.bin"),
        (lambda: Engine(weights=__file__), ValueError, "test_engine.py: "),
        (lambda: Engine().play(QUIET, nodes=-5), ValueError, "nodes must be at least 1, not -5"),
        (lambda: Engine().play(QUIET, time=float("nan")), ValueError, "time must be"),
        (lambda: Engine().play(QUIET, time=-1), ValueError, "time must be"),
        (lambda: Engine().play(WON), GameOverError, "over"),
        (lambda: Engine().policy(WON), GameOverError, "over"),
        (lambda: Engine().solve(WON), GameOverError, "over"),
        (lambda: Engine().solve(QUIET, kind="vcx"), ValueError, "vcx"),  # type: ignore[arg-type]
        (lambda: Engine().analyse(QUIET, lines=0), ValueError, "lines must be"),
        (lambda: Engine().analyse(QUIET, exclude=QUIET.legal_moves), ValueError, "every legal move is excluded"),
        (lambda: Engine().searches([], depth=0), ValueError, "depth must be"),
        (lambda: Engine().values([QUIET, "h8"]), TypeError, "Board"),  # type: ignore[list-item]
        (lambda: Engine().policies(MIXED), ValueError, "board 0 is 15x15 and board 3 is 20x15"),
    ],
)
def test_a_bad_argument_names_its_cause(call: Callable[[], object], error: type[Exception], cause: str) -> None:
    with pytest.raises(error, match=cause):
        call()


def test_weights_come_from_a_file_and_travel_in_a_pickle() -> None:
    engine = Engine(level=7, seed=3, weights=Path(__file__).parents[2] / "src/nnue/weights.bin")
    twin = pickle.loads(pickle.dumps(engine))
    assert (twin.level, twin.seed, twin.values([QUIET])[0]) == (7, 3, Engine().value(QUIET))
    assert len(pickle.dumps(engine)) > 1000 * len(pickle.dumps(Engine()))


def test_a_batch_of_values_or_policies_equals_single_calls() -> None:
    engine = Engine()
    assert engine.values(iter(MIXED * 200), threads=3).tolist() == [engine.value(board) for board in MIXED] * 200
    assert engine.values([WON, THREE]).tolist() == [0, 1]
    board = MIXED[3]
    expected = np.zeros((15, 20), np.float32)
    for move, probability in engine.policy(board).items():
        expected[move.y, move.x] = probability
    assert (engine.policies([board] * 120, threads=2) == expected).all()
    assert sum(engine.policy(board).values()) == pytest.approx(1, abs=1e-12)
    assert not engine.policies([WON]).any()


@pytest.mark.parametrize(("threads", "repeats"), [(1, 1), (3, 5)])
def test_a_batch_of_searches_equals_fresh_searches(threads: int, repeats: int) -> None:
    engine, expected = Engine(), []
    found = engine.searches(MIXED * repeats, nodes=1500, threads=threads)
    for board in MIXED:
        engine.forget()
        if board.is_game_over():
            expected.append((-1, 0.0, -30000, 0, 0))
        else:
            (line,) = engine.analyse(board, nodes=1500)
            expected.append(
                (board.move_index(line.move), line.score.win_rate, line.score.value, line.depth, line.nodes)
            )
    columns = found.moves, found.values, found.scores, found.depths, found.nodes
    assert list(zip(*columns, strict=True)) == expected * repeats


def test_an_empty_batch_gives_empty_arrays() -> None:
    engine = Engine()
    assert (engine.values([]).shape, engine.policies([]).shape) == ((0,), (0, 0, 0))
    assert engine.searches([]).moves.shape == (0,)


@pytest.mark.parametrize(
    "work",
    [
        lambda engine: engine.play(QUIET, nodes=FOREVER),
        lambda engine: engine.searches([QUIET] * 1000, nodes=FOREVER, threads=2),
        lambda engine: engine.review(Record(QUIET), nodes=FOREVER),
        lambda _: Prover(QUIET).run(),
    ],
)
def test_ctrl_c_ends_endless_work_and_leaves_the_engine_usable(work: Callable[[Engine], object]) -> None:
    # The result is the same whenever the signal comes. Work that kept the GIL, or ran on, would hang this test.
    engine = Engine(threads=2)
    # A shell's background job starts with the signal ignored, and Python then sets no handler.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, _thread.interrupt_main).start()
        work(engine)
    assert engine.play(THREE, nodes=1000).score.mate == 3


def test_threads_share_an_engine_and_a_board() -> None:
    engine = Engine()
    with ThreadPoolExecutor(4) as pool:
        lines = list(pool.map(lambda nodes: engine.play(QUIET, nodes=nodes), [500, 25_000, 500, 500] * 3))
    assert len(lines) == 12 and all(line.move in QUIET.legal_moves for line in lines)


def test_a_worker_process_searches_as_its_parent_does() -> None:
    engine = Engine(seed=5)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        line = pool.submit(partial(Engine.play, nodes=2000), engine, QUIET).result()
    assert line == engine.play(QUIET, nodes=2000)
