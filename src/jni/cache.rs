//! The natives of `Cache`.

use super::call::Call;
use super::native::natives;
use crate::Cache;
use crate::error::Result;

natives!(
    fn cache_new(_: &mut Call<'_>, bytes: u64) -> Result<Box<Cache>> {
        Ok(Box::new(Cache::new(
            usize::try_from(bytes).unwrap_or(usize::MAX),
        )))
    }

    /// The numbers are the constants of Java's `Cache`.
    fn cache_counter(_: &mut Call<'_>, cache: &Cache, counter: u32) -> Result<u64> {
        Ok(match counter {
            0 => cache.hits(),
            1 => cache.misses(),
            _ => cache.bytes() as u64,
        })
    }
);
