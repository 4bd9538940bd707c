"""Batches of boards as `guzhi-train` sends them. `training/src/teacher/` is the other end."""

import struct
import sys
from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
HEADER = struct.Struct("<4I")
CELL_BYTES = 8


@dataclass
class Batch:
    cells: Tensor
    """Boards x rows x columns x `CELL_BYTES`."""
    is_held_out: bool


def read_batches() -> Iterator[Batch]:
    """Those on stdin. A batch's targets, if it has any, must be read before the next."""
    while header := sys.stdin.buffer.read(HEADER.size):
        width, height, count, is_held_out = HEADER.unpack(header)
        yield Batch(read_tensor((count, height, width, CELL_BYTES), torch.uint8), bool(is_held_out))


def read_tensor(shape: tuple[int, ...], dtype: torch.dtype) -> Tensor:
    # From pinned memory, the copy need not wait for the GPU to finish the last step.
    tensor = torch.empty(shape, dtype=dtype, pin_memory=DEVICE.type == "cuda")
    if sys.stdin.buffer.readinto(tensor.numpy().data) < tensor.nbytes:  # type: ignore[union-attr]
        sys.exit("the boards end in the middle of a batch")
    return tensor.to(DEVICE, non_blocking=True)
