//! rowsift through its C ABI, from a path and a serialized bitmap to the release of every handle.

use std::ffi::{CStr, CString, c_char, c_void};
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;
use std::{slice, thread};

use arrow::array::StructArray;
use arrow::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi};

use crate::answer::Sink;

type Handle = *mut c_void;
type Error = *mut [c_char; 512];
type ReadFn = unsafe extern "C" fn(*const Remote, *const Request, usize, Error) -> i32;

#[repr(C)]
struct Request {
    offset: u64,
    len: usize,
    buffer: *mut u8,
}

const ROARING32: u32 = 1;
const IO: i32 = 4;
const PAGES_READ: u32 = 4;
const PEAK_MEMORY: u32 = 7;

// `Remote` is only an opaque context to C.
#[allow(improper_ctypes)]
unsafe extern "C" {
    fn rowsift_selection_from_bitmap(
        bytes: *const u8,
        len: usize,
        format: u32,
        out: &mut Handle,
        error: Error,
    ) -> i32;
    fn rowsift_selection_release(selection: Handle);
    fn rowsift_parquet_file_open_path(path: *const c_char, out: &mut Handle, error: Error) -> i32;
    fn rowsift_parquet_file_open_source(
        context: *const Remote,
        size: u64,
        read: ReadFn,
        release: Option<unsafe extern "C" fn(*const Remote)>,
        footer: *const u8,
        footer_len: usize,
        out: &mut Handle,
        error: Error,
    ) -> i32;
    fn rowsift_parquet_file_release(file: Handle);
    fn rowsift_parquet_options_new(out: &mut Handle, error: Error) -> i32;
    fn rowsift_parquet_options_add_column(
        options: Handle,
        path: *const *const c_char,
        depth: usize,
        error: Error,
    ) -> i32;
    fn rowsift_parquet_options_set_threads(options: Handle, threads: usize, error: Error) -> i32;
    fn rowsift_parquet_options_release(options: Handle);
    fn rowsift_parquet_reader_open(
        file: Handle,
        include: Handle,
        exclude: Handle,
        options: Handle,
        out: &mut Handle,
        error: Error,
    ) -> i32;
    fn rowsift_parquet_reader_schema(reader: Handle, out: &mut FFI_ArrowSchema, e: Error) -> i32;
    fn rowsift_parquet_reader_next(
        reader: Handle,
        batch: &mut FFI_ArrowArray,
        rows: &mut usize,
        error: Error,
    ) -> i32;
    fn rowsift_parquet_reader_counter(reader: Handle, id: u32, value: &mut u64, e: Error) -> i32;
    fn rowsift_parquet_reader_release(reader: Handle);
}

/// Calls a function of the C ABI with an error as its last argument, and panics if it fails.
macro_rules! call {
    ($function:ident($($argument:expr),*)) => {{
        let mut error = [0; 512];
        let status = $function($($argument,)* &raw mut error);
        assert_eq!(status, 0, "{:?}", CStr::from_ptr(error.as_ptr()));
    }};
}

/// A local file that takes 20 ms longer over each request, and serves one at a time.
pub struct Remote {
    file: File,
    requests: AtomicUsize,
    bytes: AtomicUsize,
}

impl Remote {
    pub fn open(path: &Path) -> Self {
        Self {
            file: File::open(path).unwrap(),
            requests: AtomicUsize::new(0),
            bytes: AtomicUsize::new(0),
        }
    }

    /// The requests and the bytes so far.
    pub fn served(&self) -> (usize, usize) {
        (self.requests.load(Relaxed), self.bytes.load(Relaxed))
    }

    unsafe extern "C" fn read(this: *const Self, first: *const Request, n: usize, _: Error) -> i32 {
        // SAFETY: the context is the `Remote` that `Read::open` passed, and rowsift passes `n`
        // requests.
        let (this, requests) = unsafe { (&*this, slice::from_raw_parts(first, n)) };
        for request in requests {
            thread::sleep(Duration::from_millis(20));
            this.requests.fetch_add(1, Relaxed);
            this.bytes.fetch_add(request.len, Relaxed);
            // SAFETY: a request's buffer has room for its length.
            let buffer = unsafe { slice::from_raw_parts_mut(request.buffer, request.len) };
            if this.file.read_exact_at(buffer, request.offset).is_err() {
                return IO;
            }
        }
        0
    }
}

#[derive(Clone, Copy)]
pub struct Read<'a> {
    pub path: &'a Path,
    pub bitmap: &'a [u8],
    pub column: Option<&'a CStr>,
    pub threads: usize,
    /// Takes the place of the path.
    pub remote: Option<&'a Remote>,
}

pub struct Outcome {
    pub rows: usize,
    pub pages: u64,
    pub peak_memory: u64,
}

impl<'a> Read<'a> {
    /// Every column, with default options.
    pub fn new(path: &'a Path, bitmap: &'a [u8]) -> Self {
        Self {
            path,
            bitmap,
            column: None,
            threads: 1,
            remote: None,
        }
    }

    /// Releases each batch as it comes.
    pub fn discard(self) -> Outcome {
        self.run(&mut |_, _| ())
    }

    /// Imports each batch into `arrow`.
    pub fn import(self, sink: Sink<'_>) -> Outcome {
        self.run(&mut |batch, schema| {
            // SAFETY: the batch and the schema come from one reader.
            let data = unsafe { from_ffi(batch, schema) };
            sink(StructArray::from(data.unwrap()).into());
        })
    }

    fn run(self, each: &mut dyn FnMut(FFI_ArrowArray, &FFI_ArrowSchema)) -> Outcome {
        let (reader, mut schema) = (self.open(), FFI_ArrowSchema::empty());
        let (mut total, mut pages, mut peak_memory) = (0, 0, 0);
        // SAFETY: the reader is live until the last call, and every output is writable.
        unsafe {
            call!(rowsift_parquet_reader_schema(reader, &mut schema));
            loop {
                let (mut batch, mut rows) = (FFI_ArrowArray::empty(), 0);
                call!(rowsift_parquet_reader_next(reader, &mut batch, &mut rows));
                if rows == 0 {
                    break;
                }
                each(batch, &schema);
                total += rows;
            }
            for (id, value) in [(PAGES_READ, &mut pages), (PEAK_MEMORY, &mut peak_memory)] {
                call!(rowsift_parquet_reader_counter(reader, id, value));
            }
            rowsift_parquet_reader_release(reader);
        }
        Outcome {
            rows: total,
            pages,
            peak_memory,
        }
    }

    fn open(self) -> Handle {
        let [mut include, mut file, mut options, mut reader] = [null_mut(); 4];
        let path = CString::new(self.path.as_os_str().as_encoded_bytes()).unwrap();
        let (bytes, len) = (self.bitmap.as_ptr(), self.bitmap.len());
        // SAFETY: each handle is used between its making and its release, and `remote` outlives
        // the reader, which `run` releases.
        unsafe {
            call!(rowsift_selection_from_bitmap(
                bytes,
                len,
                ROARING32,
                &mut include
            ));
            match self.remote {
                None => call!(rowsift_parquet_file_open_path(path.as_ptr(), &mut file)),
                Some(remote) => {
                    let (size, read) = (remote.file.metadata().unwrap().len(), Remote::read);
                    call!(rowsift_parquet_file_open_source(
                        remote,
                        size,
                        read,
                        None,
                        null(),
                        0,
                        &mut file
                    ));
                }
            }
            call!(rowsift_parquet_options_new(&mut options));
            call!(rowsift_parquet_options_set_threads(options, self.threads));
            if let Some(name) = self.column {
                call!(rowsift_parquet_options_add_column(
                    options,
                    &name.as_ptr(),
                    1
                ));
            }
            call!(rowsift_parquet_reader_open(
                file,
                include,
                null_mut(),
                options,
                &mut reader
            ));
            rowsift_parquet_options_release(options);
            rowsift_parquet_file_release(file);
            rowsift_selection_release(include);
        }
        reader
    }
}
