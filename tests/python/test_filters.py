"""Seeded random filters on several writers' files, with DuckDB as the oracle.

DuckDB is asked of the rows that were written, so that its own pruning plays no part.
"""

import math
import random
from contextlib import ExitStack
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from predicates import OPS, PAGES, Combine, Compare, Predicate, Value, select
from rowsift_c import RowsiftError, make_options, open_file, positions_of
from writers import LAYOUTS, SMALL

FILTERS = 250
# DuckDB has no such types.
UNKNOWN = {"null", "half", "vast"}


def values_by_column(table: pa.Table) -> dict[str, list[Value]]:
    flat = table.flatten()
    names = (f.name for f in flat.schema if not pa.types.is_nested(f.type))
    return {name: flat[name].drop_null().to_pylist() or [0] for name in names}


def random_filter(columns: dict[str, list[Value]], chance: random.Random, depth: int) -> Predicate:
    if depth > 0 and chance.random() < 0.5:
        op = chance.choice(["and", "or", "not"])
        count = 1 if op == "not" else chance.randint(2, 3)
        return Combine(op, tuple(random_filter(columns, chance, depth - 1) for _ in range(count)))
    column = chance.choice(list(columns))
    stored = columns[column]

    def value() -> Value:
        """One that is stored, or beside one, and often at the start or end of a row group."""
        one = chance.choice(chance.choice([stored, stored, stored[:1], stored[-1:]]))
        if chance.random() < 0.3 and type(one) is int:
            return one + chance.choice([-1, 1, 2**32])
        if chance.random() < 0.3 and isinstance(one, str):
            return chance.choice([one[:-1], one + "!"])
        return one

    op = chance.choice(OPS if isinstance(stored[0], str) else OPS[:-1])
    count = {"IS NULL": 0, "IN": chance.choice([1, 3, 50])}.get(op, 1)
    return Compare(column, op, tuple(value() for _ in range(count)))


def assert_like_duckdb(path: Path, written: pa.Table, seed: str) -> int:
    """Returns how many of the filters pruned some rows and not all."""
    chance, columns, pruning = random.Random(seed), values_by_column(written), 0
    with duckdb.connect(config={"threads": 1}) as database, ExitStack() as stack:
        # Its optimizer would bring statistics back in.
        database.execute("PRAGMA disable_optimizer")
        database.from_arrow(written).create("written")
        files = [open_file(stack, path, from_source) for from_source in (False, True)]
        options = make_options(stack, verify_checksums=True)
        for number in range(FILTERS):
            predicate, file = random_filter(columns, chance, 3), files[number % 2]
            query = f"SELECT rowid FROM written WHERE {predicate.sql()} ORDER BY rowid"
            expected = np.asarray(database.sql(query).fetchnumpy()["rowid"], np.uint64)
            exact = positions_of(select(stack, file, predicate, options))
            assert np.array_equal(exact, expected), predicate.sql()[:1000]
            pages = positions_of(select(stack, file, predicate, options, PAGES))
            assert np.isin(exact, pages).all(), predicate.sql()[:1000]
            pruning += 0 < len(pages) < len(written)
    return pruning


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_type(tmp_path: Path, layout: str) -> None:
    path = tmp_path / "file.parquet"
    written = LAYOUTS[layout](path)
    known = written.select([name for name in written.column_names if name not in UNKNOWN])
    pruning = assert_like_duckdb(path, known, layout)
    assert pruning > 0 or layout in ("pyarrow", "pyarrow, no statistics", "DuckDB")


@pytest.mark.parametrize("writer", ["pyarrow", "DuckDB", "Polars"])
def test_nan_and_zeros_among_ordered_floats(tmp_path: Path, writer: str) -> None:
    edges = [math.nan, -0.0, 0.0, math.inf, -math.inf, None]
    stretches = [[edge] * 300 + [n, edge, -n] * 300 for n, edge in enumerate(edges)]
    values = [value for stretch in stretches for value in stretch]
    written = pa.table(
        {"double": pa.array(values, pa.float64()), "float": pa.array(values, pa.float32())}
    )
    path = tmp_path / "floats.parquet"
    if writer == "pyarrow":
        pq.write_table(written, path, write_page_index=True, use_dictionary=["float"], **SMALL)
    elif writer == "DuckDB":
        duckdb.from_arrow(written).write_parquet(str(path), row_group_size=2048)
    else:
        pl.DataFrame(written).write_parquet(path, row_group_size=600, data_page_size=256)
    assert assert_like_duckdb(path, written, writer) > 0


def test_a_filter_that_does_not_suit_the_file_names_the_column(tmp_path: Path) -> None:
    path = tmp_path / "file.parquet"
    LAYOUTS["pyarrow"](path)
    with ExitStack() as stack:
        file = open_file(stack, path)
        cases: dict[str, Value] = {"nowhere": 1, "string": 1, "int8": "1", "numbers": 1}
        for column, value in cases.items():
            with pytest.raises(RowsiftError, match=column):
                select(stack, file, Compare(column, "=", (value,)))
