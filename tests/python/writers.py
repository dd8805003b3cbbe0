"""Each writes the columns of every type that its program can, and returns them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
import fastparquet  # type: ignore[import-untyped]
import pandas as pd  # type: ignore[import-untyped]
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
from tables import every_type

SMALL: dict[str, Any] = {"row_group_size": 2500, "data_page_size": 512, "write_batch_size": 100}


def write_with_pyarrow(path: Path, **options: Any) -> pa.Table:
    pq.write_table(every_type(), path, **options)
    return every_type()


def write_with_duckdb(path: Path, *options: str, copies: int = 1) -> pa.Table:
    table = every_type().drop_columns(["null", "half", "fixed", "vast"])
    table = pa.concat_tables([table] * copies)
    with duckdb.connect(config={"threads": 1}) as database:
        database.register("written", table)
        database.execute(f"COPY written TO '{path}' ({', '.join(['FORMAT parquet', *options])})")
    return table


def write_with_polars(path: Path, **options: Any) -> pa.Table:
    table = every_type().drop_columns(["fixed", "vast", "time"])
    pl.DataFrame(table).write_parquet(path, **options)
    return table


def write_with_fastparquet(path: Path, **options: Any) -> pa.Table:
    """fastparquet writes flat columns only, and a dictionary only for a categorical one."""
    nullable = {"absent": "Int32", "bool": "boolean", "int8": "Int8", "uint16": "UInt16"}
    nullable |= {"int32": "Int32", "uint32": "UInt32", "int64": "Int64", "uint64": "UInt64"}
    kinds = {"id": "int64", "float": "float32", "double": "float64", "instant": "datetime64[us]"}
    kinds |= {"unique": "object", "binary": "object", "string": "category", **nullable}
    table = every_type().select(list(kinds))
    columns = {name: pd.Series(table[name].to_pylist(), dtype=kind) for name, kind in kinds.items()}
    if options.get("times") == "int96":
        columns["instant"] = columns["instant"].astype("datetime64[ns]")
    fastparquet.write(str(path), pd.DataFrame(columns), **options)
    return table


# The files that takes and filters are tried on: with and without statistics and indexes.
LAYOUTS: dict[str, Callable[[Path], pa.Table]] = {
    "pyarrow": write_with_pyarrow,
    "pyarrow, indexed": partial(write_with_pyarrow, write_page_index=True, **SMALL),
    "pyarrow, indexed and plain": partial(
        write_with_pyarrow,
        write_page_index=True,
        use_dictionary=False,
        data_page_version="2.0",
        **SMALL,
    ),
    "pyarrow, no statistics": partial(
        write_with_pyarrow, write_statistics=False, dictionary_pagesize_limit=1000, **SMALL
    ),
    "DuckDB": write_with_duckdb,
    "DuckDB, Bloom filters": lambda path: write_with_duckdb(
        path, "ROW_GROUP_SIZE 2048", "DICTIONARY_SIZE_LIMIT 4096"
    ),
    "DuckDB, version 2": lambda path: write_with_duckdb(
        path, "ROW_GROUP_SIZE 2048", "PARQUET_VERSION v2"
    ),
    "Polars": partial(write_with_polars, row_group_size=2000, data_page_size=1024),
    "fastparquet": partial(write_with_fastparquet, row_group_offsets=1000, stats=True),
}
