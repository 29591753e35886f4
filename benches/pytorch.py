"""PyTorch on a CUDA GPU, at the sizes of the native benchmark: `python3 benches/pytorch.py [SIZE...]`.

TF32 is off, so that matmul is cuBLAS's true f32. Data is resident, and a figure is the median of nine samples.
"""

import statistics
import sys
import time
from collections.abc import Callable
from functools import partial

import torch

HEADS, HEAD_WIDTH = 12, 64


def gflops(work: Callable[[], torch.Tensor], flop: int) -> float:
    def seconds(repeats: int) -> float:
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(repeats):
            work()
        torch.cuda.synchronize()
        return (time.perf_counter() - start) / repeats

    seconds(3)
    repeats = max(1, int(0.05 / seconds(3)))
    return flop / statistics.median(seconds(repeats) for _ in range(9)) / 1e9


def uniform(*shape: int) -> torch.Tensor:
    return 2 * torch.rand(shape, device="cuda") - 1


def main() -> None:
    torch.backends.cuda.matmul.allow_tf32 = False
    print(f"PyTorch {torch.__version__} on {torch.cuda.get_device_name()}, in GFLOP/s")
    for n in [int(size) for size in sys.argv[1:]] or [256, 1024, 4096]:
        matmul = gflops(partial(torch.matmul, *uniform(2, n, n)), 2 * n**3)
        attend = partial(torch.nn.functional.scaled_dot_product_attention, *uniform(3, 1, HEADS, n, HEAD_WIDTH))
        print(f"  at {n:>5}: matmul {matmul:>8.1f}, attention {gflops(attend, 4 * HEADS * n * n * HEAD_WIDTH):>8.1f}")


if __name__ == "__main__":
    main()
