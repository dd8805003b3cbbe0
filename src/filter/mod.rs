//! Filters as a caller builds them. They know no file: `parquet::sift` binds one to its columns.

mod literal;
mod tree;

pub use self::literal::Literal;
pub(crate) use self::literal::Value;
pub use self::tree::{Filter, Op};
pub(crate) use self::tree::{Operator, Test};
