//! Moves the bits of a word together or apart by a mask, as `pext` and `pdep` do.
//!
//! Without those, a mask of few bits is followed bit by bit. For any other, the bits move within all
//! eight bytes at once, by one, two and four places, and then each byte moves as a whole.

use super::bits::{Ones, low_bits};
use crate::kernel::features::Scalar;
#[cfg(target_arch = "x86_64")]
use crate::kernel::features::{Avx2, Pext};

/// Up to how many bits of a mask are followed one by one.
const FEW: u32 = 12;
/// The lowest bit of each byte.
const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

/// One instruction set's moves.
pub(super) trait Moves: Copy {
    /// The bits of `word` that `mask` names, moved down side by side.
    #[inline(always)]
    fn extract(self, word: u64, mask: u64) -> u64 {
        let count = mask.count_ones();
        if mask == !0 {
            word
        } else if word & mask == mask {
            low_bits(count as usize)
        } else if count <= FEW {
            let ones = Ones(mask).enumerate();
            ones.fold(0, |out, (to, from)| out | (word >> from & 1) << to)
        } else {
            let mut word = word & mask;
            for (step, moving) in movers(mask).into_iter().enumerate() {
                word = word & !moving | (word & moving) >> (1 << step);
            }
            let bytes = word.to_le_bytes().into_iter().zip(places(mask));
            bytes.fold(0, |out, (byte, place)| out | u64::from(byte) << place)
        }
    }

    /// The low bits of `word`, moved up to where `mask` has its own.
    #[inline(always)]
    fn deposit(self, word: u64, mask: u64) -> u64 {
        if mask == !0 {
            word
        } else if mask.count_ones() <= FEW {
            let ones = Ones(mask).enumerate();
            ones.fold(0, |out, (from, to)| out | (word >> from & 1) << to)
        } else {
            let places = places(mask).into_iter();
            let mut word = places.rfold(0, |out, place| out << 8 | word >> place & 0xff);
            for (step, moving) in movers(mask).into_iter().enumerate().rev() {
                word = word & !moving | word << (1 << step) & moving;
            }
            word & mask
        }
    }
}

/// The bits that move down by one place, then by two and then by four, to close each byte's gaps.
///
/// A bit takes a step if the count of gaps below it has that binary digit. The lowest digit is their
/// parity, and dropping every other gap halves the count.
#[inline(always)]
fn movers(mut mask: u64) -> [u64; 3] {
    let up = |word: u64, places: u32| word << places & (EACH_BYTE * (0xff << places & 0xff));
    let (mut gaps, mut movers) = (up(!mask, 1), [0; 3]);
    for (step, moving) in movers.iter_mut().enumerate() {
        let mut odd = gaps ^ up(gaps, 1);
        odd ^= up(odd, 2);
        odd ^= up(odd, 4);
        *moving = odd & mask;
        mask = mask & !*moving | *moving >> (1 << step);
        gaps &= !odd;
    }
    movers
}

/// For each byte of `mask`, how many bits are set below it.
#[inline(always)]
fn places(mask: u64) -> [u8; 8] {
    let twos = mask - (mask >> 1 & (0x55 * EACH_BYTE));
    let fours = (twos & (0x33 * EACH_BYTE)) + (twos >> 2 & (0x33 * EACH_BYTE));
    let eights = (fours + (fours >> 4)) & (0x0f * EACH_BYTE);
    eights.wrapping_mul(EACH_BYTE << 8).to_le_bytes()
}

impl Moves for Scalar {}

#[cfg(target_arch = "x86_64")]
impl Moves for Avx2 {}

#[cfg(target_arch = "x86_64")]
impl Moves for Pext {
    #[inline(always)]
    fn extract(self, word: u64, mask: u64) -> u64 {
        // SAFETY: `self` proves BMI2.
        unsafe { std::arch::x86_64::_pext_u64(word, mask) }
    }

    #[inline(always)]
    fn deposit(self, word: u64, mask: u64) -> u64 {
        // SAFETY: `self` proves BMI2.
        unsafe { std::arch::x86_64::_pdep_u64(word, mask) }
    }
}
