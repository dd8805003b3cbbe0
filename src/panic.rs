//! Turns a panic into an error, so that none leaves the library.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::error::{Error, ErrorKind, Result};

/// Runs the body of an entry point. A panic in it comes back as [`ErrorKind::Internal`].
#[inline]
pub(crate) fn guard<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    catch(ErrorKind::Internal, "rowsift panicked", || {
        #[cfg(any(test, rowsift_inject_panics))]
        injection::panic_if_armed();
        body()
    })
}

/// Runs `body`, and reports a panic in it as an error of `kind` that starts with `what`.
///
/// The caller must not go on using state that `body` may have left half changed.
#[inline]
pub(crate) fn catch<T>(kind: ErrorKind, what: &str, body: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or_else(|| payload.downcast_ref::<&str>().copied());
        Err(Error::new(kind, text.unwrap_or("no message")).within(what))
    })
}

/// Locks a mutex whose value stays usable after a panic, which has failed its reader already.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Lets tests make an entry point panic. Released builds leave it out.
#[cfg(any(test, rowsift_inject_panics))]
pub(crate) mod injection {
    use std::cell::Cell;

    thread_local!(static ARMED: Cell<bool> = const { Cell::new(false) });

    /// Makes the next entry point that this thread calls panic.
    pub(crate) fn arm() {
        ARMED.set(true);
    }

    pub(super) fn panic_if_armed() {
        assert!(!ARMED.replace(false), "injected panic");
    }
}
