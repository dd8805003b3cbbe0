"""Has pyarrow write the Parquet files that the Java tests read.

usage: write_files.py DIRECTORY
"""

import datetime
import random
import struct
import sys
from decimal import Context, Decimal
from pathlib import Path
from typing import Any

import by_hand
import pyarrow as pa
import pyarrow.parquet as pq

# ColumnsTest lists what each of these is called in Java.
TYPES = [
    pa.null(),
    pa.bool_(),
    *(pa.int8(), pa.int16(), pa.int32(), pa.int64()),
    *(pa.uint8(), pa.uint16(), pa.uint32(), pa.uint64()),
    *(pa.float16(), pa.float32(), pa.float64()),
    *(pa.decimal128(9, 2), pa.decimal128(18, 0), pa.decimal128(38, 10), pa.decimal256(60, 5)),
    *(pa.date32(), pa.time32("ms"), pa.time64("us"), pa.time64("ns")),
    *(pa.timestamp("ms"), pa.timestamp("us", "UTC"), pa.timestamp("ns")),
    *(pa.string(), pa.binary(), pa.binary(3)),
    pa.list_(pa.list_(pa.bool_())),
    pa.map_(pa.string(), pa.int32()),
    pa.struct([("a", pa.int16()), ("b", pa.list_(pa.struct([("c", pa.string())])))]),
]


def scalar(kind: pa.DataType, rng: random.Random) -> tuple[Any, str]:
    """Returns a value that is not null, and the text that the tests' class Values makes of it."""
    if pa.types.is_boolean(kind):
        flag = rng.random() < 0.5
        return flag, str(flag).lower()
    if pa.types.is_floating(kind):
        real = rng.randrange(-999, 999) / 4
        bits = struct.unpack("h", struct.pack("e", real))[0]
        return real, str(bits if pa.types.is_float16(kind) else real)
    if pa.types.is_decimal(kind):
        unscaled = rng.randrange(1 - 10**kind.precision, 10**kind.precision)
        exact = Decimal(unscaled).scaleb(-kind.scale, Context(prec=kind.precision))
        return exact, format(exact, "f")
    if pa.types.is_string(kind):
        text = "".join(rng.choices("ab é€😀", k=rng.randrange(9)))
        return text, text
    if pa.types.is_binary(kind) or pa.types.is_fixed_size_binary(kind):
        data = rng.randbytes(rng.randrange(9) if pa.types.is_binary(kind) else kind.byte_width)
        return data, data.hex()
    if pa.types.is_time(kind):
        number = rng.randrange(86_400_000)
    else:
        signed = not pa.types.is_unsigned_integer(kind)
        number = int.from_bytes(rng.randbytes(kind.byte_width), signed=signed)
    return number, str(number)


def value(kind: pa.DataType, rng: random.Random) -> tuple[Any, str]:
    """Like `scalar`, for any type, and null at times."""
    if pa.types.is_null(kind) or rng.random() < 0.15:
        return None, "null"
    if pa.types.is_list(kind):
        parts = [value(kind.value_type, rng) for _ in range(rng.randrange(4))]
    elif pa.types.is_struct(kind):
        parts = [value(field.type, rng) for field in kind]
    elif pa.types.is_map(kind):
        items = enumerate(value(kind.item_type, rng) for _ in range(rng.randrange(4)))
        parts = [((f"k{key}", item), f"k{key}={text}") for key, (item, text) in items]
    else:
        return scalar(kind, rng)
    return tuple(part for part, _ in parts), f"[{', '.join(text for _, text in parts)}]"


def write_types(directory: Path) -> None:
    """types.parquet has a column of each type, and types.txt a line for each of its rows."""
    rng = random.Random(1)
    rows = [[value(kind, rng) for kind in TYPES] for _ in range(1000)]
    columns = {
        f"c{index}": pa.array([row[index][0] for row in rows], kind)
        for index, kind in enumerate(TYPES)
    }
    pq.write_table(
        pa.table(columns),
        directory / "types.parquet",
        row_group_size=400,
        max_rows_per_page=50,
        write_page_index=True,
    )
    lines = ("|".join(text for _, text in row) + "\n" for row in rows)
    (directory / "types.txt").write_text("".join(lines), encoding="utf-8")


def write_rows(path: Path, rows: int, group_rows: int) -> None:
    """Pages of 1,000 rows. Row n holds n, "row-n", n / 2 unless 10 divides n, and 0..n % 4."""
    fields = [
        pa.field("id", pa.int64(), nullable=False),
        pa.field("name", pa.string()),
        pa.field("score", pa.float64()),
        pa.field("tags", pa.list_(pa.int32())),
    ]
    schema = pa.schema(
        [field.with_metadata({"PARQUET:field_id": f"{n}"}) for n, field in enumerate(fields, 1)],
        metadata={"größe": "€"},
    )
    columns = [
        list(range(rows)),
        [f"row-{n}" for n in range(rows)],
        [n / 2 if n % 10 else None for n in range(rows)],
        [list(range(n % 4)) for n in range(rows)],
    ]
    pq.write_table(
        pa.table(columns, schema=schema),
        path,
        compression="zstd",
        use_dictionary=False,
        row_group_size=group_rows,
        max_rows_per_page=1000,
        write_page_index=True,
        write_page_checksum=True,
    )


def write_odd_values(directory: Path) -> None:
    """One row: the year 9999 as INT96, and a string that is not UTF-8."""
    columns = {
        "late": pa.array([datetime.datetime.fromisoformat("9999-12-31")], pa.timestamp("us")),
        "text": pa.array([b"\xc1"]).view(pa.string()),
    }
    path = directory / "odd-values.parquet"
    pq.write_table(pa.table(columns), path, use_deprecated_int96_timestamps=True)


def write_diagonal(path: Path) -> None:
    """40 rows and columns of one byte each, but for 1 MiB in row n of column n."""
    columns = {
        f"c{column}": [bytes(1 << 20 if row == column else 1) for row in range(40)]
        for column in range(40)
    }
    pq.write_table(pa.table(columns), path, compression="zstd", row_group_size=1)


def write_restored(path: Path) -> None:
    """Types that only ARROW:schema tells."""
    columns = {
        "span": pa.array([5, None], pa.duration("ms")),
        "at": pa.array([1, 2], pa.timestamp("us", "Asia/Tokyo")),
        "pair": pa.array([[1, 2], [3, 4]], pa.list_(pa.int32(), 2)),
        "doc": pa.array(["[]", "{}"], pa.json_()),
    }
    pq.write_table(pa.table(columns), path)


def main() -> None:
    directory = Path(sys.argv[1])
    directory.mkdir(parents=True, exist_ok=True)
    write_types(directory)
    write_rows(directory / "rows.parquet", 100_000, 25_000)
    write_rows(directory / "ten-rows.parquet", 10, 10)
    write_rows(directory / "two-groups.parquet", 200, 100)
    write_odd_values(directory)
    write_restored(directory / "restored.parquet")
    write_diagonal(directory / "diagonal.parquet")
    for depth in (60, 127):
        by_hand.write_deep(directory / f"deep-{depth}.parquet", depth)
    by_hand.write_null_key(directory / "null-key.parquet")
    zeros = pa.table({"zero": pa.repeat(0, 1 << 23)})
    pq.write_table(zeros, directory / "zeros.parquet", row_group_size=len(zeros))


if __name__ == "__main__":
    main()
