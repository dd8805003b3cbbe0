"""Files from DuckDB, Polars, fastparquet and pyarrow give back the rows that they were given.

Each test also checks the footer for what it asked of the writer, so that a writer which comes to
ignore an option cannot leave it checking the defaults twice.
"""

from pathlib import Path
from typing import Any

import fastparquet  # type: ignore[import-untyped]
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from rowsift_c import Reader
from tables import ROWS, every_type, selections
from writers import (
    SMALL,
    write_with_duckdb,
    write_with_fastparquet,
    write_with_polars,
    write_with_pyarrow,
)

# A writer's name for a codec is pyarrow's in lower case. pyarrow calls LZ4_RAW "LZ4".
CODECS = ["uncompressed", "snappy", "gzip", "brotli", "zstd", "lz4"]


@pytest.fixture
def path(tmp_path: Path) -> Path:
    return tmp_path / "written.parquet"


def chunks(path: Path) -> list[Any]:
    footer = pq.read_metadata(path)
    groups = map(footer.row_group, range(footer.num_row_groups))
    return [group.column(index) for group in groups for index in range(footer.num_columns)]


def codecs(path: Path) -> set[str]:
    return {chunk.compression.lower() for chunk in chunks(path)}


def encodings(path: Path, column: str) -> set[str]:
    own = (chunk for chunk in chunks(path) if chunk.path_in_schema.split(".")[0] == column)
    return {encoding for chunk in own for encoding in chunk.encodings}


def assert_reads_back(path: Path, written: pa.Table) -> None:
    for name, positions in selections(written.num_rows).items():
        expected = written.take(positions)
        for from_source, batch_size, threads in [(False, 8192, 1), (True, 333, 2)]:
            with Reader.of(
                path, positions, batch_size=batch_size, from_source=from_source, threads=threads
            ) as reader:
                table = reader.read_all()
            table.validate(full=True)
            assert table.column_names == written.column_names
            wrong = [one for one in table.column_names if not table[one].equals(expected[one])]
            assert not wrong, f"under {name!r}, from a {'source' if from_source else 'path'}"


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"version": "1.0"},
        {"use_dictionary": False, "write_page_index": True, **SMALL},
        {"dictionary_pagesize_limit": 1000, "write_page_index": True, **SMALL},
        {"dictionary_pagesize_limit": 1000, "data_page_version": "2.0", **SMALL},
        {"max_rows_per_page": 3, "write_page_index": True, "write_page_checksum": True},
        {"row_group_size": 100, "write_statistics": False},
        {"store_decimal_as_integer": True, "use_compliant_nested_type": False, **SMALL},
    ],
    ids=lambda options: ",".join(options) or "defaults",
)
def test_pyarrows_layouts(path: Path, options: dict[str, Any]) -> None:
    written = write_with_pyarrow(path, **options)
    if "version" in options:
        # That version of the format has no UINT32.
        written = written.set_column(
            written.column_names.index("uint32"), "uint32", written["uint32"].cast(pa.int64())
        )
    assert {chunk.has_offset_index for chunk in chunks(path)} == {"write_page_index" in options}
    assert_reads_back(path, written)


@pytest.mark.parametrize("version", ["1.0", "2.0"])
@pytest.mark.parametrize("codec", CODECS)
def test_pyarrows_codecs_and_page_versions(path: Path, codec: str, version: str) -> None:
    name = codec.replace("uncompressed", "none")
    written = write_with_pyarrow(path, compression=name, data_page_version=version, **SMALL)
    assert codecs(path) == {codec}
    assert_reads_back(path, written)


@pytest.mark.parametrize("version", ["1.0", "2.0"])
@pytest.mark.parametrize(
    ("encoding", "columns"),
    [
        ("RLE", "bool"),
        ("DELTA_BINARY_PACKED", "absent int8 int32 uint32 int64 uint64 numbers.list.element"),
        ("DELTA_LENGTH_BYTE_ARRAY", "string unique binary point.label"),
        ("DELTA_BYTE_ARRAY", "string unique binary fixed wide point.label"),
        ("BYTE_STREAM_SPLIT", "half float double int32 int64 fixed numbers.list.element"),
    ],
)
def test_pyarrows_encodings(path: Path, encoding: str, columns: str, version: str) -> None:
    names = [column.split(".")[0] for column in columns.split()]
    written = every_type().select(names)
    chosen = {"column_encoding": dict.fromkeys(columns.split(), encoding), "use_dictionary": False}
    pq.write_table(written, path, data_page_version=version, **chosen, **SMALL)
    assert all(encoding in encodings(path, name) for name in names)
    assert_reads_back(path, written)


@pytest.mark.parametrize("dictionary", [False, True])
def test_pyarrows_int96(path: Path, dictionary: bool) -> None:
    written = every_type().select(["instant"])
    options = {"use_deprecated_int96_timestamps": True, "use_dictionary": dictionary}
    pq.write_table(written, path, **options, **SMALL)
    assert {chunk.physical_type for chunk in chunks(path)} == {"INT96"}
    assert_reads_back(path, written)


def test_duckdbs_defaults(path: Path) -> None:
    assert_reads_back(path, write_with_duckdb(path))


@pytest.mark.parametrize("version", ["v1", "v2"])
@pytest.mark.parametrize("codec", CODECS)
def test_duckdbs_codecs_and_versions(path: Path, codec: str, version: str) -> None:
    written = write_with_duckdb(path, f"COMPRESSION {codec}", f"PARQUET_VERSION {version}")
    assert codecs(path) == {codec}
    for column in ["int32", "uint32", "int64", "uint64"]:
        assert ("DELTA_BINARY_PACKED" in encodings(path, column)) == (version == "v2")
    assert_reads_back(path, written)


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_duckdbs_small_row_groups_with_no_dictionary(path: Path, version: str) -> None:
    options = ["ROW_GROUP_SIZE 2048", "DICTIONARY_SIZE_LIMIT 0", f"PARQUET_VERSION {version}"]
    written = write_with_duckdb(path, *options, copies=2)
    assert pq.read_metadata(path).num_row_groups > 2
    assert not any(chunk.has_dictionary_page for chunk in chunks(path))
    assert_reads_back(path, written)


def test_the_defaults_of_polars(path: Path) -> None:
    written = write_with_polars(path)
    assert all(chunk.has_offset_index for chunk in chunks(path))
    assert_reads_back(path, written)


@pytest.mark.parametrize("statistics", [False, True])
@pytest.mark.parametrize("codec", CODECS)
def test_the_codecs_of_polars_with_small_pages(path: Path, codec: str, statistics: bool) -> None:
    layout = {"row_group_size": 2000, "data_page_size": 1024, "statistics": statistics}
    written = write_with_polars(path, compression=codec, **layout)
    assert codecs(path) == {codec}
    assert pq.read_metadata(path).num_row_groups > 1
    assert_reads_back(path, written)


def test_fastparquets_defaults(path: Path) -> None:
    assert_reads_back(path, write_with_fastparquet(path))


def test_fastparquets_int96(path: Path) -> None:
    written = write_with_fastparquet(path, times="int96")
    assert "INT96" in {chunk.physical_type for chunk in chunks(path)}
    assert_reads_back(path, written)


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("codec", [*CODECS, "lz4_raw"])
def test_fastparquets_codecs_and_page_versions(
    path: Path, codec: str, version: int, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(fastparquet.writer, "DATAPAGE_VERSION", version)
    monkeypatch.setattr(fastparquet.writer, "MAX_PAGE_SIZE", 4000)
    written = write_with_fastparquet(path, compression=codec.upper(), row_group_offsets=ROWS // 2)
    groups = fastparquet.ParquetFile(str(path)).row_groups
    stored = {chunk.meta_data.codec for group in groups for chunk in group.columns}
    assert stored == {getattr(fastparquet.parquet_thrift.CompressionCodec, codec.upper())}
    assert_reads_back(path, written)
