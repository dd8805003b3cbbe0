//! From open pages and a selection to the columns of a batch. It does no I/O, and each stored column
//! is on its own until the last step joins the nested ones.

mod assemble;
mod convert;
mod decoder;
mod dense;
mod finish;
mod gather;
mod held;
mod indices;
mod masks;
mod place;
mod prefixed;
mod select;
mod sharing;

pub(super) use self::assemble::assemble;
pub(super) use self::convert::{JULIAN_DAY_OF_1970, NANOS_PER_DAY, from_big_endian};
pub(super) use self::decoder::{ColumnDecoder, Window};
pub(super) use self::finish::Finished;
pub(super) use self::indices::IndexCursor;
pub(super) use self::prefixed::PrefixCursor;
pub(super) use self::select::SelectedPage;
