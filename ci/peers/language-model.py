"""One decoding step of a Llama-style model in PyTorch, replayed as a CUDA graph.

Everything is bf16, the cache included. Like the listing's, a step takes its token and
its position from the device, and leaves the next ones there.
"""

from collections.abc import Callable
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

import torch_peer
from torch_peer import Ways
from torch_replay import Replay

EPSILON, THETA = 1e-5, 500_000.0
# The compiler can write and tune its own kernels for a product with one vector. From
# this width that is too slow for a benchmark to wait for, and it calls cuBLAS.
UNTUNED_WIDTH = 2048


class Layer(NamedTuple):
    attention_norm: Tensor
    query_key_value: Tensor
    attention_out: Tensor
    feed_norm: Tensor
    gate_up: Tensor
    down: Tensor
    keys: Tensor  # Both are [1, heads of keys, capacity, length of a head].
    values: Tensor


class Place(NamedTuple):
    """What every layer needs to know of the token's position."""

    position: Tensor
    cosines: Tensor
    sines: Tensor  # The first half is negated.
    mask: Tensor


def random(*shape: int) -> Tensor:
    """Values that keep a product about as large as its input."""
    values = torch.empty(shape, dtype=torch.bfloat16, device="cuda")
    return values.normal_(std=shape[-1] ** -0.5)


def norm(x: Tensor, gains: Tensor) -> Tensor:
    return F.rms_norm(x, gains.shape, gains, EPSILON)


def through_layer(x: Tensor, layer: Layer, place: Place) -> Tensor:
    _, kv_heads, _, head_dim = layer.keys.shape
    heads = F.linear(norm(x, layer.attention_norm), layer.query_key_value)
    heads = heads.view(1, -1, 1, head_dim)
    turned, value = heads[:, :-kv_heads], heads[:, -kv_heads:]
    partners = turned.roll(head_dim // 2, -1)
    turned = torch.addcmul(turned * place.cosines, partners, place.sines)
    layer.keys.index_copy_(2, place.position, turned[:, -kv_heads:])
    layer.values.index_copy_(2, place.position, value)
    # Queries that share their keys are rows of one head, so the cache is not repeated.
    queries = turned[:, :-kv_heads].view(1, kv_heads, -1, head_dim)
    attended = F.scaled_dot_product_attention(
        queries, layer.keys, layer.values, place.mask
    )
    x = x + F.linear(attended.reshape(1, -1), layer.attention_out)
    gate, up = F.linear(norm(x, layer.feed_norm), layer.gate_up).chunk(2, -1)
    return x + F.linear(F.silu(gate) * up, layer.down)


def decode(
    vocabulary: int,
    width: int,
    inner: int,
    layers: int,
    heads: int,
    kv_heads: int,
    head_dim: int,
    tied: bool,
    prompt: int,
    capacity: int,
) -> Ways:
    embedding, final_norm = random(vocabulary, width), 1 + random(width)
    output = embedding if tied else random(vocabulary, width)
    stack = [
        Layer(
            attention_norm=1 + random(width),
            query_key_value=random((heads + 2 * kv_heads) * head_dim, width),
            attention_out=random(width, heads * head_dim),
            feed_norm=1 + random(width),
            gate_up=random(2 * inner, width),
            down=random(width, inner),
            keys=random(1, kv_heads, capacity, head_dim),
            values=random(1, kv_heads, capacity, head_dim),
        )
        for _ in range(layers)
    ]
    frequencies = THETA ** -(torch.arange(0, head_dim, 2, device="cuda") / head_dim)
    angles = torch.outer(torch.arange(capacity, device="cuda"), frequencies)
    cosines = torch.cat([angles.cos(), angles.cos()], -1).bfloat16()
    sines = torch.cat([-angles.sin(), angles.sin()], -1).bfloat16()
    masks = embedding.new_full((capacity, capacity), -torch.inf).triu(1)

    def replay(through: Callable[[Tensor, Layer, Place], Tensor]) -> Replay:
        token = torch.zeros(1, dtype=torch.int64, device="cuda")
        position = torch.full_like(token, prompt)

        def step() -> None:
            x = F.embedding(token, embedding)
            place = Place(position, cosines[position], sines[position], masks[position])
            for layer in stack:
                x = through(x, layer, place)
            torch.argmax(F.linear(norm(x, final_norm), output), -1, out=token)
            position.add_(1)

        return Replay(step)

    options = {"coordinate_descent_tuning": width < UNTUNED_WIDTH}
    compiled = torch.compile(
        through_layer, fullgraph=True, dynamic=False, options=options
    )
    return {"PyTorch": replay(through_layer), "torch.compile": replay(compiled)}


if __name__ == "__main__":
    torch_peer.serve(decode)
