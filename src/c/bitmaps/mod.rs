//! The exports for stored bitmaps, selections and their readers, and for the library as a whole.
#![allow(non_camel_case_types)]

mod library;
pub(super) mod ranges;
pub(super) mod selection;
pub(super) mod selection_reader;

pub(crate) use self::selection::rowsift_selection;
