"""What the benchmarks share. Import it before any engine: it holds them all to one thread."""

import os
import time
from collections.abc import Callable, Sequence

for variable in ("POLARS_MAX_THREADS", "LANCE_CPU_THREADS", "OMP_NUM_THREADS"):
    os.environ[variable] = "1"


def milliseconds(read: Callable[[], object]) -> float:
    start = time.perf_counter()
    read()
    return (time.perf_counter() - start) * 1e3


def is_wanted(case: str, filters: Sequence[str]) -> bool:
    """Whether, for each filter, the case's name has one of its comma-separated words."""
    return all(any(word in case for word in words.split(",")) for words in filters)


def print_row(*cells: object) -> None:
    texts = (f"{cell:.3g}" if isinstance(cell, float) and cell < 999 else cell for cell in cells)
    texts = (f"{text:.0f}" if isinstance(text, float) else text for text in texts)
    print(f"| {' | '.join(map(str, texts))} |", flush=True)


def print_header(*names: str) -> None:
    print_row(*names)
    print("|---" * len(names) + "|")
