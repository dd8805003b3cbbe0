"""The part of the C ABI that the tests and the benchmark call, through ctypes.

ROWSIFT_LIBRARY names the shared library.
"""

import ctypes
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from ctypes import byref, c_char_p, c_size_t, c_uint32, c_uint64, c_void_p
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa

LIBRARY = ctypes.CDLL(os.environ["ROWSIFT_LIBRARY"])
LIBRARY.rowsift_live_bytes.restype = c_size_t
INT96_MICROS = 1
OK, IO = 0, 4
CACHE_HITS, CACHE_MISSES, CACHE_BYTES = range(3)
PEAK_MEMORY = 7
USUAL: dict[str, object] = {"int96": INT96_MICROS, "verify_checksums": True}

# Room for Arrow's structs, whose fields only pyarrow reads.
ArrowSchema, ArrowArray, ArrowArrayStream = (c_void_p * words for words in (9, 10, 5))


class RowsiftError(Exception):
    """A status other than OK, with its message."""


def call(name: str, *arguments: object) -> None:
    error = ctypes.create_string_buffer(512)
    if getattr(LIBRARY, f"rowsift_{name}")(*arguments, error) != 0:
        raise RowsiftError(error.value.decode())


def live_bytes() -> int:
    return int(LIBRARY.rowsift_live_bytes())


def make(stack: ExitStack, kind: str, verb: str, *arguments: object) -> c_void_p:
    """Makes a handle that is released with `stack`."""
    handle = c_void_p()
    call(f"{kind}_{verb}", *arguments, byref(handle))
    stack.callback(getattr(LIBRARY, f"rowsift_{kind}_release"), handle)
    return handle


class Request(ctypes.Structure):
    _fields_ = (("offset", c_uint64), ("len", c_size_t), ("buffer", c_void_p))


def read_source(descriptor: int, requests: Any, length: int, error: int) -> int:
    for request in requests[:length]:
        stored = os.pread(descriptor, request.len, request.offset)
        if len(stored) < request.len:
            return IO
        ctypes.memmove(request.buffer, stored, request.len)
    return OK


ReadFn = ctypes.CFUNCTYPE(ctypes.c_int32, c_void_p, ctypes.POINTER(Request), c_size_t, c_void_p)
CALLBACKS = ReadFn(read_source), ctypes.CFUNCTYPE(None, c_void_p)(os.close)


def open_source(stack: ExitStack, path: Path) -> c_void_p:
    """Opens a file that rowsift reads through callbacks, whose context is a file descriptor."""
    source = c_void_p(os.open(path, os.O_RDONLY)), c_uint64(path.stat().st_size)
    no_footer = None, c_size_t(0)
    return make(stack, "parquet_file", "open_source", *source, *CALLBACKS, *no_footer)


def open_file(stack: ExitStack, path: Path, from_source: bool = False) -> c_void_p:
    if from_source:
        return open_source(stack, path)
    return make(stack, "parquet_file", "open_path", os.fsencode(path))


def make_options(stack: ExitStack, columns: Sequence[str] = (), **settings: object) -> c_void_p:
    """Each of `settings` is a setter's name, and its argument: a size, a flag or a handle."""
    options = make(stack, "parquet_options", "new")
    for name, value in settings.items():
        argument = c_size_t(value) if type(value) is int else value
        call(f"parquet_options_set_{name}", options, argument)
    for column in columns:
        call("parquet_options_add_column", options, byref(c_char_p(column.encode())), c_size_t(1))
    return options


def count(kind: str, handle: c_void_p, counter: int) -> int:
    value = c_uint64()
    call(f"{kind}_counter", handle, c_uint32(counter), byref(value))
    return value.value


def make_selection(stack: ExitStack, positions: npt.ArrayLike) -> c_void_p:
    rows = np.ascontiguousarray(positions, np.uint64)
    array = c_void_p(rows.ctypes.data), c_size_t(len(rows))
    return make(stack, "selection", "from_positions", *array)


def positions_of(selection: c_void_p) -> npt.NDArray[np.uint64]:
    cardinality = c_uint64()
    call("selection_cardinality", selection, byref(cardinality))
    rows = np.empty(cardinality.value + 1, np.uint64)
    with ExitStack() as stack:
        reader = make(stack, "selection_reader", "open", selection)
        array = c_void_p(rows.ctypes.data), c_size_t(len(rows))
        call("selection_reader_next", reader, *array, byref(c_size_t()))
    return rows[:-1]


class Reader:
    """Use it in a `with` block."""

    def __init__(self, verb: str, *arguments: object) -> None:
        self._handle = c_void_p()
        call(f"parquet_reader_{verb}", *arguments, byref(self._handle))

    @staticmethod
    def of(
        path: Path,
        positions: npt.ArrayLike,
        columns: Sequence[str] = (),
        from_source: bool = False,
        **settings: object,
    ) -> "Reader":
        """Reads the rows at ascending `positions`."""
        with ExitStack() as stack:
            include, file = make_selection(stack, positions), open_file(stack, path, from_source)
            options = make_options(stack, columns, **(USUAL | settings))
            return Reader("open", file, include, None, options)

    @staticmethod
    def take(file: c_void_p, positions: npt.ArrayLike, options: c_void_p) -> "Reader":
        rows = np.ascontiguousarray(positions, np.uint64)
        return Reader("open_take", file, c_void_p(rows.ctypes.data), c_size_t(len(rows)), options)

    def counter(self, counter: int) -> int:
        return count("parquet_reader", self._handle, counter)

    def __enter__(self) -> "Reader":
        return self

    def __exit__(self, *exception: object) -> None:
        LIBRARY.rowsift_parquet_reader_release(self._handle)
        self._handle = c_void_p()

    def schema(self) -> pa.Schema:
        schema = ArrowSchema()
        call("parquet_reader_schema", self._handle, schema)
        return pa.Schema._import_from_c(ctypes.addressof(schema))

    def batches(self) -> Iterator[pa.RecordBatch]:
        schema, batch, rows = self.schema(), ArrowArray(), c_size_t()
        while True:
            call("parquet_reader_next", self._handle, batch, byref(rows))
            if rows.value == 0:
                return
            yield pa.RecordBatch._import_from_c(ctypes.addressof(batch), schema)

    def into_stream(self) -> pa.RecordBatchReader:
        stream, handle = ArrowArrayStream(), self._handle
        self._handle = c_void_p()
        call("parquet_reader_into_stream", handle, stream)
        return pa.RecordBatchReader._import_from_c(ctypes.addressof(stream))

    def read_all(self) -> pa.Table:
        return self.into_stream().read_all()
