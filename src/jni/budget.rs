//! The natives of `MemoryBudget`.

use super::call::Call;
use super::native::natives;
use crate::MemoryBudget;
use crate::error::Result;

natives!(
    fn budget_new(_: &mut Call<'_>, bytes: u64) -> Result<Box<MemoryBudget>> {
        let bytes = usize::try_from(bytes).unwrap_or(usize::MAX);
        Ok(Box::new(MemoryBudget::new(bytes)))
    }

    fn budget_bytes(_: &mut Call<'_>, budget: &MemoryBudget, at_peak: bool) -> Result<u64> {
        Ok(if at_peak {
            budget.peak()
        } else {
            budget.used()
        } as u64)
    }
);
