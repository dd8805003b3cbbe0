//! The table that stands in for a compress instruction, where there is none.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::__m128i;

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

/// A byte's row of [`BIT_INDEXES`].
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(super) fn indexes_of(byte: u8) -> __m128i {
    bytemuck::cast(BIT_INDEXES.0[usize::from(byte)])
}
