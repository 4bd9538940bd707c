"""Trains a teacher for a fixed time on the boards that `guzhi-train feed` pipes in."""

import argparse
import copy
import sys
import time
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from batches import DEVICE, read_batches, read_tensor
from network import MOVE_HEADS, Teacher

LOSS_NAMES = ("policy", "reply", "third", "fourth", "fifth", "value", "score", "result")
LOSS_WEIGHTS = (1.0, 0.25, 0.15, 0.1, 0.1, 3.0, 3.0, 0.3)
ADAM_RATE = 0.2
"""As a share of Muon's."""
WARM_UP_STEPS = 200
AVERAGED_STEPS = 200
"""What is saved is a moving average, which is much better than the weights while the rate is high."""
SECONDS_PER_REPORT = 20


class Muon:
    """Momentum whose singular values are all made about 1, by Jordan and others (2024)."""

    def __init__(self, matrices: Tensor) -> None:
        self.matrices = matrices
        self.momentum = torch.zeros_like(matrices)

    @torch.no_grad()
    def step(self, rate: float) -> None:
        assert self.matrices.grad is not None
        self.momentum.lerp_(self.matrices.grad, 0.05)
        step = self.matrices.grad.lerp(self.momentum, 0.95)
        step = step / (step.norm(dim=(-2, -1), keepdim=True) + 1e-12)
        step = step.bfloat16() if step.is_cuda else step
        for _ in range(5):
            gram = step @ step.mT
            step = 3.4445 * step + (-4.775 * gram + 2.0315 * gram @ gram) @ step
        self.matrices.mul_(1 - 0.03 * rate).sub_(step, alpha=rate)


def losses(teacher: Teacher, cells: Tensor) -> Tensor:
    """Reads the batch's targets, and returns the mean cross-entropies, in the order of `LOSS_NAMES`."""
    count, height, width, _ = cells.shape
    probabilities, plies = read_tensor((count, 1, height * width, 2), torch.uint8).unbind(-1)
    values = read_tensor((count, 3), torch.float32)
    moves = torch.cat([probabilities / 255, plies == torch.arange(1, MOVE_HEADS, device=DEVICE)[:, None]], dim=1)
    log_probabilities, log_odds = teacher(cells)
    is_known = values >= 0
    value_losses = functional.binary_cross_entropy_with_logits(log_odds, values, reduction="none") * is_known
    sums = torch.cat([-(moves * log_probabilities).sum((0, 2)), value_losses.sum(0)])
    return sums / torch.cat([moves.sum((0, 2)), is_known.sum(0)]).clamp(min=1)


def train(teacher: Teacher, out: Path, seconds: float, rate: float) -> None:
    average = copy.deepcopy(teacher).requires_grad_(False)
    if DEVICE.type == "cuda":
        teacher.compile_parts()
    muons = [Muon(teacher.kernels), Muon(teacher.stem)]
    others = [tensor for name, tensor in teacher.named_parameters() if name not in ("kernels", "stem")]
    adam = torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.03, fused=True)
    weights = torch.tensor(LOSS_WEIGHTS, device=DEVICE)
    recent: dict[str, list[Tensor]] = {"learned": [], "held out": []}
    start = reported = time.monotonic()
    steps = 0
    for batch in read_batches():
        now = time.monotonic()
        if now - start >= seconds:
            break
        loss = losses(teacher, batch.cells)
        recent["held out" if batch.is_held_out else "learned"].append(loss.detach())
        if not batch.is_held_out:
            steps += 1
            rate_now = rate * min(steps / WARM_UP_STEPS, 1 - (now - start) / seconds)
            teacher.zero_grad()
            (loss @ weights).backward()
            adam.param_groups[0]["lr"] = ADAM_RATE * rate_now
            adam.step()
            for muon in muons:
                muon.step(rate_now)
            for mean, tensor in zip(average.parameters(), teacher.parameters(), strict=True):
                mean.lerp_(tensor.detach(), 1 / min(steps, AVERAGED_STEPS))
        if now - reported >= SECONDS_PER_REPORT:
            reported = now
            report(f"{now - start:.0f} s, {steps * len(batch.cells)} boards", recent)
            average.save(out)
    if steps == 0:
        sys.exit("no boards came to learn from")
    report(f"{steps} steps", recent)
    average.save(out)


def report(title: str, recent: dict[str, list[Tensor]]) -> None:
    for kind, batches in recent.items():
        if batches:
            means = torch.stack(batches).mean(0)
            if not means.isfinite().all():
                sys.exit("the fit has diverged; try a lower --rate")
            text = ", ".join(f"{name} {mean:.4f}" for name, mean in zip(LOSS_NAMES, means.tolist(), strict=True))
            print(f"{title}, {kind}: {text}", flush=True)
            batches.clear()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", type=Path, help="the file to write, or to go on from if it exists")
    parser.add_argument("--minutes", type=float, required=True)
    parser.add_argument("--rate", type=float, default=0.01, help="the highest learning rate; it falls to zero")
    parser.add_argument("--blocks", type=int, default=10, help="of a new teacher")
    parser.add_argument("--channels", type=int, default=128, help="of a new teacher")
    args = parser.parse_args()
    teacher = Teacher.load(args.weights) if args.weights.exists() else Teacher(args.blocks, args.channels)
    train(teacher.to(DEVICE), args.weights, 60 * args.minutes, args.rate)


if __name__ == "__main__":
    main()
