//! A column chunk's dictionary, decoded when the first needed value refers to it.

use std::sync::Mutex;

use bytes::Bytes;

use super::body::Body;
use super::opener::Opener;
use super::plain::{Counts, Plain};
use crate::error::{Error, Remedy, Result};
use crate::memory::Lease;
use crate::panic::lock;
use crate::parquet::cache::Pinned;
use crate::parquet::format::{Encoding, PageHeader, PageKind};

/// Values are copied in moves of a fixed size, but for those near the end of their buffer. In a
/// dictionary up to this size those are a large share, so it is padded.
const LARGEST_PADDED: usize = 8 << 10;
const PADDING: usize = 128;

/// A chunk's pages share one, which is filled once its page has been fetched.
#[derive(Default)]
pub(crate) struct Dictionary(Mutex<Contents>);

#[derive(Default)]
enum Contents {
    #[default]
    Missing,
    /// Where the page starts, its header, and what follows that.
    Stored(Result<(u64, PageHeader, Bytes)>),
    Decoded(Pinned<Entries>),
}

pub(crate) struct Entries {
    pub(crate) values: Plain,
    pub(crate) len: usize,
    _lease: Lease,
}

impl Dictionary {
    /// `page` starts with the header. If it is not one dictionary page, an offset index said it was.
    pub(crate) fn fill(&self, offset: u64, page: &Bytes) {
        let header = PageHeader::parse(page).ok().flatten().filter(|header| {
            matches!(header.kind, PageKind::Dictionary) && header.page_len() == page.len()
        });
        let stored = header
            .map(|header| (offset, header, page.slice(header.len..)))
            .ok_or_else(|| {
                let error =
                    Error::corrupt("no dictionary page fills the bytes before the first data page");
                error.with_remedy(Remedy::PagesInTurn)
            });
        *lock(&self.0) = Contents::Stored(stored);
    }

    /// Takes the dictionary that starts at `offset` from the cache, and returns whether it was there.
    pub(crate) fn find(&self, offset: u64, opener: &Opener) -> bool {
        let shelf = opener.shelf.as_ref();
        let found = shelf.and_then(|shelf| shelf.get(offset, opener.budget()));
        found.map(|entries| self.set(entries)).is_some()
    }

    pub(crate) fn set(&self, entries: Pinned<Entries>) {
        *lock(&self.0) = Contents::Decoded(entries);
    }

    pub(crate) fn entries(&self, opener: &Opener) -> Result<Pinned<Entries>> {
        let mut state = lock(&self.0);
        let entries = match &*state {
            Contents::Decoded(entries) => return Ok(entries.clone()),
            Contents::Stored(Ok((offset, header, body))) => {
                match Entries::keep(*offset, header, body, opener) {
                    Some(kept) => kept,
                    None => Pinned::own(Entries::decode(header, body, opener)?),
                }
            }
            Contents::Stored(Err(error)) => return Err(error.clone()),
            Contents::Missing => return Err(Error::corrupt("the column chunk starts with none")),
        };
        *state = Contents::Decoded(entries.clone());
        Ok(entries)
    }
}

impl Entries {
    fn keep(
        offset: u64,
        header: &PageHeader,
        stored: &Bytes,
        opener: &Opener,
    ) -> Option<Pinned<Self>> {
        let least = header.uncompressed_len.max(stored.len());
        let most = 2 * least + 4 * header.values + 2 * PADDING;
        let decode = |budget| Self::decode(header, stored, &opener.lasting(budget));
        (opener.shelf.as_ref()?).keep(offset, (least, most), opener.budget(), decode)
    }

    fn decode(header: &PageHeader, stored: &Bytes, opener: &Opener) -> Result<Self> {
        if !matches!(header.encoding, Encoding::Plain | Encoding::Dictionary) {
            return Err(opener.bad_encoding(header.encoding));
        }
        opener.verify(header, stored)?;
        let body = Body::new(stored, 0, header.uncompressed_len, false, opener)?;
        let (all, needed) = (header.values, header.values);
        let mut lease = opener.budget().lease();
        let physical = opener.leaf.physical;
        let mut values = Plain::decode(body, physical, Counts { all, needed }, &mut lease)?;
        match &mut values {
            Plain::Fixed(data) => data.truncate(all * physical.width().unwrap_or(0)),
            Plain::Spans(spans) if spans.data.len() <= LARGEST_PADDED => {
                lease.grow(spans.data.len() + PADDING)?;
                spans.data = [&spans.data[..], &[0; PADDING]].concat().into();
            }
            _ => {}
        }
        Ok(Self {
            values,
            len: all,
            _lease: lease,
        })
    }
}
