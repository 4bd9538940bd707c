"""The teacher: a residual convolutional network for every rule and size of board.

Activations are boards x rows x columns x channels, which is the order that tensor cores want.
"""

import sys
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

from batches import DEVICE

FORMAT = {"format": "guzhi-teacher 1"}
PLANES = 96
MOVE_HEADS = 5
"""The best move, and the four that were played after the next. Those only help it to learn."""
VALUE_HEADS = 3
"""The value, and as helpers the search's score and the game's result."""
IMPOSSIBLE = -1e4


class Teacher(nn.Module):
    def __init__(self, blocks: int, channels: int) -> None:
        super().__init__()
        self.stem = nn.Parameter(torch.randn(channels, 9 * PLANES) / PLANES**0.5)
        # All blocks' kernels are one tensor, so that the optimiser steps them together.
        kernels = torch.randn(blocks, 2, channels, 9 * channels) * (2 / (9 * channels)) ** 0.5
        kernels[:, 1] /= blocks
        self.kernels = nn.Parameter(kernels)
        self.biases = nn.Parameter(torch.zeros(blocks, 2, channels))
        self.pool_weights = nn.Parameter(torch.zeros(blocks, channels, 2 * channels))
        self.head = nn.Linear(channels, channels, bias=False)
        self.moves = nn.Linear(channels, 8, bias=False)
        self.values = nn.Sequential(nn.Linear(2 * channels, 256), nn.ReLU(), nn.Linear(256, VALUE_HEADS))

    def forward(self, cells: Tensor) -> tuple[Tensor, Tensor]:
        """Log-probabilities as boards x `MOVE_HEADS` x cells, and log-odds as boards x `VALUE_HEADS`."""
        with torch.autocast(DEVICE.type, torch.bfloat16, enabled=DEVICE.type == "cuda"):
            features = self.read(cells)
            for kernels, biases, pool_weights in zip(self.kernels, self.biases, self.pool_weights, strict=True):
                features = self.block(features, kernels, biases, pool_weights)
            return self.heads(features, cells)

    def read(self, cells: Tensor) -> Tensor:
        """A flag is a plane, and so is each step on the scale of a grade."""
        steps = torch.arange(8, dtype=torch.uint8, device=cells.device)
        flags = (cells[..., :4, None] >> steps) & 1 == 1
        grades = torch.cat([cells[..., 4:] & 15, cells[..., 4:] >> 4], dim=-1)[..., None] > steps
        planes = torch.cat([flags, grades], dim=-2).flatten(-2)
        return convolve(planes.float(), self.stem)

    @staticmethod
    def block(features: Tensor, kernels: Tensor, biases: Tensor, pool_weights: Tensor) -> Tensor:
        inner = convolve(functional.relu(normalise(features) + biases[0]), kernels[0])
        # A threat anywhere changes what every cell is worth.
        bias = functional.linear(pool(inner), pool_weights, biases[1])
        return features + convolve(functional.relu(inner + bias[:, None, None]), kernels[1])

    def heads(self, features: Tensor, cells: Tensor) -> tuple[Tensor, Tensor]:
        hidden = functional.relu(self.head(normalise(features)))
        logits = self.moves(hidden).flatten(1, 2).transpose(1, 2)[:, :MOVE_HEADS].float()
        is_move = cells[..., 0].flatten(1) & 1 == 1
        best = logits[:, 0].masked_fill(~is_move, IMPOSSIBLE)
        return torch.cat([best[:, None], logits[:, 1:]], dim=1).log_softmax(-1), self.values(pool(hidden)).float()

    def compile_parts(self) -> None:
        """One block serves for all, so this takes seconds where the whole network would take minutes."""
        torch.backends.cudnn.benchmark = True
        for part in ("read", "block", "heads"):
            setattr(self, part, torch.compile(getattr(self, part), dynamic=False))

    def save(self, path: Path) -> None:
        partial = path.with_name(path.name + ".partial")
        save_file({name: tensor.half() for name, tensor in self.state_dict().items()}, partial, FORMAT)
        partial.replace(path)

    @classmethod
    def load(cls, path: Path) -> "Teacher":
        try:
            with safe_open(path, "pt") as file:
                is_teacher = file.metadata() == FORMAT
        except (OSError, SafetensorError) as error:
            sys.exit(f"{path}: it cannot be read as the weights of a teacher: {error}")
        if not is_teacher:
            sys.exit(f"{path}: it is not `{FORMAT['format']}`")
        tensors = load_file(path)
        blocks, _, channels = tensors["biases"].shape
        teacher = cls(blocks, channels)
        teacher.load_state_dict(tensors)
        return teacher


def convolve(features: Tensor, kernel: Tensor) -> Tensor:
    weights = kernel.unflatten(1, (3, 3, -1)).permute(0, 3, 1, 2)
    return functional.conv2d(features.permute(0, 3, 1, 2), weights, padding=1).permute(0, 2, 3, 1)


def normalise(features: Tensor) -> Tensor:
    """Each cell by itself. Statistics of a batch would differ between sizes of board."""
    return features * features.float().square().mean(-1, keepdim=True).add(1e-4).rsqrt()


def pool(features: Tensor) -> Tensor:
    cells = features.flatten(1, 2)
    return torch.cat([cells.mean(1), cells.amax(1) / 4], dim=-1)
