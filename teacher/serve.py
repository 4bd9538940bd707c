"""Answers the boards of `guzhi-train label` with each one's value and the probability of each of its cells."""

import argparse
import sys
from pathlib import Path

import torch

from batches import DEVICE, read_batches
from network import Teacher


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", type=Path, help="read again whenever training replaces it")
    path = parser.parse_args().weights
    teacher, written = Teacher.load(path).to(DEVICE), path.stat().st_mtime
    if DEVICE.type == "cuda":
        teacher.compile_parts()
    for batch in read_batches():
        if written != (written := path.stat().st_mtime):
            teacher.load_state_dict(Teacher.load(path).state_dict())
        log_probabilities, log_odds = teacher(batch.cells)
        answers = torch.cat([log_odds[:, :1].sigmoid(), log_probabilities[:, 0].exp()], dim=1)
        answers = answers.to("cpu", non_blocking=True)
        if DEVICE.type == "cuda":
            # The usual wait spins, and the cores are needed for the games.
            copied = torch.cuda.Event(blocking=True)
            copied.record()
            copied.synchronize()
        sys.stdout.buffer.write(answers.numpy().data)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
