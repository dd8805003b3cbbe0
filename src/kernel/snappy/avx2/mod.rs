//! A loop over short elements that has no branch on their kind, and two fewer waits.
//!
//! The size of the element that would start at each input byte is found ahead, a vector at a time,
//! so going to the next tag is one load. And the last 16 bytes of output stay in a register, since
//! columns of numbers copy from just behind, where a load would wait for the stores before it.

mod elements;

use std::arch::x86_64::*;
use std::hint::select_unpredictable;

use self::elements::{LITERAL, MOVE, TAGS};
use super::progress::Progress;
use crate::kernel::features::Avx2;

/// How many input bytes have their sizes found at a time.
const WINDOW: usize = 2048;
/// The most that the loop reads after a tag, or writes for an element.
const MARGIN: usize = 2 * MOVE;

/// For each distance up to a move, the shuffle that repeats that many last bytes. The shuffle for 0
/// has its top bits set, which picks the bytes that were loaded instead.
static REPEATS: [[u8; MOVE]; MOVE + 1] = {
    let mut shuffles = [[0x80; MOVE]; MOVE + 1];
    let mut at = MOVE;
    while at < (MOVE + 1) * MOVE {
        let (distance, byte) = (at / MOVE, at % MOVE);
        shuffles[distance][byte] = (MOVE - distance + byte % distance) as u8;
        at += 1;
    }
    shuffles
};

/// From `n` on it shifts a vector up by `MOVE - n` bytes, and from `MOVE + n` on down by `n`.
static SHIFTS: [u8; 3 * MOVE] = {
    let mut shuffles = [0x80; 3 * MOVE];
    let mut byte = 0;
    while byte < MOVE {
        shuffles[MOVE + byte] = byte as u8;
        byte += 1;
    }
    shuffles
};

#[target_feature(enable = "avx2,bmi1,bmi2")]
pub(super) fn decompress(
    _: Avx2,
    input: &[u8],
    out: &mut [u8],
    mut at: Progress,
    wanted: usize,
) -> Result<Progress, &'static str> {
    let (mut sizes, mut window) = ([0; WINDOW], 0..0);
    while at.read < input.len() && at.written < wanted {
        // A long literal is likely to be followed by another, so it starts no window.
        if at.read >= window.end && usize::from(TAGS[usize::from(input[at.read])].len) <= MARGIN {
            window = at.read
                ..input
                    .len()
                    .saturating_sub(MARGIN)
                    .clamp(at.read, at.read + WINDOW);
            for (size, &tag) in sizes.iter_mut().zip(&input[window.clone()]) {
                *size = if tag & 3 == LITERAL {
                    (tag >> 2) + 2
                } else {
                    (tag & 3) + 1
                };
            }
        }
        if at.read < window.end && at.written >= MOVE {
            let before = at.read;
            at = short_elements(
                &input[before..],
                &sizes[before - window.start..window.len()],
                out,
                at.written,
                wanted,
            );
            at.read += before;
        }
        if at.read < input.len() && at.written < wanted {
            at = elements::any(input, out, at)?;
        }
    }
    Ok(at)
}

/// Does elements from the start of `input` on, for as long as they are short and valid.
#[target_feature(enable = "avx2,bmi1,bmi2")]
#[inline]
fn short_elements(
    input: &[u8],
    sizes: &[u8],
    out: &mut [u8],
    mut written: usize,
    wanted: usize,
) -> Progress {
    assert!(sizes.len() + MARGIN <= input.len() && (MOVE..=out.len()).contains(&written));
    let (mut read, end) = (0, out.len().saturating_sub(MARGIN).min(wanted));
    let out = out.as_mut_ptr();
    // SAFETY: in the loop, the margin follows each tag and follows `written`, and a copy starts
    // inside the output. The tables are indexed by a length or a distance of at most one move.
    unsafe {
        let load = |from: *const u8| _mm_loadu_si128(from.cast());
        let mut latest = load(out.add(written - MOVE));
        while read < sizes.len() && written < end {
            let (next, to) = (input.as_ptr().add(read + 1), out.add(written));
            let tag = &TAGS[usize::from(*next.sub(1))];
            let (len, distance) = (usize::from(tag.len), tag.distance(*next.cast()));
            if (distance + usize::from(tag.is_literal)).wrapping_sub(1) >= written {
                break;
            } else if len <= MOVE {
                let is_far = distance > MOVE;
                let from = select_unpredictable(is_far, to.sub(distance).cast_const(), next);
                let repeat = load(
                    REPEATS
                        .as_ptr()
                        .add(select_unpredictable(is_far, 0, distance))
                        .cast(),
                );
                let bytes = _mm_blendv_epi8(_mm_shuffle_epi8(latest, repeat), load(from), repeat);
                _mm_storeu_si128(to.cast(), bytes);
                let kept = _mm_shuffle_epi8(latest, load(SHIFTS.as_ptr().add(MOVE + len)));
                latest = _mm_or_si128(
                    kept,
                    _mm_shuffle_epi8(bytes, load(SHIFTS.as_ptr().add(len))),
                );
            } else if len <= MARGIN && (distance == 0 || distance >= len) {
                let from = select_unpredictable(distance == 0, next, to.sub(distance));
                latest = load(from.add(len - MOVE));
                _mm_storeu_si128(to.cast(), load(from));
                _mm_storeu_si128(to.add(len - MOVE).cast(), latest);
            } else {
                break;
            }
            written += len;
            read += usize::from(sizes[read]);
        }
    }
    Progress { read, written }
}
