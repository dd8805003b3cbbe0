//! The innermost steps of the loops, and their portable versions.

use std::mem::MaybeUninit;

use super::output::Position;
use super::packed::{Marks, Packed, Words};
use crate::kernel::bit_indexes::BIT_INDEXES;
use crate::kernel::container::{Le16, Le64, Run, run_bounds};
use crate::kernel::features::Scalar;

/// How many values fill a vector, and so how many [`Steps::widen`] takes.
pub(super) const WIDE: usize = 16;
/// How many runs, or pairs of neighbours, the other steps take.
pub(super) const LANES: usize = 8;
/// How many pairs [`Steps::many_gaps`] takes.
pub(super) const MANY: usize = 8 * LANES;

/// How many bits each byte has set, for processors that cannot count them.
static ONES: [u8; 256] = {
    let (mut table, mut byte) = ([0; 256], 0);
    while byte < 256 {
        table[byte] = byte.count_ones() as u8;
        byte += 1;
    }
    table
};

/// One instruction set's steps.
///
/// # Safety
/// Unsafe code trusts these, whatever the input:
/// - `ones` is at most eight.
/// - `gaps` and `many_gaps` initialize as many pairs as they say, from the start of `to`.
/// - `widen`, `count_up` and `run_ranges` initialize all of `to`.
/// - No step writes an uninitialized value.
pub(super) unsafe trait Steps: Copy {
    /// Up to how many of a word's bytes may be marked, on average, for skipping the rest to pay.
    const SPARSE_BYTES: usize = 4;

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
    fn changes(self, words: &[Le64; 8], mut before: u64) -> [u64; 8] {
        let words = words.map(u64::from_le_bytes);
        words.map(|word| word ^ (word << 1 | std::mem::replace(&mut before, word) >> 63))
    }

    /// Appends `offsets` plus the index of each set bit of `byte`.
    ///
    /// # Safety
    /// There is room for eight more values.
    #[inline(always)]
    unsafe fn pack_byte(self, packed: &mut Packed<'_>, byte: u8, offsets: Self::Eight) {
        let indexes = self.add(offsets, &BIT_INDEXES.0[usize::from(byte)]);
        // SAFETY: the caller's promise, and the trait's that the count is at most eight.
        unsafe { packed.push(self.values(indexes), self.ones(byte)) };
    }

    /// Appends the bits of the first `count` words, or of enough to make `enough` values.
    /// `meanwhile` is called with the index of each.
    #[inline(always)]
    fn pack_all(
        self,
        packed: &mut Packed<'_>,
        words: &Words,
        count: usize,
        enough: usize,
        meanwhile: impl Fn(usize),
    ) {
        packed.for_words(
            words,
            count,
            enough,
            #[inline(always)]
            |packed, at, word| {
                meanwhile(at);
                let first = self.splat(64 * at as u16);
                for (place, byte) in (0..).zip(word.to_le_bytes()) {
                    // SAFETY: there was room for 64, and each byte adds at most eight.
                    unsafe { self.pack_byte(packed, byte, self.add(first, &[8 * place; 8])) };
                }
            },
        );
    }

    /// Appends the bits of the marked bytes, or enough of them to make `enough` values.
    #[inline(always)]
    fn pack_marked(self, packed: &mut Packed<'_>, words: &Words, marks: &Marks, enough: usize) {
        packed.for_marked(
            words,
            marks,
            enough,
            #[inline(always)]
            // SAFETY: there is room for eight values from each byte.
            |packed, at, byte| unsafe { self.pack_byte(packed, byte, self.splat(8 * at as u16)) },
        );
    }

    /// [`Self::pack_marked`], for when there are many marks.
    #[inline(always)]
    fn pack_sparse(self, packed: &mut Packed<'_>, words: &Words, marks: &Marks, enough: usize) {
        self.pack_marked(packed, words, marks, enough);
    }

    /// Whether the values ascend strictly.
    #[inline(always)]
    fn ascends(self, values: &[Le16]) -> bool {
        let pairs = values.iter().zip(values.iter().skip(1));
        let rises = |(&value, &next)| u16::from_le_bytes(value) < u16::from_le_bytes(next);
        pairs.fold(true, |all, pair| all & rises(pair))
    }

    /// Of all the runs but the last: how many values they have, and the least distance from the end
    /// of one to the start of the next.
    #[inline(always)]
    fn measure_runs(self, runs: &[Run]) -> (u32, i32) {
        let (mut values, mut least_gap) = (0u32, i32::MAX);
        for (&run, &next) in runs.iter().zip(&runs[1..]) {
            let (start, end) = run_bounds(run);
            least_gap = least_gap.min(run_bounds(next).0 as i32 - end as i32);
            values = values.wrapping_add(end - start);
        }
        (values, least_gap)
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

    /// Writes consecutive positions from `first` on.
    #[inline(always)]
    fn count_up<T: Position>(self, first: u64, to: &mut [[MaybeUninit<T>; LANES]]) {
        count_up_each(first, to);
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

/// The portable [`Steps::count_up`].
#[inline(always)]
pub(super) fn count_up_each<T: Position>(first: u64, to: &mut [[MaybeUninit<T>; LANES]]) {
    let mut lanes: [u64; LANES] = std::array::from_fn(|at| first.wrapping_add(at as u64));
    for slots in to {
        *slots = lanes.map(|lane| MaybeUninit::new(T::truncate(lane)));
        lanes = lanes.map(|lane| lane.wrapping_add(LANES as u64));
    }
}

#[inline(always)]
pub(super) fn run_range(run: Run, base: u64) -> [MaybeUninit<u64>; 2] {
    let (start, end) = run_bounds(run);
    [start, end - 1].map(|low| MaybeUninit::new(base | u64::from(low)))
}

// SAFETY: the portable steps count each value as they write it, and a byte has eight bits.
unsafe impl Steps for Scalar {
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
