//! Schemas, batches and readers as the structs of the Arrow C Data and C Stream Interfaces.
//!
//! No panic leaves a callback, and every array has offset 0, since Arrow Java ignores offsets.

mod array;
mod schema;
mod stream;

pub use self::array::ArrowArray;
pub use self::schema::ArrowSchema;
pub use self::stream::ArrowArrayStream;
use crate::panic;

/// Frees what a struct's `private_data` points to. A release callback has no way to fail.
///
/// # Safety
/// `private` came from `Box::<T>::into_raw`, and is not used again.
unsafe fn free<T>(private: *mut std::ffi::c_void) {
    // SAFETY: the caller's promise.
    let owned = unsafe { Box::from_raw(private.cast::<T>()) };
    let _ = panic::guard(move || {
        drop(owned);
        Ok(())
    });
}
