"""Writes Parquet files of INT32 columns byte by byte, with schemas that pyarrow does not write."""

import struct
from pathlib import Path

REQUIRED, OPTIONAL, REPEATED = range(3)
INT32, PLAIN, RLE, MAP = 1, 0, 3, 1


class I64(int):
    """A number that Thrift stores as an i64, and not as an i32."""


Struct = dict[int, object]
# The highest repetition and definition levels, then those of each entry, and the values.
Column = tuple[tuple[int, int], list[tuple[int, int]], list[int]]


def varint(number: int) -> bytes:
    low, rest = number & 127, number >> 7
    return bytes([low | 128]) + varint(rest) if rest else bytes([low])


def thrift(value: object) -> tuple[int, bytes]:
    """Returns the type and the bytes of a value in the compact protocol."""
    if isinstance(value, int):
        return 6 if isinstance(value, I64) else 5, varint(2 * value)
    if isinstance(value, str):
        return 8, varint(len(value)) + value.encode()
    if isinstance(value, list):
        items = [thrift(item) for item in value]
        head = bytes([0xF0 | items[0][0]]) + varint(len(items))
        return 9, head + b"".join(data for _, data in items)
    assert isinstance(value, dict)
    out, previous = b"", 0
    for number, field in sorted(value.items()):
        kind, data = thrift(field)
        out += bytes([(number - previous) << 4 | kind]) + data
        previous = number
    return 12, out + b"\0"


def page(column: Column) -> bytes:
    highest, entries, values = column
    body = b""
    for kind in (0, 1):
        if highest[kind]:
            runs = b"".join(bytes([2, entry[kind]]) for entry in entries)
            body += struct.pack("<I", len(runs)) + runs
    body += struct.pack(f"<{len(values)}i", *values)
    header = {1: 0, 2: len(body), 3: len(body), 5: {1: len(entries), 2: PLAIN, 3: RLE, 4: RLE}}
    return thrift(header)[1] + body


def write(path: Path, schema: list[Struct], rows: int, columns: dict[str, Column]) -> None:
    """`schema` has one top-level field, and each column is named by its dotted path."""
    out, chunks = b"PAR1", []
    for name, column in columns.items():
        data, start = page(column), I64(len(out))
        sizes = {5: I64(len(column[1])), 6: I64(len(data)), 7: I64(len(data))}
        about = {1: INT32, 2: [PLAIN, RLE], 3: name.split("."), 4: 0, **sizes, 9: start}
        chunks.append({2: start, 3: about})
        out += data
    group = {1: chunks, 2: I64(len(out) - 4), 3: I64(rows)}
    footer = thrift({1: 1, 2: [{4: "schema", 5: 1}, *schema], 3: I64(rows), 4: [group]})[1]
    path.write_bytes(out + footer + struct.pack("<I", len(footer)) + b"PAR1")


def write_deep(path: Path, depth: int) -> None:
    """Repeated groups named g, around a column v. The first row holds 1 and 2, and the second 3."""
    groups: list[Struct] = [{3: REPEATED, 4: "g", 5: 1}] * depth
    column = (depth, depth), [(0, depth), (depth, depth), (0, depth)], [1, 2, 3]
    write(path, [*groups, {1: INT32, 3: REQUIRED, 4: "v"}], 2, {"g." * depth + "v": column})


def write_null_key(path: Path) -> None:
    """The maps {1: 10, null: 20} and {3: 30}."""
    schema: list[Struct] = [
        {3: REQUIRED, 4: "m", 5: 1, 6: MAP},
        {3: REPEATED, 4: "key_value", 5: 2},
        {1: INT32, 3: OPTIONAL, 4: "key"},
        {1: INT32, 3: REQUIRED, 4: "value"},
    ]
    keys = (1, 2), [(0, 2), (1, 1), (0, 2)], [1, 3]
    values = (1, 1), [(0, 1), (1, 1), (0, 1)], [10, 20, 30]
    write(path, schema, 2, {"m.key_value.key": keys, "m.key_value.value": values})
