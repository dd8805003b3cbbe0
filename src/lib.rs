//! Reads only the rows that a bitmap names.

#[allow(unsafe_code)]
mod arrow;
mod bitmap;
#[allow(unsafe_code)]
mod c;
mod error;
#[cfg(feature = "jni")]
#[allow(unsafe_code)]
mod jni;
#[allow(unsafe_code)]
mod kernel;
mod memory;
mod panic;
mod parquet;
mod selection;

pub use self::arrow::{ArrowArray, ArrowArrayStream, ArrowSchema};
pub use self::bitmap::*;
pub use self::error::{Error, ErrorKind, Result};
pub use self::kernel::*;
pub use self::memory::live_bytes;
pub use self::parquet::*;
pub use self::selection::*;
