//! Immutable sets of row positions, and readers over them.

mod algebra;
mod bookmark;
mod builder;
mod construct;
mod intervals;
mod mask;
mod pair;
mod reader;
#[cfg(feature = "roaring-0_12")]
mod roaring;
mod set;
mod slice;
mod store;
#[cfg(test)]
mod tests;
mod writer;

pub use self::reader::SelectionReader;
pub use self::set::Selection;
pub(crate) use self::writer::SelectionWriter;
