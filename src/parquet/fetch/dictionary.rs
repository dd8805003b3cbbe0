//! A column chunk's dictionary page, which is fetched only for a wanted page that refers to it.

use bytes::Bytes;

use super::requests::Request;
use crate::parquet::page::Dictionary;

#[derive(Default)]
pub(super) enum DictionaryPage {
    #[default]
    Absent,
    Located(Request),
    Claimed(Request),
    Fetched,
}

impl DictionaryPage {
    /// The bytes that claiming it would add.
    pub(super) fn unclaimed_len(&self) -> usize {
        match self {
            Self::Located(request) => request.len(),
            _ => 0,
        }
    }

    pub(super) fn claim(&mut self) {
        if let Self::Located(request) = self {
            *self = Self::Claimed(request.clone());
        }
    }

    pub(super) fn request(&self) -> Option<Request> {
        match self {
            Self::Claimed(request) => Some(request.clone()),
            _ => None,
        }
    }

    pub(super) fn receive(&mut self, parts: &mut impl Iterator<Item = Bytes>, into: &Dictionary) {
        if let Self::Claimed(_) = self {
            into.fill(&parts.next().expect("it was requested"));
            *self = Self::Fetched;
        }
    }
}
