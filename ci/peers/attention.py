"""cuDNN's attention and FlashAttention-2, as PyTorch ships them."""

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import scaled_dot_product_attention

import torch_peer

BACKENDS = {
    "cuDNN": SDPBackend.CUDNN_ATTENTION,
    "FlashAttention-2": SDPBackend.FLASH_ATTENTION,
}


def attention(
    batch: int,
    queries: int,
    keys: int,
    heads: int,
    kv_heads: int,
    head_size: int,
    causal: bool,
    type: str,
) -> torch_peer.Ways:
    """The listing's layout, tokens first, and its spread of values."""

    def uniform(tokens: int, heads: int, limit: float) -> torch.Tensor:
        shape, dtype = (batch, tokens, heads, head_size), torch_peer.TYPES[type]
        values = torch.empty(shape, dtype=dtype, device="cuda")
        return values.uniform_(-limit, limit).transpose(1, 2)

    q = uniform(queries, heads, 3)
    k, v = uniform(keys, kv_heads, 2), uniform(keys, kv_heads, 1)

    def attend(backend: SDPBackend) -> torch.Tensor:
        # A lone query sees every key, but PyTorch's mask would show it only the first.
        is_causal, is_grouped = causal and queries > 1, heads != kv_heads
        with sdpa_kernel(backend):
            return scaled_dot_product_attention(
                q, k, v, is_causal=is_causal, enable_gqa=is_grouped
            )

    return {label: lambda it=it: attend(it) for label, it in BACKENDS.items()}


torch_peer.serve(attention)
