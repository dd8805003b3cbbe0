//! The steps on one block of 64 values and its word of a mask, and their portable versions.

use super::bits::{Ones, low_bits};
use crate::kernel::steps::Scalar;

pub(super) trait Blocks: Copy {
    /// With fewer bits set than this, following them costs less than a pass over the whole block.
    const DENSE: u32;

    /// The bits of `word` that `mask` names, moved down side by side.
    #[inline(always)]
    fn extract(self, word: u64, mask: u64) -> u64 {
        if mask == !0 {
            word
        } else if word & mask == mask {
            low_bits(mask.count_ones() as usize)
        } else {
            let ones = Ones(mask).enumerate();
            ones.fold(0, |out, (to, from)| out | (word >> from & 1) << to)
        }
    }

    /// The low bits of `word`, moved up to where `mask` has its own.
    #[inline(always)]
    fn deposit(self, word: u64, mask: u64) -> u64 {
        let ones = Ones(mask).enumerate();
        ones.fold(0, |out, (from, to)| out | (word >> from & 1) << to)
    }

    /// A bit for each level that is above `threshold`.
    #[inline(always)]
    fn above(self, levels: &[u8; 64], threshold: u8) -> u64 {
        let flags = levels.map(|level| u8::from(level > threshold));
        let eights = flags.as_chunks::<8>().0.iter();
        // The product gathers the low bit of each byte in its top byte.
        let byte = |&eight| u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        eights.rfold(0, |out, eight| out << 8 | byte(eight))
    }

    /// Copies the values that `mask` names, side by side. They are `W` bytes wide: 4 or 8.
    ///
    /// # Safety
    /// `from` has 64 values, and `to` has room for 64 elsewhere.
    #[inline(always)]
    unsafe fn compress<const W: usize>(self, from: *const u8, mask: u64, to: *mut u8) {
        for (slot, bit) in Ones(mask).enumerate() {
            // SAFETY: both are under 64.
            unsafe {
                to.add(slot * W)
                    .copy_from_nonoverlapping(from.add(bit * W), W)
            };
        }
    }

    /// Moves the values that end at `from` up to the slots of the block at `to` that `mask` names,
    /// and zeroes its other slots.
    #[inline(always)]
    fn expand<const W: usize>(self, values: &mut [[u8; W]], from: usize, mask: u64, to: usize) {
        expand_slots(values, from, mask, to, 64);
    }

    /// Unpacks 64 indices of `width` bits, if it can do that faster than one by one.
    #[inline(always)]
    fn unpack(self, _packed: &[u8], _width: usize) -> Option<[u32; 64]> {
        None
    }
}

/// [`Blocks::expand`] on the first `len` slots of a block.
#[inline(always)]
pub(super) fn expand_slots<const W: usize>(
    values: &mut [[u8; W]],
    mut from: usize,
    mask: u64,
    to: usize,
    len: usize,
) {
    for bit in (0..len).rev() {
        let is_present = mask >> bit & 1 == 1;
        from -= usize::from(is_present);
        values[to + bit] = std::hint::select_unpredictable(is_present, values[from], [0; W]);
    }
}

impl Blocks for Scalar {
    const DENSE: u32 = 64;
}
