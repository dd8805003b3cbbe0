//! The exports for stored bitmaps, selections and their readers, and for the library as a whole.
#![allow(non_camel_case_types)]

mod library;
mod ranges;
mod selection;
mod selection_reader;

pub(crate) use self::selection::rowsift_selection;
