//! How a call reports its outcome to C: a status, and a message in the caller's struct.
#![allow(non_camel_case_types)]

use libc::c_char;

use super::arguments::{into_handle, output};
use crate::error::{Error, ErrorKind, Result};
use crate::panic;

/// The outcome of a call: `ROWSIFT_OK`, or one of the failures below.
pub type rowsift_status = i32;

/// The call succeeded.
pub const ROWSIFT_OK: rowsift_status = 0;
/// The call itself is wrong. A reader is left as it was.
pub const ROWSIFT_INVALID_ARGUMENT: rowsift_status = 1;
/// The bytes are damaged, or are not in the named format.
pub const ROWSIFT_CORRUPT: rowsift_status = 2;
/// The input is valid, but uses something that rowsift does not read.
pub const ROWSIFT_UNSUPPORTED: rowsift_status = 3;
/// The file system or the host's read function failed.
pub const ROWSIFT_IO: rowsift_status = 4;
/// The input or the work is past a stated limit.
pub const ROWSIFT_LIMIT_EXCEEDED: rowsift_status = 5;
/// The output does not fit. The count says how much room it needs.
pub const ROWSIFT_BUFFER_TOO_SMALL: rowsift_status = 6;
/// A fault in rowsift.
pub const ROWSIFT_INTERNAL: rowsift_status = 7;

/// Receives the cause of a failure. The caller owns it, and may pass NULL instead.
#[repr(C)]
pub struct rowsift_error {
    /// NUL-terminated UTF-8, written only on failure. The wording may change between releases.
    pub message: [c_char; 512],
}

/// Runs the body of an export, and reports its error or its panic.
///
/// # Safety
/// `error` is NULL or writable.
#[inline]
pub(super) unsafe fn run(
    error: *mut rowsift_error,
    body: impl FnOnce() -> Result<()>,
) -> rowsift_status {
    match panic::guard(body) {
        Ok(()) => ROWSIFT_OK,
        // SAFETY: the caller vouches for `error`.
        Err(failure) => unsafe { fail(error, status_of(&failure), &failure.to_string()) },
    }
}

/// Runs an export that has one output: its pointer, its value after a failure, and its name.
///
/// # Safety
/// The output and `error` are NULL or writable.
#[inline]
pub(super) unsafe fn answer<T>(
    (out, on_failure, name): (*mut T, T, &str),
    error: *mut rowsift_error,
    body: impl FnOnce() -> Result<T>,
) -> rowsift_status {
    // SAFETY: the caller's promise.
    unsafe {
        let out = output(out, on_failure, name);
        run(error, || {
            let out = out?;
            *out = body()?;
            Ok(())
        })
    }
}

/// Runs an export that makes a handle.
///
/// # Safety
/// `out` and `error` are NULL or writable.
pub(super) unsafe fn make<T>(
    out: *mut *mut T,
    error: *mut rowsift_error,
    body: impl FnOnce() -> Result<T>,
) -> rowsift_status {
    let out = (out, std::ptr::null_mut(), "out");
    // SAFETY: the caller's promise.
    unsafe { answer(out, error, || body().map(into_handle)) }
}

/// Turns the `status` of a call into BUFFER_TOO_SMALL if its `needed` things did not fit.
///
/// # Safety
/// `error` is NULL or writable.
#[inline]
pub(super) unsafe fn check_room(
    status: rowsift_status,
    needed: usize,
    things: &str,
    capacity: usize,
    error: *mut rowsift_error,
) -> rowsift_status {
    if status != ROWSIFT_OK || needed <= capacity {
        return status;
    }
    let message = format!("there are {needed} {things}, and room for {capacity}");
    // SAFETY: the caller's promise.
    unsafe { fail(error, ROWSIFT_BUFFER_TOO_SMALL, &message) }
}

/// Writes as many whole characters of `message` as fit, and returns `status`.
///
/// # Safety
/// `error` is NULL or writable.
#[cold]
pub(super) unsafe fn fail(
    error: *mut rowsift_error,
    status: rowsift_status,
    message: &str,
) -> rowsift_status {
    if !error.is_null() {
        let mut text = message.replace('\0', "\\0");
        while text.len() >= size_of::<rowsift_error>() {
            text.pop();
        }
        text.push('\0');
        // SAFETY: `error` is writable, and `text` with its NUL is no longer than it.
        unsafe { error.cast::<u8>().copy_from(text.as_ptr(), text.len()) };
    }
    status
}

fn status_of(error: &Error) -> rowsift_status {
    match error.kind() {
        ErrorKind::InvalidArgument => ROWSIFT_INVALID_ARGUMENT,
        ErrorKind::Corrupt => ROWSIFT_CORRUPT,
        ErrorKind::Unsupported => ROWSIFT_UNSUPPORTED,
        ErrorKind::Io => ROWSIFT_IO,
        ErrorKind::LimitExceeded => ROWSIFT_LIMIT_EXCEEDED,
        ErrorKind::Internal => ROWSIFT_INTERNAL,
    }
}
