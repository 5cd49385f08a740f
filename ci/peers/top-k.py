"""PyTorch's selection, eager and compiled."""

import torch

import torch_peer
from torch_peer import TYPES, Ways


def largest(rows: int, columns: int, k: int, type: str) -> Ways:
    """The k largest of each row, in order, with their positions."""
    # A sum of four even draws, as in the listing. Ties and digits affect the time.
    x = torch.zeros(rows, columns, device="cuda")
    for _ in range(4):
        x += torch.empty_like(x).uniform_(-3, 3)
    x = x.to(TYPES[type])

    def select(x: torch.Tensor) -> object:
        return torch.topk(x, k)

    compiled = torch.compile(select, dynamic=False)
    return {"PyTorch": lambda: select(x), "torch.compile": lambda: compiled(x)}


if __name__ == "__main__":
    torch_peer.serve(largest)
