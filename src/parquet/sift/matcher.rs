//! Tests open values against a set of keys.

use arrow_buffer::MutableBuffer;

use super::coding::{Coding, key_of, number_of};
use super::column::Column;
use super::key_set::KeySet;
use crate::error::{Error, Result};
use crate::kernel::gather::{self, BitSlice, SLACK, WordOrder};
use crate::memory::Lease;
use crate::parquet::page::{Entries, Plain};

/// How many values are tested at a time.
const BLOCK: usize = 1024;
/// With more edges than this, a search for each value beats a pass for each pair of them.
const FEW_EDGES: usize = 32;

pub(super) struct Matcher<'a> {
    keys: &'a KeySet,
    coding: Coding,
    /// The bytes of a stored value, if they are fixed.
    width: usize,
    /// For numbers of up to 8 bytes: their order, and the set's edges as ordinals.
    words: Option<(WordOrder, Vec<u64>)>,
    /// The one string that is in the set, or that is not.
    only: Option<&'a [u8]>,
    scratch: MutableBuffer,
    _lease: Lease,
}

impl<'a> Matcher<'a> {
    pub(super) fn new(keys: &'a KeySet, column: &Column, mut lease: Lease) -> Result<Self> {
        let (coding, width) = (column.coding, column.leaf.physical.width().unwrap_or(0));
        let mut scratch = MutableBuffer::new(0);
        let words = word_order(coding, width).map(|(order, lowest)| {
            lease.reserve_bytes(&mut scratch, BLOCK * order.width + SLACK)?;
            let mut edges = lease.vec(keys.edges.len())?;
            let highest = u64::MAX >> (64 - 8 * order.width) >> order.shift;
            // A decimal's set may have edges that no word reaches.
            let ordinals = keys.edges.iter().map(|edge| {
                let number = number_of(edge);
                let far = if number.is_negative() {
                    i128::MIN
                } else {
                    i128::MAX
                };
                number
                    .to_i128()
                    .unwrap_or(far)
                    .saturating_sub(lowest)
                    .max(0)
            });
            let reached = ordinals.filter(|&ordinal| ordinal <= highest.into());
            edges.extend(reached.map(|ordinal| (ordinal as u64) << order.shift));
            Ok::<_, Error>((order, edges))
        });
        Ok(Self {
            words: words.transpose()?,
            only: match &keys.edges[..] {
                [first, end] if coding == Coding::Bytes => {
                    end.strip_suffix(&[0]).filter(|it| *it == &**first)
                }
                _ => None,
            },
            keys,
            coding,
            width,
            scratch,
            _lease: lease,
        })
    }

    /// A flag for each entry of a dictionary.
    pub(super) fn of_entries(&mut self, entries: &Entries, lease: &mut Lease) -> Result<Vec<u8>> {
        let (mut flags, mut all) = (lease.vec(entries.len)?, lease.bits(entries.len)?);
        all.push_run(true, entries.len);
        self.each_block(&entries.values, 0, all.all(), |block| flags.extend(block))?;
        Ok(flags)
    }

    /// Gives `take` a flag for each value that `mask` names among those from `first` on.
    pub(super) fn each_block(
        &mut self,
        values: &Plain,
        first: usize,
        mask: BitSlice<'_>,
        mut take: impl FnMut(&[u8]),
    ) -> Result<()> {
        let (mut flags, mut indices, mut at) = ([0; BLOCK], [0; BLOCK + 64], mask.next_one(0));
        while at < mask.len() {
            let part = mask.slice(at..mask.len().min(at + BLOCK));
            let flags = &mut flags[..gather::count(part)];
            match values {
                Plain::Fixed(words) if self.words.is_some() && self.coding != Coding::BigEndian => {
                    self.test_masked(&words[(first + at) * self.width..], part, flags);
                }
                _ => {
                    gather::positions(part, (first + at) as u32, &mut indices);
                    self.test_indexed(values, &indices[..flags.len()], flags)?;
                }
            }
            take(flags);
            at = mask.next_one(at + part.len());
        }
        Ok(())
    }

    /// Whether one stored value passes.
    #[inline(always)]
    pub(super) fn passes(&self, stored: &[u8]) -> Result<bool> {
        if let Some(only) = self.only {
            return Ok(is_same(stored, only) ^ self.keys.starts_inside);
        } else if self.coding == Coding::Bytes {
            return Ok(self.keys.contains(stored));
        }
        let number = self.coding.number(stored);
        let number =
            number.ok_or_else(|| Error::corrupt("a value has the wrong length for its type"))?;
        Ok(self.keys.contains(&key_of(number)))
    }

    fn test_masked(&mut self, words: &[u8], mask: BitSlice<'_>, flags: &mut [u8]) {
        if flags.len() == mask.len() {
            return self.test_words(words, flags);
        }
        self.scratch.clear();
        gather::copy_masked(words, self.width, mask, &mut self.scratch);
        self.test_words(&self.scratch, flags);
    }

    fn test_indexed(&mut self, values: &Plain, indices: &[u32], flags: &mut [u8]) -> Result<()> {
        let (width, indices) = (self.width, indices.iter().map(|&index| index as usize));
        match values {
            Plain::Fixed(decimals) if self.words.is_some() => {
                self.scratch.clear();
                let word = |index: usize| from_big_endian(&decimals[index * width..], width);
                self.scratch.extend(indices.map(word));
                self.test_words(&self.scratch, flags);
            }
            Plain::Fixed(values) => {
                for (flag, index) in flags.iter_mut().zip(indices) {
                    *flag = self.passes(&values[index * width..][..width])?.into();
                }
            }
            Plain::Spans(spans) => {
                for (flag, index) in flags.iter_mut().zip(indices) {
                    *flag = self.passes(spans.get(index))?.into();
                }
            }
            Plain::Bits(bits) => {
                let verdicts = [self.passes(&[0])?, self.passes(&[1])?];
                for (flag, index) in flags.iter_mut().zip(indices) {
                    *flag = verdicts[usize::from(bits.get(index))].into();
                }
            }
        }
        Ok(())
    }

    fn test_words(&self, words: &[u8], flags: &mut [u8]) {
        let (order, edges) = self.words.as_ref().expect("the values are words");
        if edges.len() > FEW_EDGES {
            for (flag, word) in flags.iter_mut().zip(words.chunks_exact(order.width)) {
                let ordinal = order.ordinal(word);
                *flag = self
                    .keys
                    .is_inside_after(edges.partition_point(|&edge| edge <= ordinal))
                    .into();
            }
            return;
        }
        flags.fill(self.keys.starts_inside.into());
        for pair in edges.chunks(2).filter(|pair| pair.get(1) != pair.first()) {
            let last = pair
                .get(1)
                .map_or(u64::MAX >> (64 - 8 * order.width), |end| end - 1);
            gather::toggle_within(words, *order, [pair[0], last], flags);
        }
    }
}

/// The order of a coding's words, if it has any, and the number whose ordinal is 0.
fn word_order(coding: Coding, stored_width: usize) -> Option<(WordOrder, i128)> {
    let (width, bits, signed) = match coding {
        Coding::Integer {
            width,
            bits,
            signed,
        } => (width, bits, signed),
        Coding::BigEndian if (1..=8).contains(&stored_width) => (8, 64, true),
        Coding::Float(float) if float.0 >= 32 => {
            let order = WordOrder {
                width: stored_width,
                shift: 0,
                is_float: true,
                lowest: float.lowest(),
            };
            return Some((order, 0));
        }
        _ => return None,
    };
    let order = WordOrder {
        shift: 8 * width as u32 - bits,
        is_float: false,
        lowest: u64::from(signed) << (8 * width - 1),
        width,
    };
    Some((order, -(i128::from(signed) << (bits - 1))))
}

/// Length and first byte are tested as one, since the length alone is a branch that often misses.
#[inline(always)]
fn is_same(value: &[u8], only: &[u8]) -> bool {
    let mark = |bytes: &[u8]| bytes.len() << 8 | usize::from(*bytes.first().unwrap_or(&0));
    mark(value) == mark(only) && value == only
}

/// The number in the first `width` bytes, which are 1 to 8.
#[inline(always)]
fn from_big_endian(bytes: &[u8], width: usize) -> i64 {
    let word = bytes.first_chunk().copied().unwrap_or_else(|| {
        let mut word = [0; 8];
        word[..width].copy_from_slice(&bytes[..width]);
        word
    });
    i64::from_be_bytes(word) >> (64 - 8 * width)
}
