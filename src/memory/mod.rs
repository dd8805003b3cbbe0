//! What is held, and the limits on it. Whatever input can make large is counted, and then allocated
//! fallibly.

mod budget;
mod charge;
mod fallible;
#[allow(unsafe_code)]
pub(crate) mod headroom;
mod shared;
pub(crate) mod spares;

pub(crate) use self::budget::{Budget, Buffer, Lease, Overhead};
pub(crate) use self::charge::Charge;
pub use self::charge::live_bytes;
pub(crate) use self::fallible::{try_reserve, try_zeroed};
pub use self::shared::MemoryBudget;
