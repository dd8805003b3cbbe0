"""Takes and restored types, with pyarrow as the oracle."""

import decimal
import uuid
from contextlib import ExitStack
from ctypes import c_size_t
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from rowsift_c import (
    CACHE_HITS,
    PEAK_MEMORY,
    Reader,
    RowsiftError,
    count,
    make,
    make_options,
    open_file,
)
from tables import ROWS
from writers import LAYOUTS


def take(path: Path, positions: list[int], **settings: object) -> pa.Table:
    with ExitStack() as stack:
        file, options = open_file(stack, path), make_options(stack, (), **settings)
        with Reader.take(file, positions, options) as reader:
            table = reader.read_all()
    table.validate(full=True)
    return table


@pytest.mark.parametrize("from_source", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_takes_equal_pyarrows(tmp_path: Path, layout: str, from_source: bool) -> None:
    path, random = tmp_path / "file.parquet", np.random.default_rng(0)
    written = LAYOUTS[layout](path)
    with ExitStack() as stack:
        file = open_file(stack, path, from_source)
        cache = make(stack, "cache", "new", c_size_t(4 << 20))
        for options in (make_options(stack, batch_size=100), make_options(stack, cache=cache)):
            for size in (0, 1, 1, 10, 300, 2 * ROWS):
                positions = random.integers(ROWS, size=size)
                with Reader.take(file, positions, options) as reader:
                    table = reader.read_all()
                table.validate(full=True)
                expected = written.take(positions)
                assert [n for n in written.column_names if not table[n].equals(expected[n])] == []
        assert count("cache", cache, CACHE_HITS) > 0
    with pytest.raises(RowsiftError, match=str(ROWS)):
        take(path, [0, ROWS])


def test_pyarrows_types_come_back(tmp_path: Path) -> None:
    point = pa.struct([("at", pa.timestamp("ms", "Asia/Tokyo")), ("pair", pa.list_(pa.int8(), 2))])
    columns = {
        "duration": pa.array([1, None, -3], pa.duration("us")),
        "zoned": pa.array([1, None, 3], pa.timestamp("us", "Europe/Paris")),
        "vector": pa.array([[1, 2], [3, None], [5, 6]], pa.list_(pa.float32(), 2)),
        "large": pa.array(["a", None, "c"], pa.large_string()),
        "lists": pa.array([[b"a"], None, []], pa.large_list(pa.large_binary())),
        "coded": pa.array(["x", None, "x"]).dictionary_encode(),
        "uuid": pa.array([uuid.UUID(int=n).bytes for n in range(3)], pa.uuid()),
        "json": pa.array(["{}", None, "[1]"], pa.json_()),
        "narrow": pa.array([decimal.Decimal("1.5"), None, decimal.Decimal(-2)], pa.decimal32(5, 1)),
        "points": pa.array([[{"at": 1, "pair": [1, 2]}], [], None], pa.list_(point)),
    }
    path = tmp_path / "typed.parquet"
    pq.write_table(pa.table(columns), path)
    expected, table = (
        pq.read_table(path).take([2, 0, 1, 2]),
        take(path, [2, 0, 1, 2], restore_types=True),
    )
    assert table.schema.types == expected.schema.types
    assert table.to_pylist() == expected.to_pylist()
    assert take(path, [0]).schema.field("duration").type == pa.int64()


def test_the_types_of_polars_and_duckdb_come_back(tmp_path: Path) -> None:
    path = tmp_path / "typed.parquet"
    kinds = {
        "vector": pl.Array(pl.Int32, 2),
        "span": pl.Duration("ms"),
        "at": pl.Datetime("us", "Asia/Tokyo"),
    }
    frame = pl.DataFrame({"vector": [[1, 2], None], "span": [5, None], "at": [None, 7]}, kinds)
    frame.write_parquet(path)
    restored = pl.DataFrame(take(path, [1, 0], restore_types=True))
    assert restored.schema == frame.schema
    assert restored.equals(frame.reverse())
    duckdb.execute(f"COPY (SELECT uuid() AS id, '[1]'::JSON AS doc) TO '{path}'")
    table = take(path, [0], restore_types=True)
    assert table.schema.types == [pa.uuid(), pa.json_()]
    assert table.to_pylist() == pq.read_table(path).to_pylist()


def test_a_row_of_huge_pages_takes_little_memory(tmp_path: Path) -> None:
    """DuckDB cuts a page at 100 MB."""
    path, rows = tmp_path / "huge.parquet", 30_000
    texts = ", ".join(f"repeat(md5((range + {n})::TEXT), 100) AS c{n}" for n in range(3))
    duckdb.execute(f"COPY (SELECT {texts} FROM range({rows})) TO '{path}'")
    assert pq.read_metadata(path).row_group(0).column(0).total_uncompressed_size > 90e6
    positions = [rows - 1, 5]
    with ExitStack() as stack:
        options = make_options(stack, memory_limit=200 << 20)
        with Reader.take(open_file(stack, path), positions, options) as reader:
            table = pa.Table.from_batches(reader.batches())
            assert reader.counter(PEAK_MEMORY) < 150e6
    assert table.equals(pq.read_table(path).take(positions))
