//! The elements of a stream, one at a time: literals, and copies of earlier output.

use crate::kernel::snappy::progress::{CUT_SHORT, OUTSIDE, Progress, TOO_LONG};

pub(super) const LITERAL: u8 = 0;
const NEAR_COPY: u8 = 1;
const COPY: u8 = 2;

/// The bytes of one move.
pub(super) const MOVE: usize = 16;
/// How far a copy may write when it goes by whole moves.
const COPY_ROOM: usize = 64 + MOVE;

/// What a tag says of its element.
#[derive(Clone, Copy)]
pub(super) struct Tag {
    /// 255 if the length or the distance is stored in a way that only [`any`] reads.
    pub(super) len: u8,
    /// 1 for a literal, so that adding it to the distance gives 0 only for an invalid copy.
    pub(super) is_literal: u8,
    high_bits: u16,
    stored_bits: u32,
}

pub(super) static TAGS: [Tag; 256] = {
    let mut tags = [Tag::new(0); 256];
    let mut tag = 0;
    while tag < 256 {
        tags[tag] = Tag::new(tag as u8);
        tag += 1;
    }
    tags
};

impl Tag {
    const fn new(tag: u8) -> Self {
        let upper = tag >> 2;
        let (len, high_bits, stored_bits) = match tag & 3 {
            LITERAL if upper < 60 => (upper + 1, 0, 0),
            NEAR_COPY => ((upper & 7) + 4, (tag as u16) >> 5 << 8, 0xff),
            COPY => (upper + 1, 0, 0xffff),
            _ => (u8::MAX, 0, 0),
        };
        Self {
            is_literal: (tag & 3 == LITERAL) as u8,
            len,
            high_bits,
            stored_bits,
        }
    }

    /// How far back a copy starts, from the two bytes after its tag. 0 for a literal.
    #[inline(always)]
    pub(super) fn distance(&self, next: [u8; 2]) -> usize {
        (u32::from(u16::from_le_bytes(next)) & self.stored_bits | u32::from(self.high_bits))
            as usize
    }
}

/// Does the next element, with every check.
#[inline(always)]
pub(super) fn any(input: &[u8], out: &mut [u8], at: Progress) -> Result<Progress, &'static str> {
    let (tag, mut rest) = (input[at.read], &input[at.read + 1..]);
    let upper = usize::from(tag >> 2);
    let mut number = |bytes: usize| {
        let digits = rest.split_off(..bytes).ok_or(CUT_SHORT)?;
        Ok::<_, &str>(
            digits
                .iter()
                .rfold(0, |number, &byte| number << 8 | usize::from(byte)),
        )
    };
    let (len, distance) = match tag & 3 {
        LITERAL if upper < 60 => (upper + 1, None),
        LITERAL => (number(upper - 59)?.saturating_add(1), None),
        NEAR_COPY => ((upper & 7) + 4, Some(upper >> 3 << 8 | number(1)?)),
        COPY => (upper + 1, Some(number(2)?)),
        _ => (upper + 1, Some(number(4)?)),
    };
    let room = out[at.written..].get_mut(..len).ok_or(TOO_LONG)?;
    match distance {
        None => room.copy_from_slice(rest.split_off(..len).ok_or(CUT_SHORT)?),
        Some(distance) if (1..=at.written).contains(&distance) => {
            copy(out, at.written, distance, len)
        }
        Some(_) => return Err(OUTSIDE),
    }
    Ok(Progress {
        read: input.len() - rest.len(),
        written: at.written + len,
    })
}

/// Repeats the `distance` bytes before `to` for `len` bytes, which is at most 64.
#[inline(always)]
fn copy(out: &mut [u8], mut to: usize, mut distance: usize, len: usize) {
    let end = to + len;
    if to + COPY_ROOM > out.len() {
        return (to..end).for_each(|at| out[at] = out[at - distance]);
    }
    // Only `distance` bytes of such a move are right, and then the pattern is twice as long.
    while distance < MOVE && to < end {
        out.copy_within(to - distance..to - distance + MOVE, to);
        (to, distance) = (to + distance, 2 * distance);
    }
    while to < end {
        out.copy_within(to - distance..to - distance + MOVE, to);
        to += MOVE;
    }
}
