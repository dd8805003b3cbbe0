//! A read as its caller sees it: options, a projection, and one scan after another.

mod audit;
mod estimate;
mod finder;
mod in_order;
mod options;
mod projection;
mod reader;
mod retype;
mod rows;
mod take;

pub(super) use self::finder::Finder;
pub use self::options::{Int96, ParquetOptions};
pub use self::reader::ParquetReader;
pub(super) use self::rows::candidates;
