"""PyTorch's products of a matrix of weights with a few bf16 vectors."""

from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor

import torch_peer
from torch_peer import Ways
from torch_replay import Replay

# How many tiles of 16 columns PyTorch's layout keeps together. It is the most allowed.
INNER_TILES = 8


def random(*shape: int) -> Tensor:
    return torch.randn(shape, dtype=torch.bfloat16, device="cuda")


def in_turn(products: list[Callable[[], Tensor]]) -> Ways:
    """One graph that runs them all, as the listing times its own."""
    return {"PyTorch": Replay(lambda: [product() for product in products])}


def bf16(rows: int, columns: int, batch: int, copies: int) -> Ways:
    x = random(batch, columns)

    def product() -> Callable[[], Tensor]:
        weights = random(rows, columns)
        return lambda: F.linear(x, weights)

    return in_turn([product() for _ in range(copies)])


def int4(rows: int, columns: int, batch: int, copies: int, group: int) -> Ways:
    """A group has a bf16 scale and a bf16 offset, so its bytes are as many as ours."""
    x = random(batch, columns)

    def product() -> Callable[[], Tensor]:
        pairs = torch.randint(
            256, (rows, columns // 2), dtype=torch.uint8, device="cuda"
        )
        codes = torch._convert_weight_to_int4pack(pairs, INNER_TILES)
        groups = random(columns // group, rows, 2)
        return lambda: torch._weight_int4pack_mm(x, codes, group, groups)

    return in_turn([product() for _ in range(copies)])


if __name__ == "__main__":
    torch_peer.serve(bf16, int4)
