//! What readers have opened, kept for later ones.

mod identity;
mod shelf;
mod store;

pub(super) use self::identity::Identity;
pub(super) use self::shelf::{Pinned, Shelf};
pub use self::store::Cache;
