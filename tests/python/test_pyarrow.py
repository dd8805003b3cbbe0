"""pyarrow as the writer, the oracle and the consumer of rowsift's batches and streams."""

import datetime
import decimal
import gc
import os
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from rowsift_c import Reader, RowsiftError, live_bytes

ROWS = 3000
SELECTIONS = [range(0), range(ROWS), range(3, ROWS, 7), range(1490, 1510), range(ROWS - 1, ROWS)]
WRITERS: dict[str, dict[str, Any]] = {
    "defaults": {},
    "version 1": {"data_page_version": "1.0"},
    "indexed": {"write_page_index": True, "write_page_checksum": True},
    "version 2": {"data_page_version": "2.0", "write_page_checksum": True, "compression": "zstd"},
    "plain": {"use_dictionary": False, "compression": "none", "write_page_index": True},
    "gzip": {"compression": "gzip", "store_decimal_as_integer": True},
    "brotli": {"compression": "brotli", "use_deprecated_int96_timestamps": True},
    "lz4": {"compression": "lz4", "use_compliant_nested_type": False},
}


def every_type() -> pa.Table:
    start = datetime.datetime(1960, 1, 1)
    point = pa.struct([("x", pa.int32()), ("label", pa.string())])
    columns: dict[str, tuple[pa.DataType, Any]] = {
        "null": (pa.null(), lambda n: None),
        "bool": (pa.bool_(), lambda n: n % 3 == 0),
        "int8": (pa.int8(), lambda n: n % 256 - 128),
        "uint16": (pa.uint16(), lambda n: 65535 - n),
        "uint64": (pa.uint64(), lambda n: 2**64 - 1 - n),
        "half": (pa.float16(), lambda n: np.float16(n)),
        "double": (pa.float64(), lambda n: n / 7),
        "string": (pa.string(), lambda n: "é" * (n % 9)),
        "fixed": (pa.binary(3), lambda n: n.to_bytes(3)),
        "price": (pa.decimal128(9, 2), lambda n: decimal.Decimal(n - 99) / 100),
        "vast": (pa.decimal256(60, 0), lambda n: decimal.Decimal(-n * 10**50)),
        "date": (pa.date32(), lambda n: n - 99),
        "time": (pa.time64("us"), lambda n: n * 1001),
        "instant": (pa.timestamp("us"), lambda n: start + datetime.timedelta(n, 0, n)),
        "points": (pa.list_(point), lambda n: [{"x": i, "label": None} for i in range(n % 4)]),
        "map": (pa.map_(pa.string(), pa.list_(pa.int64())), lambda n: [("k", [n, None][: n % 3])]),
    }
    return pa.table(
        {
            name: pa.array([None if n % 13 == 5 else value(n) for n in range(ROWS)], kind)
            for name, (kind, value) in columns.items()
        }
    )


@pytest.fixture(scope="module", params=WRITERS)
def path(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Path:
    path = tmp_path_factory.mktemp("files") / "every-type.parquet"
    layout = {"row_group_size": 1500, "max_rows_per_page": 200, "store_schema": False}
    pq.write_table(every_type(), path, **layout, **WRITERS[request.param])
    return path


def take(path: Path, positions: range) -> pa.Table:
    whole = pq.ParquetFile(path, coerce_int96_timestamp_unit="us").read()
    return whole.take(pa.array(positions, pa.int64()))


def test_batches_equal_pyarrows_take_and_outlive_their_reader(path: Path) -> None:
    for positions in SELECTIONS:
        with Reader(path, positions, batch_size=333) as reader:
            table = pa.Table.from_batches(reader.batches(), reader.schema())
        table.validate(full=True)
        assert table.equals(take(path, positions))


def test_a_stream_goes_on_after_the_batches_already_read(path: Path) -> None:
    positions = range(3, ROWS, 7)
    with Reader(path, positions, ["map", "int8"], batch_size=10) as reader:
        next(reader.batches())
        table = reader.into_stream().read_all()
    table.validate(full=True)
    assert table.equals(take(path, positions[10:]).select(["map", "int8"]))


def test_memory_goes_back_when_pyarrow_lets_go(path: Path) -> None:
    gc.collect()
    before = live_bytes()
    with Reader(path, range(ROWS)) as reader:
        column = reader.into_stream().read_all().column("double")
    gc.collect()
    assert live_bytes() >= before + 8 * ROWS
    del column
    assert live_bytes() == before


def test_an_error_reaches_pyarrow_with_its_cause(tmp_path: Path) -> None:
    path = tmp_path / "damaged.parquet"
    table = pa.table({"word": ["needle"]})
    pq.write_table(table, path, compression="none", write_page_checksum=True)
    path.write_bytes(path.read_bytes().replace(b"needle", b"noodle"))
    with Reader(path, [0]) as reader, pytest.raises(RowsiftError, match="checksum"):
        next(reader.batches())
    with Reader(path, [0]) as reader, pytest.raises((pa.ArrowException, OSError), match="checksum"):
        reader.into_stream().read_all()


def test_the_corpus_equals_pyarrows_take() -> None:
    corpus = os.environ.get("ROWSIFT_CORPUS")
    if not corpus:
        pytest.skip("ROWSIFT_CORPUS is unset")
    # The Rust tests hold the answers for these.
    exceptions = {"int96_from_spark", "datapage_v1-corrupt-checksum"}
    paths = [p for p in Path(corpus, "parquet").glob("*.parquet") if p.stem not in exceptions]
    assert len(paths) > 20
    for path in paths:
        rows = pq.ParquetFile(path).read().num_rows
        for positions in (range(rows), range(1, rows, 3)):
            with Reader(path, positions) as reader:
                table = reader.into_stream().read_all()
            table.validate(full=True)
            # repr() makes NaN equal to itself.
            assert repr(table.to_pylist()) == repr(take(path, positions).to_pylist()), path
