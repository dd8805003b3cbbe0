//! Fills the caller's buffer at the speed of its memory: by aligned stores, to lines asked for ahead.

use std::mem::MaybeUninit;

use super::output::Position;
use super::steps::{Steps, WIDE, widen_each};

/// The size of a cache line. A store that crosses two takes twice as long.
pub(super) const LINE: usize = 64;
/// How many bytes ahead of the stores their lines are asked for.
pub(super) const AHEAD: usize = 2048;

/// Asks for the cache line at `address`, which need not be valid.
#[inline(always)]
pub(super) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has the instruction, and it never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// Has `step` turn blocks of `from` into blocks of `to` until both, of one length and no shorter
/// than a block, are covered. The first and last blocks overlap the aligned ones between them.
///
/// `step` is also told whether its block starts at an odd index.
#[inline(always)]
pub(super) fn by_blocks<const N: usize, A, B>(
    from: &[A],
    to: &mut [B],
    step: impl Fn(&[A; N], bool, &mut [B; N]),
) {
    let (len, too_short) = (from.len(), "there is a whole block");
    let to = &mut to[..len];
    step(
        from.first_chunk().expect(too_short),
        false,
        to.first_chunk_mut().expect(too_short),
    );
    let aligned = N - (to.as_ptr().addr() % LINE / size_of::<B>()) % N;
    let blocks = to[aligned..].as_chunks_mut().0.iter_mut();
    for (to, from) in blocks.zip(from[aligned..].as_chunks().0) {
        for line in 0..size_of_val(to) / LINE {
            prefetch(to.as_ptr().wrapping_byte_add(AHEAD + line * LINE));
        }
        step(from, aligned % 2 == 1, to);
    }
    let odd = (len - N) % 2 == 1;
    step(
        from.last_chunk().expect(too_short),
        odd,
        to.last_chunk_mut().expect(too_short),
    );
}

/// Writes as many `values` as fit, adding the two `bases` in turn, and returns how many.
#[inline(always)]
pub(super) fn widen<T: Position>(
    steps: impl Steps,
    values: &[u16],
    bases: [u64; 2],
    to: &mut [MaybeUninit<T>],
) -> usize {
    let values = &values[..values.len().min(to.len())];
    if values.len() < WIDE {
        widen_each(values, bases, to);
    } else {
        let swapped = [bases[1], bases[0]];
        by_blocks(
            values,
            to,
            #[inline(always)]
            |values, odd, to| steps.widen(values, if odd { swapped } else { bases }, to),
        );
    }
    values.len()
}
