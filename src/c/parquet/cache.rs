//! A cache of open pages.

use crate::c::arguments::{release, shared};
use crate::c::status::{answer, make, rowsift_error, rowsift_status};
use crate::error::Error;
use crate::parquet::Cache;

/// Open pages and dictionaries. Any number of files, readers and threads may share it, and they keep
/// it alive.
pub struct rowsift_cache(pub(super) Cache);

/// Pages and dictionaries that readers have taken from the cache.
pub const ROWSIFT_CACHE_HITS: u32 = 0;
/// Pages and dictionaries that its readers have had to open.
pub const ROWSIFT_CACHE_MISSES: u32 = 1;
/// The bytes that it holds now.
pub const ROWSIFT_CACHE_BYTES: u32 = 2;

/// Makes an empty cache that never holds more than `bytes`. Nothing is reserved. Once it is full, a
/// page that is read only once does not push out those that are read again and again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_cache_new(
    bytes: usize,
    out: *mut *mut rowsift_cache,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe { make(out, error, || Ok(rowsift_cache(Cache::new(bytes)))) }
}

/// Writes one of the cache's counts, by a ROWSIFT_CACHE_ value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_cache_counter(
    cache: *const rowsift_cache,
    counter: u32,
    value: *mut u64,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        answer((value, 0, "value"), error, || {
            let cache = &shared(cache, "cache")?.0;
            match counter {
                ROWSIFT_CACHE_HITS => Ok(cache.hits()),
                ROWSIFT_CACHE_MISSES => Ok(cache.misses()),
                ROWSIFT_CACHE_BYTES => Ok(cache.bytes() as u64),
                _ => Err(Error::invalid_argument(format_args!(
                    "{counter} is not a counter of a cache"
                ))),
            }
        })
    }
}

/// Releases a cache. Its memory goes with the last options or reader that has it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_cache_release(cache: *mut rowsift_cache) {
    // SAFETY: the header's rules.
    unsafe { release(cache) }
}
