//! Raw C arguments to Rust values. NULL and impossible sizes become errors that name the argument.

use std::ffi::CStr;
use std::mem::MaybeUninit;

use libc::c_char;

use crate::error::{Error, Result};
use crate::panic;

pub(super) fn null(name: &str) -> Error {
    Error::invalid_argument(format_args!("`{name}` is NULL"))
}

/// # Safety
/// `pointer` is NULL or a live value that nothing changes during `'a`.
pub(super) unsafe fn shared<'a, T>(pointer: *const T, name: &str) -> Result<&'a T> {
    // SAFETY: the caller's promise.
    unsafe { pointer.as_ref() }.ok_or_else(|| null(name))
}

/// # Safety
/// `pointer` is NULL or a live value that nothing else touches during `'a`.
pub(super) unsafe fn exclusive<'a, T>(pointer: *mut T, name: &str) -> Result<&'a mut T> {
    // SAFETY: the caller's promise.
    unsafe { pointer.as_mut() }.ok_or_else(|| null(name))
}

/// # Safety
/// `pointer` is NULL or a NUL-terminated string that lives for `'a`.
pub(super) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a CStr> {
    if pointer.is_null() {
        return Err(null(name));
    }
    // SAFETY: the caller's promise.
    Ok(unsafe { CStr::from_ptr(pointer) })
}

pub(super) fn utf8<'a>(text: &'a CStr, name: &str) -> Result<&'a str> {
    let invalid = |_| Error::invalid_argument(format_args!("`{name}` is not UTF-8"));
    text.to_str().map_err(invalid)
}

/// The names of a column's path.
///
/// # Safety
/// `path` is NULL or `depth` pointers, each as for [`text`].
pub(super) unsafe fn names<'a>(path: *const *const c_char, depth: usize) -> Result<Vec<&'a str>> {
    // SAFETY: the caller's promise.
    unsafe {
        let names = slice(path, depth, "path")?.iter();
        names
            .map(|&name| utf8(text(name, "path[i]")?, "path[i]"))
            .collect()
    }
}

fn check_array<T>(pointer: *const T, len: usize, name: &str) -> Result<()> {
    if pointer.is_null() {
        Err(null(name))
    } else if !pointer.is_aligned() {
        Err(Error::invalid_argument(format_args!(
            "`{name}` is not aligned for its type"
        )))
    } else if len > isize::MAX as usize / size_of::<T>() {
        Err(Error::invalid_argument(format_args!(
            "no memory can hold the {len} elements of `{name}`"
        )))
    } else {
        Ok(())
    }
}

/// An input array. NULL with length 0 is empty.
///
/// # Safety
/// `pointer` is NULL or `len` values that nothing changes during `'a`.
pub(super) unsafe fn slice<'a, T>(pointer: *const T, len: usize, name: &str) -> Result<&'a [T]> {
    if len == 0 {
        return Ok(&[]);
    }
    check_array(pointer, len, name)?;
    // SAFETY: checked above, and the caller's promise.
    Ok(unsafe { std::slice::from_raw_parts(pointer, len) })
}

/// An output array, which C need not have initialized. NULL with capacity 0 is empty.
///
/// # Safety
/// `pointer` is NULL or room for `capacity` values that nothing else touches during `'a`.
pub(super) unsafe fn buffer<'a, T>(
    pointer: *mut T,
    capacity: usize,
    name: &str,
) -> Result<&'a mut [MaybeUninit<T>]> {
    if capacity == 0 {
        return Ok(&mut []);
    }
    check_array(pointer, capacity, name)?;
    // SAFETY: checked above, and the caller's promise.
    Ok(unsafe { std::slice::from_raw_parts_mut(pointer.cast(), capacity) })
}

/// An output argument, set at once to what it must hold after a failure.
///
/// Call it ahead of `status::run`, so that the output is set whichever way the call fails.
///
/// # Safety
/// `pointer` is NULL or room for a value that nothing else touches during `'a`.
pub(super) unsafe fn output<'a, T>(
    pointer: *mut T,
    on_failure: T,
    name: &str,
) -> Result<&'a mut T> {
    // SAFETY: the caller's promise; the old content is never read.
    let room = unsafe { exclusive(pointer.cast::<MaybeUninit<T>>(), name) }?;
    Ok(room.write(on_failure))
}

/// Gives `value` to C, which hands it back to [`release`].
pub(super) fn into_handle<T>(value: T) -> *mut T {
    Box::into_raw(Box::new(value))
}

/// # Safety
/// `handle` is NULL, or came from [`into_handle`] and is not used again.
pub(super) unsafe fn release<T>(handle: *mut T) {
    if !handle.is_null() {
        // SAFETY: the caller's promise.
        let value = unsafe { Box::from_raw(handle) };
        // A release function has no status, so a panic in it can only be stopped here.
        let _ = panic::guard(move || {
            drop(value);
            Ok(())
        });
    }
}
