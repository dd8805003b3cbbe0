//! The innermost steps of the kernels, and their portable versions.

use std::mem::MaybeUninit;

use super::container::{Le16, Run, Span, run_bounds};
use super::output::Position;
use super::packed::{Marks, Packed, Words};

/// How many values fill a vector, and so how many [`Steps::widen`] takes.
pub(super) const WIDE: usize = 16;
/// How many runs, or pairs of neighbours, the other steps take.
pub(super) const LANES: usize = 8;
/// How many pairs [`Steps::many_gaps`] takes.
pub(super) const MANY: usize = 8 * LANES;

/// The indexes of the set bits of each byte, in order, padded with zeros.
#[repr(align(64))]
pub(super) struct BitIndexes(pub(super) [[u16; 8]; 256]);

pub(super) static BIT_INDEXES: BitIndexes = {
    let mut table = [[0; 8]; 256];
    let mut byte = 0;
    while byte < 256 {
        let (mut bits, mut slot) = (byte as u8, 0);
        while bits != 0 {
            table[byte][slot] = bits.trailing_zeros() as u16;
            bits &= bits - 1;
            slot += 1;
        }
        byte += 1;
    }
    BitIndexes(table)
};

/// How many bits each byte has set, for processors that cannot count them.
static ONES: [u8; 256] = {
    let (mut table, mut byte) = ([0; 256], 0);
    while byte < 256 {
        table[byte] = byte.count_ones() as u8;
        byte += 1;
    }
    table
};

/// One instruction set's steps. Holding a value proves that the processor has the instructions.
pub(super) trait Steps: Copy {
    /// Eight 16-bit values in a register.
    type Eight: Copy;

    fn splat(self, value: u16) -> Self::Eight;

    fn add(self, left: Self::Eight, right: &[u16; 8]) -> Self::Eight;

    fn values(self, eight: Self::Eight) -> [u16; 8];

    #[inline(always)]
    fn ones(self, byte: u8) -> usize {
        ONES[usize::from(byte)].into()
    }

    /// A bit for each byte of `words` that is not zero, from the lowest byte of the first up.
    #[inline(always)]
    fn nonzero_bytes(self, words: [u64; 8]) -> u64 {
        const LOW: u64 = 0x7f7f_7f7f_7f7f_7f7f;
        let mut marks = 0;
        for word in words.into_iter().rev() {
            let tops = (((word & LOW) + LOW) | word) & !LOW;
            marks = marks << 8 | tops.wrapping_mul(0x0002_0408_1020_4081) >> 56;
        }
        marks
    }

    /// The bits of `words` that differ from the bit below. `before` is the word before the first.
    #[inline(always)]
    fn changes(self, words: [u64; 8], mut before: u64) -> [u64; 8] {
        words.map(|word| word ^ (word << 1 | std::mem::replace(&mut before, word) >> 63))
    }

    /// [`Packed::push_marked`], for when there are many marks.
    #[inline(always)]
    fn pack_sparse(self, packed: &mut Packed<'_>, words: &Words, marks: &Marks, enough: usize) {
        packed.push_marked(self, words, marks, enough);
    }

    /// Whether the values ascend strictly.
    #[inline(always)]
    fn ascends(self, values: &[Le16]) -> bool {
        let pairs = values.iter().zip(values.iter().skip(1));
        let rises = |(&value, &next)| u16::from_le_bytes(value) < u16::from_le_bytes(next);
        pairs.fold(true, |all, pair| all & rises(pair))
    }

    /// [`Self::gaps`] for eight times the values.
    #[inline(always)]
    fn many_gaps(self, values: &[Le16; MANY + 1], to: &mut [MaybeUninit<[u16; 2]>; MANY]) -> usize {
        let mut len = 0;
        for at in (0..MANY).step_by(LANES) {
            let (from, to) = (values[at..].first_chunk(), to[len..].first_chunk_mut());
            len += self.gaps(from.expect("a step is left"), 0, to.expect("a step fits"));
        }
        len
    }

    /// Writes each pair of neighbours that are not consecutive, but for the first `done` pairs, and
    /// returns how many it wrote.
    #[inline(always)]
    fn gaps(
        self,
        values: &[Le16; LANES + 1],
        done: usize,
        to: &mut [MaybeUninit<[u16; 2]>; LANES],
    ) -> usize {
        let pairs: [u32; LANES] = std::array::from_fn(|at| {
            u32::from_le_bytes(bytemuck::cast([values[at], values[at + 1]]))
        });
        let mut len = 0;
        for (at, pair) in pairs.into_iter().enumerate() {
            to[len].write([pair as u16, (pair >> 16) as u16]);
            len += usize::from((pair.wrapping_sub(pair << 16) >= 2 << 16) & (at >= done));
        }
        len
    }

    /// Adds to each value's `hits` how many of `others` hold it; or with `RANK`, are not below it.
    #[inline(always)]
    fn tally<const RANK: bool, T: Span, const N: usize>(
        self,
        values: &[Le16],
        others: &[T; N],
        hits: &mut [u16; WIDE],
    ) {
        for (hits, &value) in hits.iter_mut().zip(values) {
            let value = u16::from_le_bytes(value);
            for other in others {
                let [start, extra] = other.start_and_extra();
                *hits += u16::from(match RANK {
                    true => value <= other.highest(),
                    false => value.wrapping_sub(start) <= extra,
                });
            }
        }
    }

    /// Writes the values whose mark is `wanted`, and returns how many.
    #[inline(always)]
    fn keep(
        self,
        values: &[Le16; LANES],
        marks: &[u16; LANES],
        wanted: u16,
        to: &mut [Le16; LANES],
    ) -> usize {
        let mut len = 0;
        for (&value, &mark) in values.iter().zip(marks) {
            to[len] = value;
            len += usize::from(mark == wanted);
        }
        len
    }

    /// Adds the two `bases` to `values` in turn.
    #[inline(always)]
    fn widen<T: Position>(
        self,
        values: &[u16; WIDE],
        bases: [u64; 2],
        to: &mut [MaybeUninit<T>; WIDE],
    ) {
        widen_each(values, bases, to);
    }

    /// Adds `base` to the first and the last of each run.
    #[inline(always)]
    fn run_ranges(self, runs: &[Run; LANES], base: u64, to: &mut [[MaybeUninit<u64>; 2]; LANES]) {
        for (range, &run) in to.iter_mut().zip(runs) {
            *range = run_range(run, base);
        }
    }
}

/// [`Steps::widen`] for any number of values.
#[inline(always)]
pub(super) fn widen_each<T: Position>(values: &[u16], bases: [u64; 2], to: &mut [MaybeUninit<T>]) {
    for (at, (slot, &value)) in to.iter_mut().zip(values).enumerate() {
        slot.write(T::truncate(bases[at % 2].wrapping_add(value.into())));
    }
}

#[inline(always)]
pub(super) fn run_range(run: Run, base: u64) -> [MaybeUninit<u64>; 2] {
    let (start, end) = run_bounds(run);
    [start, end - 1].map(|low| MaybeUninit::new(base | u64::from(low)))
}

/// The steps for any processor.
#[derive(Clone, Copy)]
pub(super) struct Scalar;

impl Steps for Scalar {
    type Eight = [u16; 8];

    #[inline(always)]
    fn splat(self, value: u16) -> [u16; 8] {
        [value; 8]
    }

    #[inline(always)]
    fn add(self, left: [u16; 8], right: &[u16; 8]) -> [u16; 8] {
        std::array::from_fn(|at| left[at].wrapping_add(right[at]))
    }

    #[inline(always)]
    fn values(self, eight: [u16; 8]) -> [u16; 8] {
        eight
    }
}
