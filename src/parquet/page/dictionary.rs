//! A column chunk's dictionary, decoded when the first wanted value refers to it, and the indices
//! into it.

use std::sync::{Arc, Mutex};

use bytes::Bytes;

use super::body::{Body, truncated, verify};
use super::dense::{BLOCK, Dense};
use super::hybrid::{Run, next_run};
use super::plain::{Counts, Plain};
use crate::error::{Error, Result};
use crate::kernel::gather::{self, BitSlice};
use crate::parquet::budget::{Lease, lock};
use crate::parquet::context::ChunkContext;
use crate::parquet::format::{Encoding, Header, PageKind};

const WHAT: &str = "dictionary indices";
/// Values are copied in moves of a fixed size, but for those near the end of their buffer. In a
/// dictionary up to this size those are a large share, so it is padded.
const LARGEST_PADDED: usize = 8 << 10;
const PADDING: usize = 128;
const SHORT_RUN: usize = 24;

pub(in crate::parquet) struct Dictionary(Mutex<State>);

enum State {
    Stored(Header, Bytes),
    Decoded(Arc<Entries>),
}

pub(super) struct Entries {
    pub(super) values: Plain,
    _lease: Lease,
}

impl Dictionary {
    /// `page` starts with the header.
    pub(in crate::parquet) fn new(page: &Bytes) -> Result<Arc<Self>> {
        let header = Header::parse(page)?.filter(|header| header.page_len() <= page.len());
        let header = header.ok_or_else(|| Error::corrupt("the dictionary page is cut short"))?;
        if !matches!(header.kind, PageKind::Dictionary) {
            return Err(Self::missing());
        }
        let body = page.slice(header.len..header.page_len());
        Ok(Arc::new(Self(Mutex::new(State::Stored(header, body)))))
    }

    pub(in crate::parquet) fn missing() -> Error {
        Error::corrupt("a page refers to a dictionary, and the column chunk starts with none")
    }

    fn entries(&self, chunk: &ChunkContext) -> Result<Arc<Entries>> {
        let mut state = lock(&self.0);
        let entries = match &*state {
            State::Decoded(entries) => return Ok(Arc::clone(entries)),
            State::Stored(header, body) => Arc::new(Entries::decode(header, body, chunk)?),
        };
        *state = State::Decoded(Arc::clone(&entries));
        Ok(entries)
    }
}

impl Entries {
    fn decode(header: &Header, stored: &Bytes, chunk: &ChunkContext) -> Result<Self> {
        if !matches!(header.encoding, Encoding::Plain | Encoding::Dictionary) {
            return Err(super::values::bad_encoding(header.encoding, chunk));
        }
        verify(header, stored, chunk)?;
        let body = Body::new(stored, header.uncompressed_len, false, chunk)?;
        let (all, needed) = (header.values, header.values);
        let mut lease = chunk.reader.budget.lease();
        let physical = chunk.leaf.physical;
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
            _lease: lease,
        })
    }
}

/// A page's indices, read forwards. Runs with no wanted index are never unpacked.
pub(super) struct Indices {
    pub(super) entries: Arc<Entries>,
    bytes: Bytes,
    width: usize,
    /// Where the run after `run` starts.
    at: usize,
    run: Run,
    /// The number of the first value of `run`.
    run_start: usize,
}

impl Indices {
    pub(super) fn new(bytes: Bytes, dictionary: &Dictionary, chunk: &ChunkContext) -> Result<Self> {
        let width = usize::from(*bytes.first().ok_or_else(|| truncated(WHAT))?);
        if width > 32 {
            return Err(Error::corrupt(format_args!(
                "{WHAT} cannot be {width} bits wide"
            )));
        }
        let entries = dictionary.entries(chunk);
        Ok(Self {
            entries: entries.map_err(|error| error.within("its dictionary"))?,
            bytes,
            width,
            at: 1,
            run: Run::default(),
            run_start: 0,
        })
    }

    /// Appends the values that `mask` names among those from `first` on.
    pub(super) fn gather(
        &mut self,
        first: usize,
        mask: BitSlice<'_>,
        out: &mut Dense,
    ) -> Result<()> {
        let mut block = [0; 2 * BLOCK + 64];
        let (mut done, mut count) = (mask.next_one(0), 0);
        while done < mask.len() {
            let value = first + done;
            self.reach(value)?;
            let within = value - self.run_start;
            let len = (self.run.len - within).min(mask.len() - done).min(BLOCK);
            let (part, room) = (mask.slice(done..done + len), &mut block[count..]);
            let packed = &self.bytes[self.run.offset..];
            count += match self.run.repeated {
                // Calling a kernel would cost a short run more than its values do.
                repeated if len <= SHORT_RUN => {
                    let mut count = 0;
                    for bit in part.first_ones() {
                        room[count] = repeated
                            .unwrap_or_else(|| gather::packed_at(packed, self.width, within + bit));
                        count += 1;
                    }
                    count
                }
                Some(index) => {
                    let repeats = gather::count(part);
                    room[..repeats].fill(index);
                    repeats
                }
                None => gather::unpack(packed, self.width, within, part, room),
            };
            done = mask.next_one(done + len);
            if count >= BLOCK || done == mask.len() {
                out.push_indexed(&self.entries.values, &block[..count])?;
                count = 0;
            }
        }
        Ok(())
    }

    /// Moves forward to the run that holds this value.
    #[inline]
    fn reach(&mut self, value: usize) -> Result<()> {
        let (mut run, mut run_start, mut at) = (self.run, self.run_start, self.at);
        while value >= run_start + run.len {
            run_start += run.len;
            run = next_run(&self.bytes, &mut at, self.width, WHAT)?;
        }
        (self.run, self.run_start, self.at) = (run, run_start, at);
        Ok(())
    }
}
