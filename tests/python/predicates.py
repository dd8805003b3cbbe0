"""Predicates that can be given both to rowsift and, as SQL, to DuckDB."""

import ctypes
import datetime
from contextlib import ExitStack
from ctypes import byref, c_char_p, c_double, c_int32, c_int64, c_size_t, c_uint32, c_void_p
from dataclasses import dataclass
from decimal import Decimal

from rowsift_c import LIBRARY, call, make

EXACT, PAGES = 0, 1
OPS = ("=", "<>", "<", "<=", ">", ">=", "IN", "IS NULL", "STARTS WITH")
BOOLEAN, NUMBER, WIDE_NUMBER, FLOAT, BYTES = range(1, 6)
EPOCH = datetime.datetime(1970, 1, 1)

Value = bool | int | float | str | bytes | Decimal | datetime.date | datetime.time


class Literal(ctypes.Structure):
    _fields_ = (
        ("kind", c_uint32),
        ("scale", c_int32),
        ("integer", c_int64),
        ("real", c_double),
        ("bytes", c_char_p),
        ("len", c_size_t),
    )


def number(digits: int, scale: int) -> Literal:
    if abs(digits) < 2**63:
        return Literal(NUMBER, scale, digits)
    return Literal(WIDE_NUMBER, scale, 0, 0, digits.to_bytes(40, "little", signed=True), 40)


def literal(value: Value) -> Literal:
    match value:
        case bool():
            return Literal(BOOLEAN, 0, value)
        case int():
            return number(value, 0)
        case float():
            return Literal(FLOAT, 0, 0, value)
        case str():
            return literal(value.encode())
        case bytes():
            return Literal(BYTES, 0, 0, 0, value, len(value))
        case Decimal():
            whole, _, fraction = f"{value:f}".partition(".")
            return number(int(whole + fraction), len(fraction))
        case datetime.datetime():
            return number((value - EPOCH) // datetime.timedelta(microseconds=1), 6)
        case datetime.date():
            return number((value - EPOCH.date()).days, 0)
        case datetime.time():
            return literal(datetime.datetime.combine(EPOCH, value))


def sql_literal(value: Value) -> str:
    match value:
        case bool() | int():
            return str(value)
        case float():
            return f"'{value}'::DOUBLE"
        case str():
            return "'" + value.replace("'", "''") + "'"
        case bytes():
            return f"from_hex('{value.hex()}')"
        case Decimal():
            return f"{value:f}"
        case datetime.datetime():
            return f"TIMESTAMP '{value}'"
        case datetime.date():
            return f"DATE '{value}'"
        case datetime.time():
            return f"TIME '{value}'"


@dataclass(frozen=True)
class Compare:
    """`column` is a path, with a point between its names, and `op` is one of OPS."""

    column: str
    op: str
    values: tuple[Value, ...] = ()

    def sql(self) -> str:
        column = ".".join(f'"{name}"' for name in self.column.split("."))
        values = ", ".join(map(sql_literal, self.values))
        forms = {"IN": f"{column} IN ({values})", "STARTS WITH": f"starts_with({column}, {values})"}
        return forms.get(self.op, f"{column} {self.op} {values}")

    def build(self, stack: ExitStack) -> c_void_p:
        names = self.column.encode().split(b".")
        path = (c_char_p * len(names))(*names), c_size_t(len(names))
        literals = (Literal * len(self.values))(*map(literal, self.values))
        op = c_uint32(OPS.index(self.op) + 1)
        return make(stack, "filter", "test", *path, op, literals, c_size_t(len(literals)))


@dataclass(frozen=True)
class Combine:
    """`op` is "not" of one operand, or "and" or "or" of several."""

    op: str
    operands: tuple["Predicate", ...]

    def sql(self) -> str:
        operands = f" {self.op} ".join(f"({operand.sql()})" for operand in self.operands)
        return f"not {operands}" if self.op == "not" else operands

    def build(self, stack: ExitStack) -> c_void_p:
        whole, *others = (operand.build(stack) for operand in self.operands)
        if self.op == "not":
            return make(stack, "filter", "not", whole)
        for other in others:
            whole = make(stack, "filter", self.op, whole, other)
        return whole


Predicate = Compare | Combine


def select(
    stack: ExitStack,
    file: c_void_p,
    predicate: Predicate,
    options: c_void_p | None = None,
    precision: int = EXACT,
) -> c_void_p:
    """Makes a selection that is released with `stack`."""
    selection, arguments = c_void_p(), (predicate.build(stack), None, None, options)
    call("parquet_file_select", file, *arguments, c_uint32(precision), byref(selection))
    stack.callback(LIBRARY.rowsift_selection_release, selection)
    return selection
