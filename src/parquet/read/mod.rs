//! A read as its caller sees it: options, a projection, and one scan after another.

mod audit;
mod estimate;
mod finder;
mod options;
mod projection;
mod reader;
mod rows;

pub use self::options::{Int96, ParquetOptions};
pub use self::reader::ParquetReader;
