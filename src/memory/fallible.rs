//! Allocations that belong to a file, which has limits but no budget. They fail with an error.

use super::headroom;
use crate::error::{Error, Result};

/// Makes room for `more` values.
pub(crate) fn try_reserve<T>(values: &mut Vec<T>, more: usize) -> Result<()> {
    if more > values.capacity() - values.len() {
        let capacity = values
            .len()
            .saturating_add(more)
            .max(values.capacity() * 3 / 2);
        let bytes = capacity.saturating_mul(size_of::<T>());
        headroom::check_if_large(bytes)?;
        let reserved = values.try_reserve_exact(capacity - values.len());
        reserved.map_err(|_| Error::out_of_memory(bytes))?;
    }
    Ok(())
}

pub(crate) fn try_zeroed(len: usize) -> Result<Vec<u8>> {
    headroom::check_if_large(len)?;
    zeroed(len)
}

pub(super) fn zeroed(len: usize) -> Result<Vec<u8>> {
    bytemuck::try_zeroed_vec(len).map_err(|()| Error::out_of_memory(len))
}
