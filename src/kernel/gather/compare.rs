//! Tests of values, which give a flag of 0 or 1 for each. The compiler vectorizes them.

/// How a stored word of 4 or 8 bytes maps to its ordinal: its place among all the values of its type,
/// in the word's high bits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WordOrder {
    pub(crate) width: usize,
    /// The unused high bits of a narrow integer.
    pub(crate) shift: u32,
    /// Whether a set sign bit reverses the order of the others.
    pub(crate) is_float: bool,
    /// The lowest value, after both those steps.
    pub(crate) lowest: u64,
}

macro_rules! word_loops {
    ($ordinal:ident, $toggle:ident, $unsigned:ty) => {
        #[inline(always)]
        fn $ordinal(word: $unsigned, order: WordOrder) -> $unsigned {
            let word = word << order.shift;
            let reversal = if order.is_float {
                <$unsigned>::MAX >> 1
            } else {
                0
            };
            let sign = (word.cast_signed() >> (<$unsigned>::BITS - 1)).cast_unsigned();
            (word ^ sign & reversal).wrapping_sub(order.lowest as $unsigned)
        }

        #[inline(always)]
        fn $toggle(values: &[u8], order: WordOrder, [first, last]: [u64; 2], flags: &mut [u8]) {
            let (first, extra) = (first as $unsigned, (last - first) as $unsigned);
            for (flag, &word) in flags.iter_mut().zip(values.as_chunks().0) {
                let ordinal = $ordinal(<$unsigned>::from_le_bytes(word), order);
                *flag ^= u8::from(ordinal.wrapping_sub(first) <= extra);
            }
        }
    };
}
word_loops!(ordinal_32, toggle_32, u32);
word_loops!(ordinal_64, toggle_64, u64);

impl WordOrder {
    /// The ordinal of the word that `bytes` start with.
    #[inline(always)]
    pub(crate) fn ordinal(self, bytes: &[u8]) -> u64 {
        match (self.width, bytes.first_chunk(), bytes.first_chunk()) {
            (4, Some(&word), _) => ordinal_32(u32::from_le_bytes(word), self).into(),
            (_, _, word) => ordinal_64(u64::from_le_bytes(*word.expect("it is whole")), self),
        }
    }
}

/// Flips the flag of each word whose ordinal is within `bounds`, both included.
#[inline(always)]
pub(super) fn toggle_within(
    _: impl Copy,
    values: &[u8],
    order: WordOrder,
    bounds: [u64; 2],
    flags: &mut [u8],
) {
    match order.width {
        4 => toggle_32(values, order, bounds, flags),
        _ => toggle_64(values, order, bounds, flags),
    }
}

/// Writes each code's flag in `table`, which is not empty. A code past its end gets any.
#[inline(always)]
pub(super) fn look_up(_: impl Copy, table: &[u8], codes: &[u32], flags: &mut [u8]) {
    let pairs = flags.iter_mut().zip(codes);
    if table.len() <= 32 {
        // A shift has a vector form, and a load of a byte has none.
        let bits = table
            .iter()
            .rfold(0, |bits, &flag| bits << 1 | u32::from(flag));
        for (flag, code) in pairs {
            *flag = (bits >> (code % 32) & 1) as u8;
        }
    } else {
        for (flag, &code) in pairs {
            *flag = table.get(code as usize).copied().unwrap_or(0);
        }
    }
}
