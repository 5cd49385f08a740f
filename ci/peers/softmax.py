"""Softmax of each row by PyTorch, eager and compiled, and by cuDNN."""

import ctypes
import functools
from collections.abc import Callable

import torch

import torch_peer

# From cuDNN's headers. Its "fast" algorithm does not subtract the largest score.
NCHW, ACCURATE, EACH_INSTANCE = 0, 1, 0
DATA_TYPES = {torch.float32: 0, torch.float16: 2, torch.bfloat16: 9}


@functools.cache
def library() -> ctypes.CDLL:
    """The cuDNN that PyTorch has loaded."""
    major = (torch.backends.cudnn.version() or 0) // 10_000
    return ctypes.CDLL(f"libcudnn.so.{major}")


def call(name: str, *arguments: object) -> None:
    if status := library()[name](*arguments):
        raise RuntimeError(f"{name} failed with status {status}")


def create(name: str) -> ctypes.c_void_p:
    created = ctypes.c_void_p()
    call(name, ctypes.byref(created))
    return created


@functools.cache
def handle() -> ctypes.c_void_p:
    """A new handle uses the default stream, as PyTorch does."""
    return create("cudnnCreate")


def by_cudnn(x: torch.Tensor) -> Callable[[], torch.Tensor]:
    y = torch.empty_like(x)
    shape = create("cudnnCreateTensorDescriptor")
    call("cudnnSetTensor4dDescriptor", shape, NCHW, DATA_TYPES[x.dtype], *x.shape, 1, 1)

    def operand(factor: float, tensor: torch.Tensor) -> tuple[object, ...]:
        address = ctypes.c_void_p(tensor.data_ptr())
        return ctypes.byref(ctypes.c_float(factor)), shape, address

    def work() -> torch.Tensor:
        operands = *operand(1, x), *operand(0, y)
        call("cudnnSoftmaxForward", handle(), ACCURATE, EACH_INSTANCE, *operands)
        return y

    torch.testing.assert_close(work()[-1], x[-1].softmax(-1))
    return work


def softmax(rows: int, columns: int, type: str) -> torch_peer.Ways:
    x = torch.empty(rows, columns, dtype=torch_peer.TYPES[type], device="cuda")
    x.uniform_(-8, 8)
    compiled = torch.compile(lambda x: x.softmax(-1), dynamic=False, fullgraph=True)
    return {
        "PyTorch": lambda: x.softmax(-1),
        "torch.compile": lambda: compiled(x),
        "cuDNN": by_cudnn(x),
    }


if __name__ == "__main__":
    torch_peer.serve(softmax)
