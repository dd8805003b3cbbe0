//! The steps on one block of 64 values and its word of a mask, and their portable versions.

use super::bits::Ones;
use crate::kernel::features::Scalar;

/// The widest index that a 32-bit lane holds at any bit offset.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) const WIDEST_UNPACKED: usize = 25;

/// One instruction set's steps.
///
/// # Safety
/// `compress` initializes a value of `to` for each bit of `mask`, from the first on. It writes no
/// uninitialized byte, and touches nothing outside the two blocks.
pub(super) unsafe trait Blocks: Copy {
    /// With fewer bits set than this, following them costs less than a pass over the whole block.
    const DENSE: u32;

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

    /// [`Self::expand`] for where values end, which is one place further on. The last is at `from`,
    /// and a slot that `mask` does not name repeats the one before it.
    #[inline(always)]
    fn expand_ends(self, ends: &mut [i32], from: usize, mask: u64, to: usize) {
        expand_ends_of(ends, from, mask, to, 64);
    }

    /// Unpacks 64 indices of `width` bits, if it can do that faster than one by one.
    #[inline(always)]
    fn unpack(self, _packed: &[u8], _width: usize) -> Option<[u32; 64]> {
        None
    }

    /// [`Self::unpack`] for values of up to eight bits, to a byte each.
    #[inline(always)]
    fn unpack_bytes(self, _packed: &[u8], _width: usize) -> Option<[u8; 64]> {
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

/// [`Blocks::expand_ends`] on the first `len` slots of a block.
#[inline(always)]
pub(super) fn expand_ends_of(ends: &mut [i32], mut from: usize, mask: u64, to: usize, len: usize) {
    for bit in (0..len).rev() {
        ends[to + bit + 1] = ends[from];
        from -= (mask >> bit & 1) as usize;
    }
}

// SAFETY: the portable `compress` copies one value for each bit.
unsafe impl Blocks for Scalar {
    const DENSE: u32 = 64;
}
