"""Times PyTorch and cuDNN for a listing's benchmark, as `cuda_kit::time` would.

The benchmark starts `LISTING.py DEVICE`, which calls `serve`. Each line of its input is
a request in JSON, `[function, arguments]`. The function returns ways of doing one piece
of work, by label, and the answer is a line of `[label, seconds]` pairs.
"""

import json
import os
import statistics
import sys
from collections.abc import Callable
from typing import Any

import torch

Ways = dict[str, Callable[[], object]]

TYPES = {"f32": torch.float32, "f16": torch.float16, "bf16": torch.bfloat16}
WARM_UPS, RUNS = 3, 21
# About 10 ms, in which Python queues every run.
HEAD_START_CYCLES = 20_000_000


def seconds(work: Callable[[], object]) -> float:
    """The median time on the GPU, with none of Python's own time in it."""
    work()  # This call compiles, tunes and allocates.
    torch.cuda.synchronize()
    spans = [
        (torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True))
        for _ in range(WARM_UPS + RUNS)
    ]
    torch.cuda._sleep(HEAD_START_CYCLES)
    for start, end in spans:
        start.record()
        work()
        end.record()
    torch.cuda.synchronize()
    return statistics.median(a.elapsed_time(b) for a, b in spans[WARM_UPS:]) / 1e3


def answer(function: Callable[..., Ways], arguments: dict[str, Any]) -> str:
    """Times each way that `function` gives. Its tensors are freed on return."""
    torch.manual_seed(1)
    # After eight shapes, torch.compile would fall back on eager code.
    torch.compiler.reset()
    with torch.no_grad():
        ways = function(**arguments)
        return json.dumps([[label, seconds(work)] for label, work in ways.items()])


def serve(*functions: Callable[..., Ways]) -> None:
    """Says that it is ready, and answers requests until its input ends."""
    # Whatever a library prints must not be taken for an answer.
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    torch.cuda.set_device(int(sys.argv[1]))
    print("ready", file=answers)
    by_name = {getattr(function, "__name__", ""): function for function in functions}
    for line in sys.stdin:
        name, arguments = json.loads(line)
        times = answer(by_name[name], arguments)
        torch.cuda.empty_cache()
        print(times, file=answers)
