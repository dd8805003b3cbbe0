"""Writes the inputs of the lookup and filter benchmarks. Present files are kept.

They are TPC-H lineitem at scale 1 and a table of embeddings, as each writer stores them by default,
and lineitem as it is best stored for lookups.

usage: lineitem.py DIRECTORY
"""

import functools
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import duckdb
import lance
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

WRITERS = ("pyarrow", "duckdb", "polars")
VECTORS, DIMENSIONS = 100_000, 768


@functools.cache
def lineitem(directory: Path) -> pa.Table:
    generator = Path(sys.executable).with_name("tpchgen-cli")
    subprocess.run([generator, "parquet", "-s1", "--tables=lineitem", "-o", directory], check=True)
    table = pq.read_table(directory / "lineitem.parquet")
    # The generator's own choices of Arrow type and nullability are not the writers' defaults.
    kinds = (pa.string() if kind == pa.string_view() else kind for kind in table.schema.types)
    return table.cast(pa.schema(zip(table.column_names, kinds, strict=True)))


@functools.cache
def vectors(directory: Path) -> pa.Table:
    values = np.random.default_rng(5).standard_normal(VECTORS * DIMENSIONS, np.float32)
    vector = pa.FixedSizeListArray.from_arrays(pa.array(values), DIMENSIONS)
    return pa.table({"id": np.arange(VECTORS), "vector": vector})


WRITE: dict[str, Callable[[pa.Table, Path], object]] = {
    "pyarrow.parquet": pq.write_table,
    "duckdb.parquet": lambda table, path: duckdb.from_arrow(table).write_parquet(str(path)),
    "polars.parquet": lambda table, path: pl.DataFrame(table).write_parquet(path),
    "own.lance": lambda table, path: lance.write_dataset(table, path, mode="overwrite"),
}


def write_for_lookups(table: pa.Table, path: Path) -> None:
    """The settings that docs/lookups.md recommends."""
    few = [name for name in table.column_names if len(table[name].unique()) < 1000]
    small = {"data_page_size": 8192, "write_batch_size": 128}
    pq.write_table(table, path, write_page_index=True, use_dictionary=few, **small)


def main(directory: Path) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    tuned = {"tuned.parquet": write_for_lookups}
    for name, table, kinds in (("lineitem", lineitem, WRITE | tuned), ("vectors", vectors, WRITE)):
        for kind, write in kinds.items():
            path = directory / f"{name}-{kind}"
            if not path.exists():
                unfinished = path.with_suffix(".partial")
                write(table(directory), unfinished)
                print(unfinished.rename(path))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
