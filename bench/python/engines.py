"""rowsift beside pyarrow, DuckDB and Polars, on one thread, each ending with all rows in memory.

Each engine tries several ways to read the rows, and its fastest is timed. Every answer is checked.

usage: engines.py DIRECTORY [FILTER...]
"""

from timing import is_wanted, milliseconds  # isort: skip

import statistics
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq
from rowsift_c import Reader

FILES = ("paimon-wide-zstd", "paimon-narrow-zstd", "pyarrow-wide-snappy")
SHAPES = ("one", "0.01%", "1%", "10%", "50%", "90%", "mixed")
ROUNDS = 5
# Beyond this many rows, a way that costs much for each one is not tried.
FEW = 1000

Ways = dict[str, Callable[[], Any]]


class Case:
    """A file and its wanted rows, in every form that an engine may start from."""

    def __init__(self, path: Path, selection: Path) -> None:
        self.path = path
        self.positions = np.fromfile(selection, "<u8")
        self.indices = self.positions.astype(np.int64)
        metadata = pq.read_metadata(path)
        self.mask = np.zeros(metadata.num_rows, bool)
        self.mask[self.indices] = True
        sizes = [metadata.row_group(n).num_rows for n in range(metadata.num_row_groups)]
        parts = np.split(self.mask, np.cumsum(sizes)[:-1])
        self.groups = [number for number, part in enumerate(parts) if part.any()]
        self.mask_in_groups = np.concatenate([parts[number] for number in self.groups])


def rowsift_ways(case: Case) -> Ways:
    def stream() -> pa.Table:
        with Reader.of(case.path, case.positions, verify_checksums=False) as reader:
            return reader.read_all()

    return {"stream": stream}


def pyarrow_ways(case: Case) -> Ways:
    mask, indices = pa.array(case.mask_in_groups), pa.array(np.flatnonzero(case.mask_in_groups))

    def groups() -> pa.Table:
        return pq.ParquetFile(case.path).read_row_groups(case.groups, use_threads=False)

    def batches() -> pa.Table:
        scanned, kept = 0, []
        for batch in pq.ParquetFile(case.path).iter_batches(32768, case.groups, use_threads=False):
            kept.append(batch.filter(mask.slice(scanned, len(batch))))
            scanned += len(batch)
        return pa.Table.from_batches(kept)

    return {
        "take": lambda: groups().take(indices),
        "filter": lambda: groups().filter(mask),
        "filter batches": batches,
        "dataset take": lambda: ds.dataset(case.path).take(case.indices, use_threads=False),
    }


def duckdb_ways(case: Case) -> Ways:
    connection = duckdb.connect(config={"threads": 1, "enable_external_file_cache": False})
    connection.from_arrow(pa.table({"position": case.indices})).create("hits")
    unwanted = pa.table({"position": np.flatnonzero(~case.mask)})
    connection.from_arrow(unwanted).create("misses")
    conditions = {
        "semi join": "IN (FROM hits)",
        "anti join": "NOT IN (FROM misses)",
    }
    if len(case.indices) <= FEW:
        conditions["list"] = f"IN ({', '.join(map(str, case.indices))})"

    literal = "'" + str(case.path).replace("'", "''") + "'"

    def query(condition: str) -> Callable[[], Any]:
        sql = f"FROM read_parquet({literal}) WHERE file_row_number {condition}"
        return lambda: connection.sql(sql).to_arrow_table()

    return {name: query(condition) for name, condition in conditions.items()}


def polars_ways(case: Case) -> Ways:
    mask, indices = pl.Series(case.mask), pl.Series(case.indices, dtype=pl.get_index_type())
    first, span = int(case.indices[0]), int(case.indices[-1] - case.indices[0]) + 1

    def predicate() -> pl.DataFrame:
        numbered = pl.scan_parquet(case.path, row_index_name="row")
        return numbered.filter(pl.col("row").is_in(indices.implode())).drop("row").collect()

    def window() -> pl.DataFrame:
        rows = pl.scan_parquet(case.path).slice(first, span).collect()
        return rows.filter(mask.slice(first, span))

    return {
        "predicate": predicate,
        "slice and filter": window,
        "gather": lambda: pl.read_parquet(case.path)[indices],
    }


ENGINES = {
    "rowsift": rowsift_ways,
    "pyarrow": pyarrow_ways,
    "DuckDB": duckdb_ways,
    "Polars": polars_ways,
}


def measure(case: Case, whole: pa.Table) -> dict[str, tuple[str, float]]:
    """Each engine's best way, and its median time."""
    expected, best = whole.take(case.indices), {}
    for engine, ways_of in ENGINES.items():
        ways = ways_of(case)
        _, way = min((milliseconds(read), way) for way, read in ways.items())
        answer = pa.table(ways[way]())
        # A join may return the rows in any order, and the first column ascends.
        answer = answer.cast(expected.schema).sort_by(answer.column_names[0])
        if not answer.equals(expected):
            sys.exit(f"{engine} ({way}) returned other rows of {case.path}")
        best[engine] = way, ways[way]
    rounds = [{name: milliseconds(read) for name, (_, read) in best.items()} for _ in range(ROUNDS)]
    return {
        engine: (way, statistics.median(times[engine] for times in rounds))
        for engine, (way, _) in best.items()
    }


def main(directory: Path, filters: list[str]) -> None:
    pa.set_cpu_count(1)
    pa.set_io_thread_count(1)
    print(f"pyarrow {pa.__version__}, DuckDB {duckdb.__version__}, Polars {pl.__version__}\n")
    print(f"| case | {' | '.join(ENGINES)} | best other ÷ rowsift |")
    print("|---" * (len(ENGINES) + 2) + "|")
    for file, shape in ((file, shape) for file in FILES for shape in SHAPES):
        name, path = f"engines/{file}/{shape}", directory / f"{file}.parquet"
        if not is_wanted(name, filters):
            continue
        results = measure(Case(path, directory / f"{shape}.positions"), pq.read_table(path))
        (_, ours), *others = results.values()
        cells = " | ".join(f"{ms:.1f} ({way})" for way, ms in others)
        lead = min(ms for _, ms in others) / ours
        print(f"| {file}/{shape} | {ours:.1f} | {cells} | {lead:.2f} |", flush=True)
        record = directory / "results" / f"{name}.tsv"
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_text("".join(f"{engine}\t{ms}\n" for engine, (_, ms) in results.items()))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
