//! The column stage: from decoded pages to the columns of a batch. It does no I/O, and each stored
//! column is on its own until the last step joins the nested ones.

mod assemble;
mod convert;
mod decoder;
mod leaf;

pub(super) use self::assemble::assemble;
pub(super) use self::decoder::{Decoder, Window};
pub(super) use self::leaf::Finished;
