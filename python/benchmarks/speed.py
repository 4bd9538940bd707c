"""Times the package against the native programs, and against the package `renju` if that is installed.

It runs on Unix, with a release wheel installed and release builds of `guzhi` and `pbrain-guzhi` on the path.
Each figure is the median of several rounds in which the two take turns, in CPU time unless it says otherwise.
"""

import importlib.util
import random
import resource
import statistics
import subprocess
import time
from collections.abc import Callable
from functools import partial

import guzhi

ROUNDS = 5
RULE = "standard"

Job = Callable[[], int]
"""It returns how many things it did."""


def clocks() -> tuple[float, float]:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime, time.perf_counter()


def cost(job: Job, start_up: Job) -> tuple[float, float]:
    """The CPU and wall microseconds for each thing that `job` does beyond `start_up`."""
    first, count, second, least, third = clocks(), job(), clocks(), start_up(), clocks()
    cpu, wall = (1e6 * (b - a - (c - b)) / (count - least) for a, b, c in zip(first, second, third, strict=True))
    return cpu, wall


def compare(name: str, ours: Job, theirs: Job, their_start_up: Job = int) -> None:
    ours()
    rounds = [(*cost(ours, int), *cost(theirs, their_start_up)) for _ in range(ROUNDS)]
    figures = [(cpu, other, other / cpu, other_wall / wall) for cpu, wall, other, other_wall in rounds]
    cpu, other, ratio, wall_ratio = (statistics.median(column) for column in zip(*figures, strict=True))
    print(f"{name:<46} {cpu:>10.2f} {other:>10.2f} {ratio:>7.2f} {wall_ratio:>7.2f}", flush=True)


def positions(count: int) -> list[guzhi.Board]:
    """Three stones near each other and off the centre, which are seldom decided soon."""
    chance, cells = random.Random(1), [(x, y) for x in range(1, 6) for y in range(1, 7)]
    return [guzhi.Board(chance.sample(cells, 3), rule=RULE) for _ in range(count)]


def play(engine: guzhi.Engine, boards: list[guzhi.Board], nodes: int) -> int:
    engine.forget()
    return len([engine.play(board, nodes=nodes) for board in boards])


def batch(method: Callable[[list[guzhi.Board]], object], boards: list[guzhi.Board]) -> int:
    method(boards)
    return len(boards)


def ask_brain(boards: list[guzhi.Board], nodes: int) -> Job:
    lines = ["START 15", "INFO rule 1", f"INFO max_node {nodes}"]
    for board in boards:
        lines += ["BOARD", *(f"{move.x},{move.y},{2 - ply % 2}" for ply, move in enumerate(board.move_stack)), "DONE"]
    return partial(pipe, ["pbrain-guzhi"], lines, len(boards) + 1, lambda reply: not reply.startswith("MESSAGE"))


def ask_analyse(boards: list[guzhi.Board], nodes: int, *flags: str) -> Job:
    command = ["guzhi", "analyse", "-", "--all", "--json", "--rule", RULE, "--lines", "1", "--nodes", str(nodes)]
    return partial(pipe, [*command, *flags], ["".join(board.move_stack) for board in boards], len(boards), bool)


def pipe(command: list[str], lines: list[str], replies: int, is_reply: Callable[[str], bool]) -> int:
    """Sends all lines at once, and parses none of the replies."""
    output = subprocess.run(command, input="\n".join(lines) + "\n", capture_output=True, check=True, text=True).stdout
    if sum(map(is_reply, output.splitlines())) != replies:
        raise RuntimeError(f"{command[0]} did not answer every position")
    return replies


def own_playouts(rule: str, size: int) -> int:
    chance, moves = random.Random(1), 0
    for _ in range(500):
        board = guzhi.Board(rule=rule, size=size)
        while not board.is_game_over():
            board.push(chance.choice(board.legal_moves))
            moves += 1
    return moves


def renju_playouts(rule: str, size: int) -> int:
    """It lists no legal moves, so it gets the lesser job of drawing an empty cell, which may be a foul."""
    from renju import BoardStatus, RenjuBoard

    chance, moves, cells = random.Random(1), 0, [(x, y) for x in range(size) for y in range(size)]
    for _ in range(30):
        board, empty = RenjuBoard(board_size=size, rule=rule), cells.copy()
        while board.status == BoardStatus.ONGOING:
            board.play_move(*empty.pop(chance.randrange(len(empty))))
            moves += 1
    return moves


def main() -> None:
    engine = guzhi.Engine()
    print(f"{'microseconds for each':<46} {'ours':>10} {'theirs':>10} {'ratio':>7} {'by wall':>7}")
    for nodes, count in (100, 2000), (1000, 300), (30_000, 15), (1_000_000, 1):
        boards = positions(count)
        ours = partial(play, engine, boards, nodes)
        compare(f"search of {nodes} nodes", ours, ask_brain(boards, nodes), lambda: ask_brain(positions(1), 1)() - 1)

    for count in 10, 2000:
        boards = positions(count)
        compare(f"value, in a batch of {count}", partial(batch, engine.values, boards), ask_analyse(boards, 1))
        theirs = ask_analyse(boards, 1, "--policy")
        compare(f"policy, in a batch of {count}", partial(batch, engine.policies, boards), theirs)
    for nodes, count in (1000, 10), (1000, 200), (100_000, 4):
        boards = positions(count)
        ours = partial(batch, partial(engine.searches, nodes=nodes), boards)
        compare(f"search of {nodes} nodes, in a batch of {count}", ours, ask_analyse(boards, nodes))

    if importlib.util.find_spec("renju"):
        for rule in "freestyle", "renju":
            for size in 9, 15, 20:
                name = f"move of a playout, {rule} {size}x{size}"
                compare(name, partial(own_playouts, rule, size), partial(renju_playouts, rule, size))


if __name__ == "__main__":
    main()
