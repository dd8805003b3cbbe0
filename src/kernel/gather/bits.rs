//! Strings of bits, lowest first, as Arrow and Parquet both order them.

use std::ops::Range;

/// Owns `len.div_ceil(64)` words, in which the bits past `len` are 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bits {
    words: Vec<u64>,
    len: usize,
}

/// Some of the bits of a [`Bits`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct BitSlice<'a> {
    words: &'a [u64],
    start: usize,
    len: usize,
}

/// The lowest `count` bits, up to all 64.
#[inline(always)]
pub(super) fn low_bits(count: usize) -> u64 {
    if count < 64 { !(!0 << count) } else { !0 }
}

impl Bits {
    /// Takes the first `len` bits of `words`.
    pub(crate) fn from_words(words: Vec<u64>, len: usize) -> Self {
        let mut bits = Self { words, len };
        bits.truncate(len);
        bits
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn words(&self) -> &[u64] {
        &self.words
    }

    pub(crate) fn into_words(self) -> Vec<u64> {
        self.words
    }

    /// Calls `reserve` with the words, and with how many more it takes to append `bits`.
    pub(crate) fn reserve_with<T>(
        &mut self,
        bits: usize,
        reserve: impl FnOnce(&mut Vec<u64>, usize) -> T,
    ) -> T {
        let more = (self.len + bits) / 64 + 1 - self.words.len();
        reserve(&mut self.words, more)
    }

    pub(crate) fn all(&self) -> BitSlice<'_> {
        self.slice(0..self.len)
    }

    pub(crate) fn slice(&self, range: Range<usize>) -> BitSlice<'_> {
        let (words, len) = (&self.words[..], self.len);
        let start = 0;
        BitSlice { words, start, len }.slice(range)
    }

    pub(crate) fn get(&self, index: usize) -> bool {
        self.words[index / 64] >> (index % 64) & 1 == 1
    }

    pub(crate) fn set(&mut self, index: usize) {
        assert!(index < self.len);
        self.words[index / 64] |= 1 << (index % 64);
    }

    pub(crate) fn truncate(&mut self, len: usize) {
        assert!(len <= self.len);
        self.words.resize(len.div_ceil(64), 0);
        self.len = len;
        if let Some(last) = self.words.get_mut(len / 64) {
            *last &= low_bits(len % 64);
        }
    }

    /// Drops the zeros after the last set bit.
    pub(crate) fn trim(&mut self) {
        let last = self.words.iter().rposition(|&word| word != 0);
        self.truncate(last.map_or(0, |at| at * 64 + self.words[at].ilog2() as usize + 1));
    }

    pub(crate) fn invert(&mut self) {
        self.words.iter_mut().for_each(|word| *word = !*word);
        self.truncate(self.len);
    }

    pub(crate) fn intersect(&mut self, other: &Self) {
        assert_eq!(self.len, other.len);
        let pairs = self.words.iter_mut().zip(&other.words);
        pairs.for_each(|(word, other)| *word &= other);
    }

    pub(crate) fn unite(&mut self, other: &Self) {
        assert_eq!(self.len, other.len);
        let pairs = self.words.iter_mut().zip(&other.words);
        pairs.for_each(|(word, other)| *word |= other);
    }

    pub(crate) fn push_run(&mut self, value: bool, count: usize) {
        let fill = if value { !0 } else { 0 };
        if let Some(partial) = self.words.get_mut(self.len / 64) {
            *partial |= fill << (self.len % 64);
        }
        self.len += count;
        self.words.resize(self.len.div_ceil(64), fill);
        self.truncate(self.len);
    }

    /// Appends the first `count` bits of `bytes`.
    pub(crate) fn push_bytes(&mut self, bytes: &[u8], count: usize) {
        let mut out = self.append(count);
        for (index, at) in (0..count).step_by(64).enumerate() {
            let len = (count - at).min(64);
            out.push(load(bytes, index * 8) & low_bits(len), len);
        }
    }

    pub(crate) fn extend(&mut self, bits: BitSlice<'_>) {
        let mut out = self.append(bits.len);
        for (word, len) in bits.words() {
            out.push(word, len);
        }
    }

    /// Starts appending at most `most` bits.
    #[inline(always)]
    pub(super) fn append(&mut self, most: usize) -> Appender<'_> {
        self.words.resize((self.len + most) / 64 + 1, 0);
        Appender {
            partial: self.words[self.len / 64],
            len: self.len,
            words: std::mem::take(&mut self.words),
            bits: self,
        }
    }
}

/// The eight bytes at `at` as a word, with zeros for any past the end.
#[inline(always)]
pub(super) fn load(bytes: &[u8], at: usize) -> u64 {
    let rest = bytes.get(at..).unwrap_or_default();
    match rest.first_chunk() {
        Some(&word) => u64::from_le_bytes(word),
        None => rest
            .iter()
            .rfold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

/// The number at `index` among those of `width` bits, at most 32, that `packed` holds.
#[inline(always)]
pub(crate) fn packed_at(packed: &[u8], width: usize, index: usize) -> u32 {
    let bit = index * width;
    (load(packed, bit / 8) >> (bit % 8) & !(!0 << width)) as u32
}

/// Appends with no branch on the lengths, which follow a selection and cannot be predicted.
pub(super) struct Appender<'a> {
    bits: &'a mut Bits,
    /// Those of `bits`, held here so that their address and length stay in registers.
    words: Vec<u64>,
    partial: u64,
    len: usize,
}

impl Appender<'_> {
    /// `word` has no bit set past its first `count`.
    #[inline(always)]
    pub(super) fn push(&mut self, word: u64, count: usize) {
        let used = self.len % 64;
        let joined = self.partial | word << used;
        self.words[self.len / 64] = joined;
        let spilled = word >> 1 >> (63 - used);
        self.partial = std::hint::select_unpredictable(used + count >= 64, spilled, joined);
        self.len += count;
    }
}

impl Drop for Appender<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.bits.words = std::mem::take(&mut self.words);
        self.bits.words.truncate(self.len.div_ceil(64));
        if let Some(last) = self.bits.words.get_mut(self.len / 64) {
            *last = self.partial;
        }
        self.bits.len = self.len;
    }
}

impl<'a> BitSlice<'a> {
    /// All the bits of `words`.
    pub(crate) fn of(words: &'a [u64]) -> Self {
        let (start, len) = (0, words.len() * 64);
        Self { words, start, len }
    }

    pub(crate) fn len(self) -> usize {
        self.len
    }

    #[inline(always)]
    pub(crate) fn slice(self, range: Range<usize>) -> Self {
        assert!(range.start <= range.end && range.end <= self.len);
        Self {
            words: self.words,
            start: self.start + range.start,
            len: range.end - range.start,
        }
    }

    /// The 64 bits from `at` on, with zeros for any past the end.
    #[inline(always)]
    pub(super) fn word(self, at: usize) -> u64 {
        let (index, shift) = ((self.start + at) / 64, (self.start + at) % 64);
        if at + 64 <= self.len
            && let Some(&[low, high]) = self.words.get(index..index + 2)
        {
            return low >> shift | high << 1 << (63 - shift);
        }
        let word = |index: usize| self.words.get(index).copied().unwrap_or(0);
        let joined = word(index) >> shift | word(index + 1) << 1 << (63 - shift);
        joined & low_bits(self.len.saturating_sub(at))
    }

    /// The stored words that hold the bits, and which bits of the first and of the last are others'.
    #[inline(always)]
    pub(super) fn stored(&self) -> (&[u64], u64, u64) {
        let end = self.start + self.len;
        let after = if end.is_multiple_of(64) {
            0
        } else {
            !low_bits(end % 64)
        };
        (
            &self.words[self.start / 64..end.div_ceil(64)],
            low_bits(self.start % 64),
            after,
        )
    }

    /// The index of the first set bit from `from` on, or the length if there is none.
    #[inline]
    pub(crate) fn next_one(self, from: usize) -> usize {
        let rest = self.slice(from..self.len);
        let (words, mut others, _) = rest.stored();
        for (index, &word) in words.iter().enumerate() {
            if word & !others != 0 {
                let bit = index * 64 + (word & !others).trailing_zeros() as usize;
                return self.len.min(from + bit - rest.start % 64);
            }
            others = 0;
        }
        self.len
    }

    /// Where each word starts.
    #[inline(always)]
    pub(super) fn steps(self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.len.div_ceil(64)).map(|index| index * 64)
    }

    /// Each word, and how many of its bits belong to the slice.
    #[inline(always)]
    pub(super) fn words(self) -> impl Iterator<Item = (u64, usize)> {
        let steps = self.steps();
        steps.map(move |at| (self.word(at), (self.len - at).min(64)))
    }

    /// The index of each set bit among the first 64.
    #[inline(always)]
    pub(crate) fn first_ones(self) -> impl Iterator<Item = usize> {
        Ones(self.word(0))
    }

    /// The index of each set bit.
    pub(crate) fn ones(self) -> impl Iterator<Item = usize> {
        let steps = self.steps();
        steps.flat_map(move |at| Ones(self.word(at)).map(move |bit| at + bit))
    }
}

/// The index of each set bit of a word.
pub(super) struct Ones(pub(super) u64);

impl Iterator for Ones {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let word = std::num::NonZero::new(self.0)?;
        self.0 &= self.0 - 1;
        Some(word.trailing_zeros() as usize)
    }
}
