"""The rows that every writer is given, and the selections that they are read back under."""

import datetime
import decimal
from collections.abc import Callable
from functools import cache

import numpy as np
import numpy.typing as npt
import pyarrow as pa

ROWS = 6000


def scrambled(n: int, bits: int) -> int:
    """Unsigned values whose differences need every bit, with both extremes side by side."""
    extremes = [0, 2**bits - 1, 0, 2 ** (bits - 1)]
    return extremes[n % 50] if n % 50 < 4 else n * n * 0x9E3779B97F4A7C15 % 2**bits


def is_null(n: int) -> bool:
    """Scattered nulls, and a stretch that fills whole pages."""
    return n % 13 == 5 or 3300 <= n < 3900


def numbers(n: int) -> list[int | None]:
    """Mostly short, and now and then longer than a small page."""
    return [None if i == 2 else n + i for i in range(2000 if n % 1500 == 7 else n % 5)]


START = datetime.datetime(1960, 1, 1)
POINT = pa.struct([("x", pa.int32()), ("label", pa.string())])
COLUMNS: dict[str, tuple[pa.DataType, Callable[[int], object]]] = {
    "null": (pa.null(), lambda n: None),
    "absent": (pa.int32(), lambda n: None),
    "constant": (pa.int64(), lambda n: 7),
    "bool": (pa.bool_(), lambda n: n % 3 == 0),
    "int8": (pa.int8(), lambda n: n % 256 - 128),
    "uint16": (pa.uint16(), lambda n: 65535 - n),
    "int32": (pa.int32(), lambda n: scrambled(n, 32) - 2**31),
    "uint32": (pa.uint32(), lambda n: (scrambled(n, 32) + 3 * 10**9) % 2**32),
    "int64": (pa.int64(), lambda n: scrambled(n, 64) - 2**63),
    "uint64": (pa.uint64(), lambda n: 2**64 - 1 - scrambled(n, 64)),
    "half": (pa.float16(), lambda n: np.float16(n)),
    "float": (pa.float32(), lambda n: n / 8),
    "double": (pa.float64(), lambda n: n / 7),
    "string": (pa.string(), lambda n: "é" * (n % 9)),
    "unique": (pa.string(), lambda n: f"row {n}" + "x" * (70_000 if n == 4000 else 0)),
    "binary": (pa.binary(), lambda n: n.to_bytes(2) * (n % 4)),
    "fixed": (pa.binary(3), lambda n: n.to_bytes(3)),
    "price": (pa.decimal128(9, 2), lambda n: decimal.Decimal(n - 99) / 100),
    "wide": (pa.decimal128(30, 0), lambda n: decimal.Decimal((n - 99) * 10**20)),
    "vast": (pa.decimal256(60, 0), lambda n: decimal.Decimal(-n * 10**50)),
    "date": (pa.date32(), lambda n: n - 99),
    "time": (pa.time64("us"), lambda n: n * 1001),
    "instant": (pa.timestamp("us"), lambda n: START + datetime.timedelta(n, 0, n)),
    "numbers": (pa.list_(pa.int32()), numbers),
    "grid": (pa.list_(pa.list_(pa.int64())), lambda n: [[n], None, [], [1, None]][: n % 5]),
    "point": (POINT, lambda n: {"x": n if n % 3 else None, "label": f"p{n % 40}"}),
    "points": (pa.list_(POINT), lambda n: [{"x": i, "label": None} for i in range(n % 4)]),
    "map": (pa.map_(pa.string(), pa.list_(pa.int64())), lambda n: [("k", [n, None][: n % 3])]),
}


@cache
def every_type() -> pa.Table:
    columns = {"id": pa.array(range(ROWS), pa.int64())}
    for name, (kind, value) in COLUMNS.items():
        columns[name] = pa.array([None if is_null(n) else value(n) for n in range(ROWS)], kind)
    return pa.table(columns)


def selections(rows: int) -> dict[str, npt.NDArray[np.int64]]:
    every = np.arange(rows, dtype=np.int64)
    chance = np.random.default_rng(0).random(rows)
    return {
        "none": every[:0],
        "all": every,
        "first": every[:1],
        "last": every[-1:],
        "every seventh": every[3::7],
        "the long lists": every[7::1500],
        "a window in the middle": every[rows // 2 :][:400],
        "a few": every[chance < 0.002],
        "nearly all": every[chance < 0.95],
    }
