//! The exports for Parquet files, options and readers, and the callbacks of their Arrow structs.

use std::ffi::CStr;
use std::mem::{MaybeUninit, take};
use std::ptr::{dangling_mut, null, null_mut};
use std::sync::{Arc, LazyLock};

use ::arrow::array::{Int32Array, RecordBatch};
use ::parquet::arrow::ArrowWriter;
use libc::{EIO, c_char, c_int, c_void};

use super::survives;
use crate::arrow::{ArrowArray, ArrowArrayStream, ArrowSchema};
use crate::c::bitmaps::rowsift_selection;
use crate::c::parquet::source::rowsift_read_request;
use crate::c::parquet::{cache::*, file::*, filter::*, footer::*, options::*, reader::*};
use crate::c::status::{ROWSIFT_INTERNAL, ROWSIFT_IO, ROWSIFT_OK, rowsift_error, rowsift_status};
use crate::panic::injection;

static FILE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let column = Arc::new(Int32Array::from(vec![1, 2, 3]));
    let batch = RecordBatch::try_from_iter([("n", column as _)]).unwrap();
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), None).unwrap();
    writer.write(&batch).unwrap();
    writer.into_inner().unwrap()
});

/// A context is a reference to [`Call::host`], which counts those that are still to be released.
unsafe extern "C" fn release(context: *mut c_void) {
    // SAFETY: it came from `Call::context`.
    drop(unsafe { Arc::from_raw(context.cast::<u8>()) });
}

extern "C" fn read(
    _: *mut c_void,
    _: *const rowsift_read_request,
    _: usize,
    _: *mut rowsift_error,
) -> rowsift_status {
    ROWSIFT_IO
}

/// Room for an Arrow struct, as C has it: full of what was there before.
struct Room<T>(MaybeUninit<T>);

impl<T> Room<T> {
    fn new() -> Self {
        let mut room = MaybeUninit::<T>::uninit();
        // SAFETY: it is room for one.
        unsafe { room.as_mut_ptr().write_bytes(0xa5, 1) };
        Self(room)
    }

    fn out(&mut self) -> *mut T {
        self.0.as_mut_ptr()
    }

    /// Each of the three structs ends with `release` and `private_data`.
    fn is_released(&self) -> bool {
        // SAFETY: the word is inside the struct, and has been written.
        unsafe { self.0.as_ptr().add(1).cast::<usize>().sub(2).read() == 0 }
    }

    /// Calls its release callback.
    fn release(&mut self) {
        assert!(!self.is_released());
        // SAFETY: the library has written it.
        unsafe { self.0.assume_init_drop() };
        assert!(self.is_released());
    }
}

/// Room for a `rowsift_bytes`.
#[derive(Debug, Default, PartialEq)]
#[repr(C)]
struct Words([usize; 2]);

/// The handles and outputs of one call.
struct Call {
    host: Arc<u8>,
    file: *mut rowsift_parquet_file,
    options: *mut rowsift_parquet_options,
    reader: *mut rowsift_parquet_reader,
    cache: *mut rowsift_cache,
    filter: *mut rowsift_filter,
    new_cache: *mut rowsift_cache,
    new_filter: *mut rowsift_filter,
    new_selection: *mut rowsift_selection,
    new_file: *mut rowsift_parquet_file,
    new_options: *mut rowsift_parquet_options,
    new_reader: *mut rowsift_parquet_reader,
    count: usize,
    number: u64,
    bytes: Words,
    schema: Room<ArrowSchema>,
    batch: Room<ArrowArray>,
    stream: Room<ArrowArrayStream>,
}

impl Call {
    /// Its outputs hold what no failure leaves in them.
    fn new() -> Self {
        let mut call = Self {
            host: Arc::new(0),
            file: null_mut(),
            options: null_mut(),
            reader: null_mut(),
            cache: null_mut(),
            filter: null_mut(),
            new_cache: dangling_mut(),
            new_filter: dangling_mut(),
            new_selection: dangling_mut(),
            new_file: dangling_mut(),
            new_options: dangling_mut(),
            new_reader: dangling_mut(),
            count: 1,
            number: 1,
            bytes: Words([1; 2]),
            schema: Room::new(),
            batch: Room::new(),
            stream: Room::new(),
        };
        let (bytes, len, host, quiet) = (FILE.as_ptr(), FILE.len(), call.context(), null_mut());
        // SAFETY: the arguments are live.
        let statuses = unsafe {
            [
                rowsift_parquet_file_open_memory(
                    bytes,
                    len,
                    host,
                    Some(release),
                    &mut call.file,
                    quiet,
                ),
                rowsift_parquet_options_new(&mut call.options, quiet),
                rowsift_cache_new(0, &mut call.cache, quiet),
                rowsift_filter_test(
                    &c"n".as_ptr(),
                    1,
                    ROWSIFT_OP_IS_NULL,
                    null(),
                    0,
                    &mut call.filter,
                    quiet,
                ),
                rowsift_parquet_reader_open(
                    call.file,
                    null(),
                    null(),
                    null(),
                    &mut call.reader,
                    quiet,
                ),
            ]
        };
        assert_eq!(statuses, [ROWSIFT_OK; 5]);
        call
    }

    fn context(&self) -> *mut c_void {
        Arc::into_raw(Arc::clone(&self.host)).cast_mut().cast()
    }

    fn next(&mut self) -> rowsift_status {
        // SAFETY: the arguments are live.
        unsafe {
            rowsift_parquet_reader_next(self.reader, self.batch.out(), &mut self.count, null_mut())
        }
    }

    /// An Arrow output is left released, and a reader that the call could move stays failed.
    fn check_after(mut self, name: &str, arguments: &str) {
        assert_eq!(
            self.schema.is_released(),
            arguments.contains("schema"),
            "{name}"
        );
        assert_eq!(
            self.batch.is_released(),
            arguments.contains("batch"),
            "{name}"
        );
        assert_eq!(
            self.stream.is_released(),
            arguments.contains("stream"),
            "{name}"
        );
        let moves = [
            "reader_next",
            "reader_skip",
            "reader_set_batch_size",
            "reader_estimate",
        ];
        if moves.iter().any(|end| name.ends_with(end)) {
            assert_eq!(self.next(), ROWSIFT_INTERNAL, "{name}");
        } else if !self.reader.is_null() {
            assert_eq!((self.next(), self.count), (ROWSIFT_OK, 3), "{name}");
            self.batch.release();
        }
    }

    fn open_stream(&mut self) -> &Callbacks {
        let reader = take(&mut self.reader);
        // SAFETY: the arguments are live, and a stream starts with these callbacks.
        unsafe {
            let status = rowsift_parquet_reader_into_stream(reader, self.stream.out(), null_mut());
            assert_eq!(status, ROWSIFT_OK);
            &*self.stream.out().cast()
        }
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        // SAFETY: each is live or NULL.
        unsafe {
            rowsift_parquet_reader_release(self.reader);
            rowsift_parquet_options_release(self.options);
            rowsift_parquet_file_release(self.file);
            rowsift_cache_release(self.cache);
            rowsift_filter_release(self.filter);
        }
        let released = Arc::strong_count(&self.host) == 1;
        assert!(
            released || std::thread::panicking(),
            "a context was never released"
        );
    }
}

pub(super) fn inject_behind_fallible_exports() -> Vec<&'static str> {
    let (bytes, len, name) = (FILE.as_ptr(), FILE.len(), c"n".as_ptr());
    inject! { call:
        rowsift_parquet_file_open_path(name, &mut call.new_file) [new_file];
        rowsift_parquet_file_open_memory(bytes, len, call.context(), Some(release),
            &mut call.new_file) [new_file];
        rowsift_parquet_file_open_source(call.context(), 99, Some(read), Some(release), null(), 0,
            &mut call.new_file) [new_file];
        rowsift_parquet_file_open_local_source(call.context(), 99, Some(read), Some(release), null(),
            0, &mut call.new_file) [new_file];
        rowsift_parquet_file_with_source(call.file, call.context(), Some(read), Some(release),
            &mut call.new_file) [new_file];
        rowsift_parquet_file_schema(call.file, call.schema.out()) [];
        rowsift_parquet_file_rows(call.file, &mut call.number) [number];
        rowsift_parquet_file_row_groups(call.file, null_mut(), 0, &mut call.count) [count];
        rowsift_parquet_file_uncompressed_sizes(call.file, null_mut(), 0, &mut call.count) [count];
        rowsift_parquet_file_key_values(call.file, null_mut(), 0, &mut call.count) [count];
        rowsift_parquet_file_created_by(call.file, (&raw mut call.bytes).cast()) [bytes];

        rowsift_parquet_options_new(&mut call.new_options) [new_options];
        rowsift_parquet_options_add_column(call.options, &name, 1) [];
        rowsift_parquet_options_add_field_id(call.options, 1) [];
        rowsift_parquet_options_set_no_columns(call.options) [];
        rowsift_parquet_options_set_batch_size(call.options, 1) [];
        rowsift_parquet_options_set_position_column(call.options, name) [];
        rowsift_parquet_options_set_limit(call.options, 1) [];
        rowsift_parquet_options_set_split(call.options, 0, 1) [];
        rowsift_parquet_options_set_int96(call.options, 1) [];
        rowsift_parquet_options_set_strings_as_binary(call.options, true) [];
        rowsift_parquet_options_set_verify_checksums(call.options, true) [];
        rowsift_parquet_options_set_ignore_offset_index(call.options, true) [];
        rowsift_parquet_options_set_read_ahead(call.options, 1) [];
        rowsift_parquet_options_set_merge_gap(call.options, 1) [];
        rowsift_parquet_options_set_memory_limit(call.options, 1 << 20) [];
        rowsift_parquet_options_set_threads(call.options, 2) [];
        rowsift_parquet_options_set_dictionaries(call.options, true) [];
        rowsift_parquet_options_set_string_views(call.options, true) [];
        rowsift_parquet_options_set_restore_types(call.options, true) [];
        rowsift_parquet_options_set_cache(call.options, call.cache) [];

        rowsift_cache_new(1, &mut call.new_cache) [new_cache];
        rowsift_cache_counter(call.cache, 0, &mut call.number) [number];
        rowsift_parquet_file_with_identity(call.file, bytes, 4, &mut call.new_file) [new_file];
        rowsift_parquet_reader_open_take(call.file, &0, 1, null(), &mut call.new_reader)
            [new_reader];

        rowsift_filter_test(&name, 1, ROWSIFT_OP_IN, null(), 0, &mut call.new_filter) [new_filter];
        rowsift_filter_and(call.filter, call.filter, &mut call.new_filter) [new_filter];
        rowsift_filter_or(call.filter, call.filter, &mut call.new_filter) [new_filter];
        rowsift_filter_not(call.filter, &mut call.new_filter) [new_filter];
        rowsift_parquet_file_select(call.file, call.filter, null(), null(), null(), 0,
            &mut call.new_selection) [new_selection];

        rowsift_parquet_reader_open(call.file, null(), null(), call.options, &mut call.new_reader)
            [new_reader];
        rowsift_parquet_reader_schema(call.reader, call.schema.out()) [];
        rowsift_parquet_reader_next(call.reader, call.batch.out(), &mut call.count) [count];
        rowsift_parquet_reader_skip(call.reader, 1, &mut call.number) [number];
        rowsift_parquet_reader_set_batch_size(call.reader, 1) [];
        rowsift_parquet_reader_counter(call.reader, 0, &mut call.number) [number];
        rowsift_parquet_reader_estimate(call.reader, 0, &mut call.number) [number];
        rowsift_parquet_reader_into_stream(take(&mut call.reader), call.stream.out()) [];
    }
}

pub(super) fn inject_behind_releases() -> Vec<&'static str> {
    let mut call = Call::new();
    // SAFETY: each handle is live, and is not used again.
    unsafe {
        survives(|| rowsift_parquet_options_release(take(&mut call.options)));
        survives(|| rowsift_parquet_file_release(take(&mut call.file)));
        survives(|| rowsift_parquet_reader_release(take(&mut call.reader)));
        survives(|| rowsift_cache_release(take(&mut call.cache)));
        survives(|| rowsift_filter_release(take(&mut call.filter)));
    }
    vec![
        "rowsift_cache_release",
        "rowsift_filter_release",
        "rowsift_parquet_options_release",
        "rowsift_parquet_file_release",
        "rowsift_parquet_reader_release",
    ]
}

/// The start of a stream, as C sees it.
#[derive(Clone, Copy)]
#[repr(C)]
struct Callbacks {
    get_schema: unsafe extern "C" fn(*mut ArrowArrayStream, *mut ArrowSchema) -> c_int,
    get_next: unsafe extern "C" fn(*mut ArrowArrayStream, *mut ArrowArray) -> c_int,
    get_last_error: unsafe extern "C" fn(*mut ArrowArrayStream) -> *const c_char,
}

#[test]
fn a_panic_behind_a_stream_is_its_error_from_then_on() {
    for asks_for_schema in [true, false] {
        let mut call = Call::new();
        let callbacks = *call.open_stream();
        let stream = call.stream.out();
        injection::arm();
        // SAFETY: the stream and the outputs are live.
        unsafe {
            if asks_for_schema {
                assert_eq!((callbacks.get_schema)(stream, call.schema.out()), EIO);
                assert!(call.schema.is_released());
            } else {
                assert_eq!((callbacks.get_next)(stream, call.batch.out()), EIO);
                assert!(call.batch.is_released());
            }
            let message = CStr::from_ptr((callbacks.get_last_error)(stream));
            assert_eq!(message, c"rowsift panicked: injected panic");
            assert_eq!((callbacks.get_next)(stream, call.batch.out()), EIO);
        }
        call.stream.release();
    }
}

#[test]
fn a_panic_behind_the_release_of_a_stream_still_releases_it() {
    let mut call = Call::new();
    let callbacks = *call.open_stream();
    // SAFETY: the stream and the outputs are live.
    unsafe {
        assert_eq!(
            (callbacks.get_schema)(call.stream.out(), call.schema.out()),
            0
        );
        assert_eq!((callbacks.get_next)(call.stream.out(), call.batch.out()), 0);
    }
    survives(|| call.stream.release());
    call.schema.release();
    call.batch.release();
}
