//! Bit-packed levels to a byte each.

use super::bits::load;
use super::blocks::Blocks;

/// Writes `count` levels of `width` bits, at most eight. `out` needs 64 to spare.
#[inline(always)]
pub(super) fn unpack_levels(
    cpu: impl Blocks,
    packed: &[u8],
    width: usize,
    count: usize,
    out: &mut [u8],
) {
    let mut done = 0;
    while done < count
        && let Some(block) = cpu.unpack_bytes(&packed[done / 8 * width..], width)
    {
        out[done..][..64].copy_from_slice(&block);
        done += 64;
    }
    for at in (done..count).step_by(8) {
        let levels = unpack_eight(load(packed, at / 8 * width), width);
        out[at..][..8].copy_from_slice(&levels.to_le_bytes());
    }
}

/// Moves eight packed values into a byte each, by halving the groups three times.
#[inline(always)]
fn unpack_eight(packed: u64, width: usize) -> u64 {
    let halve = |word: u64, values: usize, each_group: u64| {
        let low = ((1 << (values * width)) - 1) * each_group;
        word & low | (word >> (values * width) & low) << (values * 8)
    };
    let fours = halve(packed, 4, 1);
    let twos = halve(fours, 2, 0x0000_0001_0000_0001);
    halve(twos, 1, 0x0001_0001_0001_0001)
}
