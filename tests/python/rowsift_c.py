"""The part of the C ABI that the tests and the benchmark call, through ctypes.

ROWSIFT_LIBRARY names the shared library.
"""

import ctypes
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from ctypes import byref, c_bool, c_char_p, c_size_t, c_uint32, c_uint64, c_void_p
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa

LIBRARY = ctypes.CDLL(os.environ["ROWSIFT_LIBRARY"])
LIBRARY.rowsift_live_bytes.restype = c_size_t
INT96_MICROS = 1
OK, IO = 0, 4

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


def read_source(descriptor: int, requests: Any, count: int, error: int) -> int:
    for request in requests[:count]:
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


class Reader:
    """Reads the rows at `positions`. Use it in a `with` block."""

    def __init__(
        self,
        path: Path,
        positions: npt.ArrayLike,
        columns: Sequence[str] = (),
        batch_size: int = 8192,
        verify_checksums: bool = True,
        from_source: bool = False,
        threads: int = 1,
        int96: int = INT96_MICROS,
        memory_limit: int = 2 << 30,
    ) -> None:
        rows = np.ascontiguousarray(positions, np.uint64)
        self._handle = c_void_p()
        with ExitStack() as stack:
            array = c_void_p(rows.ctypes.data), c_size_t(len(rows))
            include = make(stack, "selection", "from_positions", *array)
            if from_source:
                file = open_source(stack, path)
            else:
                file = make(stack, "parquet_file", "open_path", os.fsencode(path))
            options = make(stack, "parquet_options", "new")
            call("parquet_options_set_batch_size", options, c_size_t(batch_size))
            call("parquet_options_set_threads", options, c_size_t(threads))
            call("parquet_options_set_int96", options, c_uint32(int96))
            call("parquet_options_set_memory_limit", options, c_size_t(memory_limit))
            call("parquet_options_set_verify_checksums", options, c_bool(verify_checksums))
            for column in columns:
                name = c_char_p(column.encode())
                call("parquet_options_add_column", options, byref(name), c_size_t(1))
            call("parquet_reader_open", file, include, None, options, byref(self._handle))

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
