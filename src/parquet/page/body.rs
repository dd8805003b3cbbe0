//! A page's bytes, decompressed only as far as they are asked for.

use bytes::Bytes;

use super::codec::{Stream, decompress};
use super::opener::Opener;
use crate::error::{Error, ErrorKind, Result};
use crate::memory::Buffer;
use crate::parquet::format::Codec;

pub(super) struct Body<'a> {
    /// How many bytes have been passed over.
    start: usize,
    /// How many bytes at the end of an uncompressed page were not fetched.
    missing: usize,
    content: Content<'a>,
}

enum Content<'a> {
    Whole(Bytes),
    Partial {
        buffer: Buffer,
        filled: usize,
        stream: Stream<'a>,
    },
}

pub(super) fn truncated(what: &str) -> Error {
    Error::corrupt(format_args!("the page ends inside its {what}"))
}

impl<'a> Body<'a> {
    fn uncompressed(bytes: Bytes) -> Self {
        Self::of(Content::Whole(bytes))
    }

    fn of(content: Content<'a>) -> Self {
        Self {
            start: 0,
            missing: 0,
            content,
        }
    }

    /// What follows the first `ahead` bytes of `stored`, whose declared size is `len`.
    /// `may_stop_early` says that the end is unlikely to be needed.
    pub(super) fn new(
        stored: &'a Bytes,
        ahead: usize,
        len: usize,
        may_stop_early: bool,
        opener: &'a Opener,
    ) -> Result<Self> {
        if opener.codec == Codec::None {
            return opener.hold(stored.slice(ahead..)).map(Self::uncompressed);
        } else if len == 0 {
            return Ok(Self::uncompressed(Bytes::new()));
        }
        let (codec, input) = (opener.codec, &stored[ahead..]);
        let (zstd, budget) = (&opener.workspace.zstd, &opener.workspace.budget);
        let mut buffer = opener.budget().buffer(len)?;
        if may_stop_early && let Some(stream) = Stream::new(codec, input, len, zstd, budget)? {
            let content = Content::Partial {
                stream,
                filled: 0,
                buffer,
            };
            return Ok(Self::of(content));
        }
        decompress(codec, input, buffer.as_mut(), zstd, budget)?;
        Ok(Self::uncompressed(buffer.freeze()))
    }

    /// The same for a page whose last `missing` stored bytes were not fetched. It fails if it turns
    /// out to need them.
    pub(super) fn cut(
        stored: &'a Bytes,
        missing: usize,
        ahead: usize,
        len: usize,
        opener: &'a Opener,
    ) -> Result<Self> {
        if ahead > stored.len() {
            return Err(truncated("levels"));
        }
        let mut body = Self::new(stored, ahead, len, true, opener)?;
        if opener.codec == Codec::None {
            body.missing = missing;
        }
        Ok(body)
    }

    /// The values of a version 2 page that is not marked as compressed. Sizes that differ belie the
    /// mark, or else are wrong themselves, which other readers do not notice.
    pub(super) fn unmarked(
        stored: &'a Bytes,
        ahead: usize,
        len: usize,
        opener: &'a Opener,
    ) -> Result<Self> {
        let is_known = opener.hides_compression;
        if is_known || len != stored.len() - ahead && len > 0 {
            match Self::new(stored, ahead, len, false, opener) {
                Err(error) if !is_known && error.kind() == ErrorKind::Corrupt => {}
                decompressed => return decompressed,
            }
        }
        opener.hold(stored.slice(ahead..)).map(Self::uncompressed)
    }

    /// How many bytes are left, decompressed or not.
    pub(super) fn len(&self) -> usize {
        match &self.content {
            Content::Whole(bytes) => bytes.len() + self.missing - self.start,
            Content::Partial { buffer, .. } => buffer.as_ref().len() - self.start,
        }
    }

    /// The next `len` bytes of `what`, and any after them that are decompressed already.
    pub(super) fn peek(&mut self, len: usize, what: &str) -> Result<&[u8]> {
        if len > self.len() - self.missing {
            return Err(truncated(what));
        }
        match &mut self.content {
            Content::Whole(bytes) => Ok(&bytes[self.start..]),
            Content::Partial {
                buffer,
                filled,
                stream,
            } => {
                if *filled < self.start + len {
                    *filled = stream.fill(buffer.as_mut(), *filled, self.start + len)?;
                }
                Ok(&buffer.as_mut()[self.start..*filled])
            }
        }
    }

    /// Passes over the next `len` bytes of `what`, and returns them.
    pub(super) fn take(&mut self, len: usize, what: &str) -> Result<&[u8]> {
        self.peek(len, what)?;
        self.start += len;
        let bytes = match &self.content {
            Content::Whole(bytes) => bytes,
            Content::Partial { buffer, .. } => buffer.as_ref(),
        };
        Ok(&bytes[self.start - len..self.start])
    }

    /// Passes over a 32-bit length and that many bytes of `what`, and returns the bytes.
    pub(super) fn take_prefixed(&mut self, what: &str) -> Result<&[u8]> {
        let prefix = self.take(4, what)?.try_into().expect("four were taken");
        self.take(u32::from_le_bytes(prefix) as usize, what)
    }

    /// All that is left.
    pub(super) fn into_all(self) -> Result<Bytes> {
        let len = self.len();
        self.into_prefix(len)
    }

    /// What is left, of which at least `len` bytes are decompressed and the rest is cut off.
    pub(super) fn into_prefix(mut self, len: usize) -> Result<Bytes> {
        self.peek(len, "values")?;
        Ok(match self.content {
            Content::Whole(bytes) => bytes.slice(self.start..),
            Content::Partial { buffer, filled, .. } => buffer.freeze().slice(self.start..filled),
        })
    }
}
