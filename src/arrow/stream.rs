//! A reader as an `ArrowArrayStream`.

use std::ffi::CString;
use std::ptr::{null, null_mut};

use libc::{EINVAL, EIO, ENOMEM, ERANGE, c_char, c_int, c_void};

use super::array::ArrowArray;
use super::schema::ArrowSchema;
use crate::columnar::Batch;
use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::panic;
use crate::parquet::ParquetReader;

/// The `struct ArrowArrayStream` of the Arrow C Stream Interface. Dropping it releases it, unless a
/// consumer has moved it out through a pointer.
#[derive(Debug)]
#[repr(C)]
pub struct ArrowArrayStream {
    get_schema: Option<unsafe extern "C" fn(*mut Self, *mut ArrowSchema) -> c_int>,
    get_next: Option<unsafe extern "C" fn(*mut Self, *mut ArrowArray) -> c_int>,
    get_last_error: Option<unsafe extern "C" fn(*mut Self) -> *const c_char>,
    release: Option<unsafe extern "C" fn(*mut Self)>,
    private_data: *mut c_void,
}

// SAFETY: it owns a reader, which any thread may use.
unsafe impl Send for ArrowArrayStream {}

struct StreamState {
    reader: ParquetReader,
    last_error: Option<CString>,
}

impl ParquetReader {
    /// The rest of the read, as a stream.
    pub fn into_stream(self) -> ArrowArrayStream {
        let owned = Box::new(StreamState {
            reader: self,
            last_error: None,
        });
        ArrowArrayStream {
            get_schema: Some(get_schema),
            get_next: Some(get_next),
            get_last_error: Some(get_last_error),
            release: Some(release),
            private_data: Box::into_raw(owned).cast(),
        }
    }

    /// The next batch as an array and its length, or at the end a released array and 0.
    pub(crate) fn next_array(&mut self) -> Result<(ArrowArray, usize)> {
        let array = self.next_as(|batch| Ok((batch.rows(), batch.into_arrow()?)))?;
        Ok(array.map_or_else(
            || (ArrowArray::released(), 0),
            |(rows, array)| (array, rows),
        ))
    }

    /// The next batch in another form. One that is lost on the way is not followed by the next.
    pub(super) fn next_as<T>(
        &mut self,
        convert: impl FnOnce(Batch) -> Result<T>,
    ) -> Result<Option<T>> {
        let batch = self.next_batch()?;
        self.attempt(|_| batch.map(convert).transpose())
    }

    /// Makes later calls fail, after one whose boundary caught a panic.
    pub(crate) fn poison(&mut self) {
        let failure =
            |_: &mut Self| Err(Error::internal("an earlier call on this reader panicked"));
        let _: Result<()> = panic::guard(|| self.attempt(failure));
    }
}

impl ArrowArrayStream {
    pub(crate) const fn released() -> Self {
        Self {
            get_schema: None,
            get_next: None,
            get_last_error: None,
            release: None,
            private_data: null_mut(),
        }
    }
}

/// # Safety
/// `stream` is NULL, released, or one of ours that no other thread is using.
unsafe fn owned<'a>(stream: *mut ArrowArrayStream) -> Option<&'a mut StreamState> {
    // SAFETY: the caller's promise.
    unsafe {
        let stream = stream.as_ref().filter(|stream| stream.release.is_some())?;
        stream.private_data.cast::<StreamState>().as_mut()
    }
}

/// Writes what `produce` makes to `out`, or `released` if it fails.
///
/// # Safety
/// As for [`owned`], and `out` is NULL or writable.
unsafe fn answer<T>(
    stream: *mut ArrowArrayStream,
    out: *mut T,
    released: T,
    produce: impl FnOnce(&mut ParquetReader) -> Result<T>,
) -> c_int {
    // SAFETY: the caller's promise.
    let Some(owned) = unsafe { owned(stream) }.filter(|_| !out.is_null()) else {
        return EINVAL;
    };
    let (value, code) = match panic::guard(|| produce(&mut owned.reader)) {
        Ok(value) => (value, 0),
        Err(error) => {
            owned.last_error = CString::new(error.to_string().replace('\0', "\\0")).ok();
            if error.kind() == ErrorKind::Internal {
                owned.reader.poison();
            }
            (released, errno(&error))
        }
    };
    // SAFETY: it is writable, and what it held is not ours to drop.
    unsafe { out.write(value) };
    code
}

/// The interface reports failures as errno values, which consumers turn into their own exceptions.
fn errno(error: &Error) -> c_int {
    match error.kind() {
        ErrorKind::InvalidArgument | ErrorKind::Corrupt | ErrorKind::Unsupported => EINVAL,
        ErrorKind::LimitExceeded if error.remedy() == Some(Remedy::MoreMemory) => ENOMEM,
        ErrorKind::LimitExceeded => ERANGE,
        ErrorKind::Io | ErrorKind::Internal => EIO,
    }
}

unsafe extern "C" fn get_schema(stream: *mut ArrowArrayStream, out: *mut ArrowSchema) -> c_int {
    // SAFETY: the interface's rules.
    unsafe {
        answer(stream, out, ArrowSchema::released(), |reader| {
            reader.schema()
        })
    }
}

unsafe extern "C" fn get_next(stream: *mut ArrowArrayStream, out: *mut ArrowArray) -> c_int {
    // SAFETY: the interface's rules.
    unsafe {
        answer(stream, out, ArrowArray::released(), |reader| {
            Ok(reader.next_array()?.0)
        })
    }
}

unsafe extern "C" fn get_last_error(stream: *mut ArrowArrayStream) -> *const c_char {
    // SAFETY: the interface's rules.
    let error = unsafe { owned(stream) }.and_then(|owned| owned.last_error.as_ref());
    error.map_or(null(), |error| error.as_ptr())
}

unsafe extern "C" fn release(stream: *mut ArrowArrayStream) {
    // SAFETY: the interface passes the stream that holds this callback, with its own private data.
    unsafe {
        if let Some(stream) = stream.as_mut().filter(|stream| stream.release.is_some()) {
            stream.release = None;
            let owned = Box::from_raw(stream.private_data.cast::<StreamState>());
            // A release callback has no way to fail.
            let _ = panic::guard(move || {
                drop(owned);
                Ok(())
            });
        }
    }
}

impl Drop for ArrowArrayStream {
    fn drop(&mut self) {
        if let Some(release) = self.release {
            // SAFETY: it has not been released.
            unsafe { release(self) };
        }
    }
}
