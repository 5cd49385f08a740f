"""RMS norm and layer norm by PyTorch, eager and compiled, and by cuDNN."""

import sys
from collections.abc import Callable
from typing import NamedTuple

import torch
from torch.nn import functional

import torch_peer

EPSILON = 1e-5


class Inputs(NamedTuple):
    x: torch.Tensor
    residual: torch.Tensor | None
    scale: torch.Tensor
    shift: torch.Tensor | None  # Layer norm has one, and RMS norm has not.


def by_torch(inputs: Inputs) -> tuple[torch.Tensor, ...]:
    """The norm, and then the sum if there is a residual."""
    x, residual, scale, shift = inputs
    if residual is not None:
        x = x + residual
    if shift is None:
        y = functional.rms_norm(x, scale.shape, scale, EPSILON)
    else:
        y = functional.layer_norm(x, scale.shape, scale, shift, EPSILON)
    return (y,) if residual is None else (y, x)


def by_cudnn(inputs: Inputs) -> Callable[[], object] | None:
    """The same as one graph, with the plan that cuDNN's heuristics choose."""
    try:
        import cudnn
    except ImportError:
        print("cuDNN is left out: install nvidia-cudnn-frontend.", file=sys.stderr)
        return None

    x, residual, scale, shift = inputs
    single = cudnn.data_type.FLOAT
    graph = cudnn.pygraph(intermediate_data_type=single, compute_data_type=single)
    buffers = {}

    def given(tensor: torch.Tensor) -> object:
        four_sides = tensor.view(-1, tensor.shape[-1], 1, 1)
        node = graph.tensor_like(four_sides)
        buffers[node] = four_sides
        return node

    def wanted(node: cudnn.tensor) -> torch.Tensor:
        node.set_output(True).set_data_type(x.dtype)
        buffers[node] = torch.empty_like(x)
        return buffers[node]

    values = given(x)
    if residual is not None:
        values = graph.add(values, given(residual))
        wanted(values)
    node, *_ = (graph.rmsnorm if shift is None else graph.layernorm)(
        norm_forward_phase=cudnn.norm_forward_phase.INFERENCE,
        input=values,
        scale=given(scale),
        bias=None if shift is None else given(shift),
        epsilon=given(torch.tensor([EPSILON])),
    )
    y = wanted(node)
    try:
        graph.build([cudnn.heur_mode.A, cudnn.heur_mode.FALLBACK])
    except cudnn.cudnnGraphNotSupportedError as refusal:
        print(f"cuDNN has no plan for this norm: {refusal}", file=sys.stderr)
        return None
    scratch = torch.empty(graph.get_workspace_size(), dtype=torch.uint8, device="cuda")

    graph.execute(buffers, scratch)
    torch.testing.assert_close(y[-1], by_torch(inputs)[0][-1], atol=0.02, rtol=0.02)
    return lambda: graph.execute(buffers, scratch)


def norm(
    rows: int, columns: int, type: str, is_layer: bool, has_residual: bool
) -> torch_peer.Ways:
    def random(*shape: int) -> torch.Tensor:
        empty = torch.empty(shape, dtype=torch_peer.TYPES[type], device="cuda")
        return empty.uniform_(-2, 2)

    inputs = Inputs(
        x=random(rows, columns),
        residual=random(rows, columns) if has_residual else None,
        scale=random(columns),
        shift=random(columns) if is_layer else None,
    )
    compiled = torch.compile(by_torch, dynamic=False, fullgraph=True)
    ways: torch_peer.Ways = {
        "PyTorch": lambda: by_torch(inputs),
        "torch.compile": lambda: compiled(inputs),
    }
    if work := by_cudnn(inputs):
        ways["cuDNN"] = work
    return ways


if __name__ == "__main__":
    torch_peer.serve(norm)
