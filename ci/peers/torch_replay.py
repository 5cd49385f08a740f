"""Replaying PyTorch's work as a CUDA graph, which takes Python out of its time."""

from collections.abc import Callable

import torch


class Replay:
    """Work captured as a graph. It keeps alive the tensors that the work uses."""

    def __init__(self, work: Callable[[], object]) -> None:
        self.work, self.graph = work, torch.cuda.CUDAGraph()
        work()  # Compiling, tuning and a library's first call cannot be captured.
        with torch.cuda.graph(self.graph):
            work()

    def __call__(self) -> None:
        self.graph.replay()
