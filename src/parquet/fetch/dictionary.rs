//! A column chunk's dictionary page, which is fetched only for a wanted page that refers to it.

use bytes::Bytes;

use super::requests::Request;
use crate::parquet::page::{Dictionary, Opener};

#[derive(Default)]
pub(super) enum DictionaryPage {
    #[default]
    Absent,
    /// Its entries are known, and a walk has yet to pass it.
    Given,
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

    pub(super) fn withdraw_claim(&mut self) {
        if let Self::Claimed(request) = self {
            *self = Self::Located(request.clone());
        }
    }

    /// Settles a claim without a request, if the cache has the dictionary.
    pub(super) fn consult_cache(&mut self, into: &Dictionary, opener: &Opener) {
        if matches!(self, Self::Claimed(request) if into.find(request.first_offset(), opener)) {
            *self = Self::Fetched;
        }
    }

    pub(super) fn request(&self) -> Option<Request> {
        match self {
            Self::Claimed(request) => Some(request.clone()),
            _ => None,
        }
    }

    pub(super) fn receive(&mut self, parts: &mut impl Iterator<Item = Bytes>, into: &Dictionary) {
        if let Self::Claimed(request) = self {
            into.fill(
                request.first_offset(),
                &parts.next().expect("it was requested"),
            );
            *self = Self::Fetched;
        }
    }
}
