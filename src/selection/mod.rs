//! Immutable sets of row positions, and readers over them.

mod algebra;
mod builder;
mod construct;
mod cursor;
mod mask;
mod pair;
mod reader;
mod set;
mod slice;
mod spans;
mod store;
#[cfg(test)]
mod tests;

pub use self::reader::SelectionReader;
pub use self::set::Selection;
