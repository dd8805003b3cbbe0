"""A WHERE clause over TPC-H lineitem, into Arrow: rowsift beside DuckDB and Polars, on one thread.

Each engine's fastest way is timed. It opens the file and frees the result, and keeps no page for
the next timing. Every answer is checked.

usage: filters.py DIRECTORY [FILTER...]
"""

from timing import is_wanted, milliseconds, print_header, print_row  # isort: skip

import statistics
import sys
from collections.abc import Callable
from contextlib import ExitStack
from ctypes import c_size_t
from datetime import date
from decimal import Decimal
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import duckdb
import polars as pl
import pyarrow as pa
from lineitem import WRITERS
from predicates import Combine, Compare, Predicate, select, sql_literal
from rowsift_c import Reader, make, make_options, open_file

TURNS = 3
Q6 = Combine(
    "and",
    (
        Compare("l_shipdate", ">=", (date(1994, 1, 1),)),
        Compare("l_shipdate", "<", (date(1995, 1, 1),)),
        Compare("l_discount", ">=", (Decimal("0.05"),)),
        Compare("l_discount", "<=", (Decimal("0.07"),)),
        Compare("l_quantity", "<", (Decimal("24.00"),)),
    ),
)
PRICES = ["l_extendedprice", "l_discount"]
Q1_COLUMNS = ["l_returnflag", "l_linestatus", "l_quantity", *PRICES, "l_tax"]
# Each query's predicate and columns. No columns means all sixteen.
QUERIES: dict[str, tuple[Predicate, list[str]]] = {
    "Q6": (Q6, PRICES),
    "key": (Compare("l_orderkey", "=", (3_000_001,)), []),
    "scattered key": (Compare("l_partkey", "=", (77_777,)), []),
    "free text": (Compare("l_comment", "=", ("egular courts above the",)), []),
    "few values": (Compare("l_shipmode", "=", ("AIR",)), ["l_orderkey", *PRICES]),
    "98% of dates": (Compare("l_shipdate", "<=", (date(1998, 9, 2),)), Q1_COLUMNS),
}
OPERATORS = {"=": "eq", "<": "lt", "<=": "le", ">=": "ge"}

Read = Callable[[], Any]


def rowsift(path: Path, predicate: Predicate, columns: list[str], reuse: bool) -> pa.Table:
    """With `reuse`, a cache that lasts for this query gives the reader the filter's pages."""
    with ExitStack() as stack:
        settings = {"cache": make(stack, "cache", "new", c_size_t(1 << 30))} if reuse else {}
        file, options = open_file(stack, path), make_options(stack, columns, **settings)
        selection = select(stack, file, predicate, options)
        with Reader("open", file, selection, None, options) as reader:
            return reader.read_all()


def expression(predicate: Predicate) -> pl.Expr:
    if isinstance(predicate, Combine):
        return pl.all_horizontal(map(expression, predicate.operands))
    compare: Callable[[pl.Expr], pl.Expr] = getattr(
        pl.col(predicate.column), OPERATORS[predicate.op]
    )
    return compare(pl.lit(predicate.values[0]))


def polars(path: Path, predicate: Predicate, columns: list[str], parallel: Any, engine: Any) -> Any:
    rows = pl.scan_parquet(path, parallel=parallel).filter(expression(predicate))
    return rows.select(columns or pl.all()).collect(engine=engine)


def ways(path: Path, predicate: Predicate, columns: list[str]) -> dict[str, list[Read]]:
    connection = duckdb.connect(config={"threads": 1, "enable_external_file_cache": False})
    source = f"read_parquet({sql_literal(str(path))})"
    sql = f"SELECT {', '.join(columns) or '*'} FROM {source} WHERE {predicate.sql()}"
    return {
        "rowsift": [partial(rowsift, path, predicate, columns, reuse) for reuse in (False, True)],
        "DuckDB": [lambda: connection.sql(sql).to_arrow_table()],
        "Polars": [
            partial(polars, path, predicate, columns, parallel, engine)
            for parallel in ("auto", "prefiltered", "none")
            for engine in ("streaming", "in-memory")
        ],
    }


def least_of_three(read: Read) -> float:
    return min(milliseconds(read) for _ in range(3))


def turn(read: Read) -> list[float]:
    """The first two runs are not timed: they fault in the memory that another engine gave back."""
    return [milliseconds(read) for _ in range(5)][2:]


def measure(path: Path, name: str) -> float:
    """Prints a row, and returns how many times faster than the faster peer rowsift is."""
    best = [min(reads, key=least_of_three) for reads in ways(path, *QUERIES[name]).values()]
    ours, *others = (pa.table(read()) for read in best)
    if not len(ours) or not all(other.cast(ours.schema).equals(ours) for other in others):
        sys.exit(f"the engines disagree on {name} of {path}")
    rows = len(ours)
    del ours, others
    turns = [[turn(read) for read in best] for _ in range(TURNS)]
    times: list[float] = [statistics.median(chain(*each)) for each in zip(*turns, strict=True)]
    lead = min(times[1:]) / times[0]
    print_row(name, path.stem.removeprefix("lineitem-"), f"{rows:,}", *times, lead)
    return lead


def main(directory: Path, filters: list[str]) -> None:
    print(f"DuckDB {duckdb.__version__}, Polars {pl.__version__}; milliseconds\n")
    print_header("query", "writer", "rows", "rowsift", "DuckDB", "Polars", "faster ÷ rowsift")
    leads = [
        measure(directory / f"lineitem-{writer}.parquet", name)
        for name in QUERIES
        for writer in WRITERS
        if is_wanted(f"{name}/{writer}", filters)
    ]
    print_row("geometric mean", *[""] * 5, statistics.geometric_mean(leads))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
