"""Time and peak memory to read a file and fit it, as the rows grow tenfold.

Run with `python -m benchmarks.scaling`. Each row is measured in a fresh process.
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from mle_core import fit, read_table
from mle_core.draws import Draws
from mle_core.models import get_model

SIZES = (10_000, 100_000, 1_000_000)
STYLES = {"plain CSV": ".", "decimal commas": ","}
MODEL, TRUTH = "weibull", (1.5, 100.0)


def _peak_megabytes() -> float:
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit


def _file(rows: int, decimal: str) -> bytes:
    """Made in pieces, so that making it does not set the peak."""
    draws = Draws(1)
    pieces = (get_model(MODEL).draw(TRUTH, 1000, draws) for _ in range(rows // 1000))
    lines = ("".join(f"{value:.10f}\n" for value in piece) for piece in pieces)
    return b"hours\n" + b"".join(text.replace(".", decimal).encode() for text in lines)


def measure(rows: int, decimal: str) -> tuple[float, float, float, float]:
    """CPU seconds to read and to fit, the megabytes that added to the peak, and the peak."""
    fit(MODEL, read_table(_file(1000, decimal)))  # imports and derived code are paid for once
    data = _file(rows, decimal)
    before, start = _peak_megabytes(), time.process_time()
    table = read_table(data)
    read = time.process_time()
    assert fit(MODEL, table).standard_errors
    return read - start, time.process_time() - read, _peak_megabytes() - before, _peak_megabytes()


def main() -> None:
    print("| File | Rows | Read, s | Fit, s | Time ratio | Added MB | Memory ratio | Peak MB |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    # A spawned process would inherit this one's peak memory.
    with ProcessPoolExecutor(1, get_context("forkserver"), max_tasks_per_child=1) as pool:
        for style, decimal in STYLES.items():
            last = (0.0, 0.0)
            for rows in SIZES:
                read, fitted, added, peak = pool.submit(measure, rows, decimal).result()
                time_ratio, memory_ratio = (
                    f"{now / then:.1f}×" if then else ""
                    for now, then in zip((read + fitted, added), last, strict=True)
                )
                print(
                    f"| {style} | {rows:,} | {read:.3f} | {fitted:.3f} | {time_ratio} "
                    f"| {added:.1f} | {memory_ratio} | {peak:.0f} |"
                )
                last = read + fitted, added


if __name__ == "__main__":
    main()
