//! The stored formats. Parsing visits a bitmap's containers in place and in ascending order, and
//! hands each one on only after it has been checked.

mod deletion_vector;
mod format;
mod hint;
mod input;
mod keyed;
mod parse;
mod ranges;
mod roaring32;
mod roaring64;
mod rules;
mod visit;
mod z85;

pub use self::format::Format;
pub(crate) use self::format::extent;
pub(crate) use self::keyed::Keyed;
pub use self::ranges::bitmap_to_ranges;
pub(crate) use self::ranges::write_ranges;
pub(crate) use self::roaring32::write as write_roaring32;
pub(crate) use self::roaring64::write as write_roaring64;
pub(crate) use self::visit::visit;
