//! Copies rows out of finished columns, in any order.

use arrow_buffer::MutableBuffer;

use super::batch::{Column, Values};
use super::dictionary::Dictionary;
use super::field::Field;
use crate::error::{Error, Remedy, Result};
use crate::kernel::gather::{BitSlice, Bits};
use crate::memory::Lease;

/// Consecutive values of one source, or blanks: nulls where a field allows them, and else zeros.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    source: Option<usize>,
    start: usize,
    len: usize,
}

impl Span {
    pub(crate) fn new(source: usize, start: usize, len: usize) -> Self {
        let source = Some(source);
        Self { source, start, len }
    }

    pub(crate) fn blanks(len: usize) -> Self {
        let (source, start) = (None, 0);
        Self { source, start, len }
    }

    /// Joins the last of `spans` if it goes on from that.
    pub(crate) fn append_to(self, spans: &mut Vec<Self>) {
        match spans.last_mut() {
            Some(last) if last.source == self.source && last.end() == self.start => {
                last.len += self.len;
            }
            _ => spans.push(self),
        }
    }

    fn end(self) -> usize {
        self.start + self.len
    }
}

pub(crate) struct Picker {
    lease: Lease,
    /// The most bytes that it copies.
    room: usize,
}

impl Picker {
    pub(crate) fn new(lease: Lease, room: usize) -> Self {
        Self { lease, room }
    }

    /// The memory of the columns that it has made.
    pub(crate) fn into_lease(self) -> Lease {
        self.lease
    }

    /// The values that `spans` name in `sources`, which are columns of `field` in one form. It recurses
    /// once for each level.
    pub(crate) fn column(
        &mut self,
        field: &Field,
        sources: &[&Column],
        spans: &[Span],
    ) -> Result<Column> {
        let len = within_offsets(spans.iter().map(|span| span.len))?;
        let has_nulls = |span: &Span| span.source.is_none_or(|at| sources[at].null_count > 0);
        let values = match &sources[0].values {
            Values::Null => {
                let column = Column::new(len, None, Values::Null);
                return Ok(Column {
                    null_count: len,
                    ..column
                });
            }
            Values::Bits(_) => {
                let bits = self.bits(spans, len, |at| match &sources[at].values {
                    Values::Bits(words) => Some(words),
                    _ => None,
                });
                Values::Bits(bits?.into_words())
            }
            Values::Fixed(_) => {
                let width = field.data_type.width().expect("it is fixed");
                Values::Fixed(self.fixed(sources, spans, len, width)?)
            }
            Values::Codes { dictionary, .. } => Values::Codes {
                codes: self.fixed(sources, spans, len, size_of::<u32>())?,
                dictionary: dictionary.clone(),
            },
            form @ (Values::Bytes { .. } | Values::Entries(_)) => {
                let (offsets, spans, _scratch) = self.offsets(sources, spans, len)?;
                let data = self.fixed(sources, &spans, offsets[len] as usize, 1)?;
                match form {
                    Values::Entries(_) => Values::Entries(Dictionary::new(offsets, data).into()),
                    _ => Values::Bytes { offsets, data },
                }
            }
            Values::Repeated { .. } => {
                let (offsets, spans, _scratch) = self.offsets(sources, spans, len)?;
                let children = self.children(field, sources, &spans)?;
                Values::Repeated { offsets, children }
            }
            Values::Struct(_) => Values::Struct(self.children(field, sources, spans)?),
        };
        let validity = (field.nullable && spans.iter().any(has_nulls))
            .then(|| self.bits(spans, len, |at| sources[at].validity.as_ref()));
        Ok(Column::new(len, validity.transpose()?, values))
    }

    /// The same for each child of the sources, which `spans` count in.
    pub(crate) fn children(
        &mut self,
        field: &Field,
        sources: &[&Column],
        spans: &[Span],
    ) -> Result<Vec<Column>> {
        let child = |(index, field)| {
            let sources = Vec::from_iter(sources.iter().map(|source| &source.children()[index]));
            self.column(field, &sources, spans)
        };
        field.children().iter().enumerate().map(child).collect()
    }

    fn check_room(&self, bytes: usize) -> Result<()> {
        match self.lease.bytes().saturating_add(bytes) <= self.room {
            true => Ok(()),
            false => Err(Error::out_of_memory(bytes)),
        }
    }

    /// A source with no words is all ones.
    fn bits<'a>(
        &mut self,
        spans: &[Span],
        len: usize,
        words: impl Fn(usize) -> Option<&'a Vec<u64>>,
    ) -> Result<Bits> {
        self.check_room(len / 8)?;
        let mut bits = self.lease.bits(len)?;
        for span in spans {
            match span.source.map(&words) {
                Some(Some(words)) => bits.extend(BitSlice::of(words).slice(span.start..span.end())),
                source => bits.push_run(source.is_some(), span.len),
            }
        }
        Ok(bits)
    }

    fn fixed(
        &mut self,
        sources: &[&Column],
        spans: &[Span],
        len: usize,
        width: usize,
    ) -> Result<MutableBuffer> {
        self.check_room(len.saturating_mul(width))?;
        let mut out = MutableBuffer::new(0);
        self.lease.reserve_bytes(&mut out, len * width)?;
        for span in spans {
            let Some(source) = span.source else {
                out.extend_zeros(span.len * width);
                continue;
            };
            let bytes = &data_of(sources[source])[span.start * width..span.end() * width];
            // A length that the compiler knows is a move, and not a call.
            match bytes.len() {
                4 => out.extend_from_slice(&bytes[..4]),
                8 => out.extend_from_slice(&bytes[..8]),
                _ => out.extend_from_slice(bytes),
            }
        }
        Ok(out)
    }

    /// The offsets of the named lists or strings, the spans of what they hold, and those spans' memory.
    fn offsets(
        &mut self,
        sources: &[&Column],
        spans: &[Span],
        len: usize,
    ) -> Result<(Vec<i32>, Vec<Span>, Lease)> {
        let mut scratch = self.lease.budget().lease();
        let mut inner = scratch.vec(spans.len())?;
        let ends = |span: &Span| Some(&offsets_of(sources[span.source?])[span.start..=span.end()]);
        inner.extend(spans.iter().filter_map(|span| {
            let (start, end) = ends(span).map(|ends| (ends[0], ends[span.len]))?;
            Some(Span::new(
                span.source?,
                start as usize,
                (end - start) as usize,
            ))
        }));
        within_offsets(inner.iter().map(|span| span.len))?;
        self.check_room(size_of::<i32>() * len)?;
        let mut offsets = self.lease.vec(len + 1)?;
        offsets.push(0);
        for span in spans {
            let last = offsets[offsets.len() - 1];
            match ends(span) {
                Some(ends) => offsets.extend(ends[1..].iter().map(|end| end - ends[0] + last)),
                None => offsets.resize(offsets.len() + span.len, last),
            }
        }
        Ok((offsets, inner, scratch))
    }
}

fn within_offsets(lens: impl Iterator<Item = usize>) -> Result<usize> {
    let sum = lens.fold(0, usize::saturating_add);
    if sum > i32::MAX as usize {
        let error = Error::limit_exceeded("a batch's column is past the limit of 2^31 values");
        return Err(error.with_remedy(Remedy::MoreMemory));
    }
    Ok(sum)
}

fn data_of(column: &Column) -> &[u8] {
    match &column.values {
        Values::Fixed(data) | Values::Bytes { data, .. } | Values::Codes { codes: data, .. } => {
            data
        }
        Values::Entries(entries) => &entries.data,
        _ => unreachable!("the sources have one form"),
    }
}

fn offsets_of(column: &Column) -> &[i32] {
    match &column.values {
        Values::Bytes { offsets, .. } | Values::Repeated { offsets, .. } => offsets,
        Values::Entries(entries) => &entries.offsets,
        _ => unreachable!("the sources have one form"),
    }
}
