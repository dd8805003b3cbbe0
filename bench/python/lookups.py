"""Random rows in a given order: rowsift on Parquet, cold and warm, beside Lance on its own format.

Every lookup is of other rows, and every answer is checked. The process is held to one core.

usage: lookups.py DIRECTORY [FILTER...]
"""

from timing import is_wanted, milliseconds, print_header, print_row  # isort: skip

import os
import statistics
import sys
from collections.abc import Callable
from contextlib import ExitStack
from ctypes import c_size_t
from functools import partial
from pathlib import Path

import lance
import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.parquet as pq
import rowsift_c
from lineitem import WRITERS
from rowsift_c import CACHE_BYTES, Reader, make, make_options, open_file

# How many rows, and how many lookups of that many are timed.
SIZES = {1: 101, 10: 41, 100: 15, 1000: 7}
CACHE_SIZE = 2 << 30

Rows = npt.NDArray[np.int64]
Take = Callable[[Rows], pa.Table]


def rowsift(stack: ExitStack, path: Path, **settings: object) -> Take:
    file, options = open_file(stack, path), make_options(stack, (), **settings)

    def take(rows: Rows) -> pa.Table:
        with Reader.take(file, rows, options) as reader:
            return reader.read_all()

    return take


def lance_ways(path: Path) -> list[Take]:
    dataset = lance.dataset(path)
    ends = np.cumsum([fragment.count_rows() for fragment in dataset.get_fragments()])
    starts = np.concatenate([[0], ends[:-1]])

    def by_address(rows: Rows) -> pa.Table:
        fragments = np.searchsorted(ends, rows, "right")
        return dataset._take_rows((fragments << 32 | rows - starts[fragments]).tolist())

    return [lambda rows: dataset.take(pa.array(rows)), by_address]


def median(take: Take, lookups: list[Rows]) -> float:
    return statistics.median(milliseconds(partial(take, rows)) for rows in lookups)


def measure(path: Path, own: Path, sizes: list[int]) -> list[float]:
    """Prints a row for each size, and returns how many times faster than Lance a warm cache is."""
    whole, random, leads = pq.read_table(path).combine_chunks(), np.random.default_rng(6), []
    ways = lance_ways(own)
    with ExitStack() as stack:
        cache = make(stack, "cache", "new", c_size_t(CACHE_SIZE))
        cold, warm = rowsift(stack, path), rowsift(stack, path, cache=cache)
        for take in (warm, *ways) * 3:
            take(random.integers(len(whole), size=20_000))
        for size in sizes:
            lookups = [random.integers(len(whole), size=size) for _ in range(SIZES[size] + 3)]
            for take, rows in zip((cold, warm, *ways), lookups[-4:], strict=True):
                if not take(rows).cast(whole.schema).equals(whole.take(rows)):
                    sys.exit(f"other rows came back from {path}")
            best = min(ways, key=partial(median, lookups=lookups[-3:]))
            times: list[list[float]] = [[], [], []]
            # Turns of a few lookups each: the noise falls on all, and none runs on a cold core.
            for first in range(0, SIZES[size], 10):
                for take, each in zip((cold, warm, best), times, strict=True):
                    turn = lookups[first : min(first + 10, SIZES[size])]
                    each.extend(milliseconds(partial(take, rows)) for rows in turn)
            ours_cold, ours, theirs = map(statistics.median, times)
            held = rowsift_c.count("cache", cache, CACHE_BYTES) // 1_000_000
            print_row(path.stem, size, ours_cold, ours, theirs, theirs / ours, held)
            leads.append(theirs / ours)
    return leads


def main(directory: Path, filters: list[str]) -> None:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    print(f"Lance {lance.__version__}; milliseconds\n")
    print_header("file", "rows", "no cache", "warm", "Lance", "Lance ÷ warm", "cache, MB")
    for table in ("lineitem", "vectors"):
        leads = []
        for name in (f"{table}-{writer}" for writer in WRITERS):
            if sizes := [size for size in SIZES if is_wanted(f"{name}/{size}/", filters)]:
                own = directory / f"{table}-own.lance"
                leads += measure(directory / f"{name}.parquet", own, sizes)
        if leads:
            print_row(table, "geometric mean", "", "", "", statistics.geometric_mean(leads), "")
    if sizes := [size for size in SIZES if is_wanted(f"lineitem-tuned/{size}/", filters)]:
        measure(directory / "lineitem-tuned.parquet", directory / "lineitem-own.lance", sizes)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
