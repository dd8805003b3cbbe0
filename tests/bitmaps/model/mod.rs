//! A slow and plain second implementation, which the tests and the fuzz targets hold rowsift to.
//! It shares no code with the library.

pub mod check;
pub mod decode;
pub mod encode;
mod recipe;
mod set;

use rowsift::Format;

pub use self::recipe::Stretch;
pub use self::set::Set;

const Z85: &[u8; 85] =
    b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#";
const MAGIC_32: [u8; 4] = [0x5e, 0x43, 0xf2, 0xd0];
const MAGIC_64: [u8; 4] = [0xd1, 0xd3, 0x39, 0x64];
const MAGIC_NATIVE: [u8; 4] = [0xd0, 0xd3, 0x39, 0x64];
const MAGIC_SIZED: [u8; 4] = [0x64, 0x39, 0xd3, 0xd0];

/// Whether `format` can store all of `set`.
pub fn fits(set: &Set, format: Format) -> bool {
    format != Format::Roaring32 || set.last().is_none_or(|last| last >> 32 == 0)
}
