"""Writes the benchmark's selections, and the files that pyarrow writes. Present files are kept.

usage: write_inputs.py DIRECTORY
"""

import functools
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

ROWS = 1_200_000
CODECS = ("zstd", "snappy", "none")
REGIONS = ("north", "south", "east", "west", "centre", "coast", "islands", "overseas")
WORDS = (
    "order parcel late early damaged returned signed left door depot van rail air gift large small "
    "fragile cold urgent weekly repeat first paid owed called noted held sent split merged lost"
)


def selections() -> Iterator[tuple[str, npt.NDArray[np.intp]]]:
    random = np.random.default_rng(1)
    yield "one", random.integers(ROWS, size=1)
    for percent in (0.01, 1, 10, 50, 90):
        yield f"{percent}%", np.flatnonzero(random.random(ROWS) < percent / 100)
    stretches = random.permutation([0, 0, 0.0001, 0.01, 0.5, 1] * 4)
    density = np.repeat(stretches, ROWS // len(stretches))
    yield "mixed", np.flatnonzero(random.random(ROWS) < density)
    yield "all", np.arange(ROWS)


def offsets(lengths: npt.NDArray[np.int64]) -> pa.Array:
    return pa.array(np.concatenate([[0], np.cumsum(lengths)]), pa.int32())


def choices(random: np.random.Generator, values: tuple[str, ...], count: int) -> pa.Array:
    return pa.array(values).take(random.integers(len(values), size=count))


def narrow() -> pa.Table:
    key = pa.array(np.arange(ROWS, dtype=np.int32))
    flag = (np.arange(ROWS) % 10 != 9).astype(np.int32)
    payload = pc.binary_join_element_wise("payload", key.cast(pa.string()), "-")
    return pa.table({"key": key, "flag": flag, "payload": payload})


@functools.cache
def wide() -> pa.Table:
    """The same kinds of column as in the wide files that Paimon writes."""
    random = np.random.default_rng(2)
    ids = np.arange(ROWS)
    cents = np.column_stack([random.integers(1_000_000, size=ROWS), np.zeros(ROWS, np.int64)])
    micros = 1_700_000_000_000_000 + ids * 1_000_000 + random.integers(1_000_000, size=ROWS)
    words, tags = random.integers(3, 8, ROWS), random.integers(5, size=ROWS)
    notes = choices(random, tuple(WORDS.split()), int(words.sum()))
    elements = random.integers(1000, size=int(tags.sum()), dtype=np.int32)
    weights = random.integers(100_000, size=ROWS) / 100
    columns = {
        "id": ids,
        "customer": random.integers(1_000_000, size=ROWS),
        "score": random.integers(10_000, size=ROWS, dtype=np.int32),
        "amount": pa.Array.from_buffers(pa.decimal128(15, 2), ROWS, [None, pa.py_buffer(cents)]),
        "weight": pa.array(weights, mask=random.random(ROWS) < 0.1),
        "placed": pa.array(micros, pa.timestamp("us")),
        "region": choices(random, REGIONS, ROWS),
        "paid": random.random(ROWS) < 0.5,
        "note": pc.binary_join(pa.ListArray.from_arrays(offsets(words), notes), " "),
        "tags": pa.ListArray.from_arrays(offsets(tags), elements),
    }
    return pa.table(columns)


def nested() -> pa.Table:
    """A list of structs, a map, and a list of lists."""
    random = np.random.default_rng(3)
    lines, entries, outer = (random.integers(4, size=ROWS) for _ in range(3))
    inner = random.integers(3, size=int(outer.sum()))

    def numbers(lengths: npt.NDArray[np.int64]) -> pa.Array:
        count = int(lengths.sum())
        return pa.array(random.integers(5000, size=count), mask=random.random(count) < 0.05)

    line = pa.StructArray.from_arrays([numbers(lines), numbers(lines)], ["item", "count"])
    keys = pa.array(REGIONS).take(np.arange(int(entries.sum())) % len(REGIONS))
    rows = pa.ListArray.from_arrays(offsets(inner), numbers(inner))
    columns = {
        "id": np.arange(ROWS),
        "lines": pa.ListArray.from_arrays(offsets(lines), line),
        "stock": pa.MapArray.from_arrays(offsets(entries), keys, numbers(entries)),
        "grid": pa.ListArray.from_arrays(offsets(outer), rows),
    }
    return pa.table(columns)


def thousand_columns() -> pa.Table:
    random = np.random.default_rng(4)
    values = (random.integers(1000, size=40_000, dtype=np.int32) for _ in range(1000))
    return pa.table({f"c{number}": column for number, column in enumerate(values)})


def files() -> Iterator[tuple[str, Callable[[], pa.Table], dict[str, Any]]]:
    """Each file's name, its table, and how its options differ from zstd with an offset index."""
    for codec in CODECS:
        yield f"pyarrow-narrow-{codec}", narrow, {"compression": codec}
        yield f"pyarrow-wide-{codec}", wide, {"compression": codec}
    yield "nested-zstd", nested, {}
    yield "unindexed-zstd", wide, {"write_page_index": False}
    integers = ["id", "customer", "score", "placed", "tags.list.element"]
    deltas = dict.fromkeys(integers, "DELTA_BINARY_PACKED") | {
        "amount": "DELTA_BYTE_ARRAY",
        "weight": "BYTE_STREAM_SPLIT",
        "region": "DELTA_LENGTH_BYTE_ARRAY",
        "note": "DELTA_BYTE_ARRAY",
    }
    yield "delta-zstd", wide, {"use_dictionary": False, "column_encoding": deltas}
    yield "thousand-columns", thousand_columns, {"row_group_size": 10_000}
    yield "twelve-million", lambda: pa.concat_tables([wide()] * 10), {}
    one_group = {"compression": "none", "row_group_size": 12 * ROWS}
    yield "gigabyte-row-group", lambda: pa.concat_tables([wide()] * 12), one_group


def main(directory: Path) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    for shape, positions in selections():
        positions.astype("<u8").tofile(directory / f"{shape}.positions")
    for name, table, options in files():
        path = directory / f"{name}.parquet"
        if not path.exists():
            unfinished = path.with_suffix(".partial")
            usual = {"compression": "zstd", "write_page_index": True, "store_schema": False}
            pq.write_table(table(), unfinished, **(usual | options))
            unfinished.rename(path)
            print(f"{path}: {path.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
