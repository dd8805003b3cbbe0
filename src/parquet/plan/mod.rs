//! One column chunk under one selection: what fetching its pages and gathering from them share.

mod chunk;
mod found;
mod trail;

pub(super) use self::chunk::{Belief, ChunkPlan, Purpose};
pub(super) use self::found::{Content, FoundPage};
pub(super) use self::trail::Trail;
