//! The innermost steps of the kernels, and their portable versions.

use std::mem::MaybeUninit;

use super::container::Le16;
use super::output::Position;

/// How far past its result a step may write, in `u16`s.
pub(super) const STEP_ROOM: usize = 64;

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

/// One instruction set's steps. Holding a value proves that the processor has the instructions.
pub(super) trait Steps: Copy {
    /// How many neighbouring pairs [`Self::gaps`] looks at.
    const PAIRS: usize;

    /// Writes `offset` plus the index of each set bit, and returns how many.
    ///
    /// # Safety
    /// `to` has room for [`STEP_ROOM`] values.
    unsafe fn bit_indexes(self, bits: u64, offset: u16, to: *mut u16) -> usize;

    /// Writes each pair of neighbours that are not consecutive, and returns how many values.
    ///
    /// # Safety
    /// `values` has `PAIRS + 1` values, and `to` has room for [`STEP_ROOM`].
    unsafe fn gaps(self, values: *const Le16, to: *mut u16) -> usize;

    /// Fills `to` with as many `values`, adding the two `bases` in turn.
    #[inline(always)]
    fn widen<T: Position>(self, values: &[u16], bases: [u64; 2], to: &mut [MaybeUninit<T>]) {
        let add = |base: u64, value: u16| T::truncate(base.wrapping_add(value.into()));
        let (pairs, odd) = values.as_chunks::<2>();
        let (slots, odd_slot) = to[..values.len()].as_chunks_mut::<2>();
        for (slot, pair) in slots.iter_mut().zip(pairs) {
            slot[0].write(add(bases[0], pair[0]));
            slot[1].write(add(bases[1], pair[1]));
        }
        if let ([slot], [value]) = (odd_slot, odd) {
            slot.write(add(bases[0], *value));
        }
    }
}

/// The steps for any processor.
#[derive(Clone, Copy)]
pub(super) struct Scalar;

impl Steps for Scalar {
    const PAIRS: usize = 1;

    #[inline(always)]
    unsafe fn bit_indexes(self, bits: u64, offset: u16, to: *mut u16) -> usize {
        // The count of each byte, then their running sums, since POPCNT may be missing.
        let pairs = bits - (bits >> 1 & 0x5555_5555_5555_5555);
        let nibbles = (pairs & 0x3333_3333_3333_3333) + (pairs >> 2 & 0x3333_3333_3333_3333);
        let counts = (nibbles + (nibbles >> 4)) & 0x0f0f_0f0f_0f0f_0f0f;
        let ends = counts.wrapping_mul(0x0101_0101_0101_0101).to_le_bytes();
        let mut len = 0;
        for (byte, (bits, end)) in (0..).zip(bits.to_le_bytes().into_iter().zip(ends)) {
            let indexes = BIT_INDEXES.0[usize::from(bits)].map(|bit| offset + 8 * byte + bit);
            // SAFETY: `len` is at most 56, so the eight values end within `STEP_ROOM`.
            unsafe { to.add(len).cast::<[u16; 8]>().write(indexes) };
            len = usize::from(end);
        }
        len
    }

    #[inline(always)]
    unsafe fn gaps(self, values: *const Le16, to: *mut u16) -> usize {
        // SAFETY: the caller promises two values, and room for more than two.
        unsafe {
            let pair = values.cast::<[Le16; 2]>().read().map(u16::from_le_bytes);
            to.cast::<[u16; 2]>().write(pair);
            2 * usize::from(pair[0].wrapping_add(1) != pair[1])
        }
    }
}
