"""pyarrow as the oracle and the consumer of rowsift's batches and streams."""

import gc
import os
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from rowsift_c import Reader, RowsiftError, live_bytes
from tables import ROWS, every_type

SELECTIONS = [range(0), range(ROWS), range(3, ROWS, 7), range(1490, 1510), range(ROWS - 1, ROWS)]


@pytest.fixture(scope="module")
def path(tmp_path_factory: pytest.TempPathFactory) -> Path:
    path = tmp_path_factory.mktemp("files") / "every-type.parquet"
    layout = {"row_group_size": 1500, "max_rows_per_page": 200, "store_schema": False}
    pq.write_table(every_type(), path, **layout)
    return path


def take(path: Path, positions: range) -> pa.Table:
    whole = pq.ParquetFile(path, coerce_int96_timestamp_unit="us").read()
    return whole.take(pa.array(positions, pa.int64()))


def test_batches_equal_pyarrows_take_and_outlive_their_reader(path: Path) -> None:
    for positions in SELECTIONS:
        with Reader.of(path, positions, batch_size=333) as reader:
            table = pa.Table.from_batches(reader.batches(), reader.schema())
        table.validate(full=True)
        assert table.equals(take(path, positions))


def test_a_stream_goes_on_after_the_batches_already_read(path: Path) -> None:
    positions = range(3, ROWS, 7)
    with Reader.of(path, positions, ["map", "int8"], batch_size=10) as reader:
        next(reader.batches())
        table = reader.read_all()
    table.validate(full=True)
    assert table.equals(take(path, positions[10:]).select(["map", "int8"]))


def test_memory_goes_back_when_pyarrow_lets_go(path: Path) -> None:
    gc.collect()
    before = live_bytes()
    with Reader.of(path, range(ROWS)) as reader:
        column = reader.read_all().column("double")
    gc.collect()
    assert live_bytes() >= before + 8 * ROWS
    del column
    assert live_bytes() == before


def test_an_error_reaches_pyarrow_with_its_cause(tmp_path: Path) -> None:
    path = tmp_path / "damaged.parquet"
    table = pa.table({"word": ["needle"]})
    pq.write_table(table, path, compression="none", write_page_checksum=True)
    path.write_bytes(path.read_bytes().replace(b"needle", b"noodle"))
    with Reader.of(path, [0]) as reader, pytest.raises(RowsiftError, match="checksum"):
        next(reader.batches())
    with (
        Reader.of(path, [0]) as reader,
        pytest.raises((pa.ArrowException, OSError), match="checksum"),
    ):
        reader.read_all()


def test_only_a_lack_of_memory_reaches_pyarrow_as_one(tmp_path: Path) -> None:
    path, nanoseconds = tmp_path / "late.parquet", 0
    year_9999 = pa.array([253_402_214_400_000_000], pa.timestamp("us"))
    pq.write_table(pa.table({"at": year_9999}), path, use_deprecated_int96_timestamps=True)
    with (
        Reader.of(path, [0], int96=nanoseconds) as reader,
        pytest.raises(ValueError, match="INT96"),
    ):
        reader.read_all()
    with (
        Reader.of(path, [0], memory_limit=100) as reader,
        pytest.raises(MemoryError, match="limit"),
    ):
        reader.read_all()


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
            with Reader.of(path, positions) as reader:
                table = reader.read_all()
            table.validate(full=True)
            # repr() makes NaN equal to itself.
            assert repr(table.to_pylist()) == repr(take(path, positions).to_pylist()), path
