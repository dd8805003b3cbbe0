//! Makes room for nulls among values that were gathered side by side. It works in place, from the
//! back, in a buffer that has already been lengthened to a slot for each bit of `present`.

use super::bits::BitSlice;
use super::blocks::{Blocks, expand_ends_of, expand_slots};
use super::masks::count;

/// A null becomes `width` zeros.
#[inline(always)]
pub(super) fn spread(cpu: impl Blocks, values: &mut [u8], width: usize, present: BitSlice<'_>) {
    match width {
        1 => spread_as::<1>(cpu, values, present),
        2 => spread_as::<2>(cpu, values, present),
        4 => spread_as::<4>(cpu, values, present),
        8 => spread_as::<8>(cpu, values, present),
        12 => spread_as::<12>(cpu, values, present),
        16 => spread_as::<16>(cpu, values, present),
        _ => {
            let mut from = count(cpu, present);
            for slot in (0..present.len()).rev() {
                if present.word(slot) & 1 == 1 {
                    from -= 1;
                    values.copy_within(from * width..(from + 1) * width, slot * width);
                } else {
                    values[slot * width..][..width].fill(0);
                }
            }
        }
    }
}

#[inline(always)]
fn spread_as<const W: usize>(cpu: impl Blocks, values: &mut [u8], present: BitSlice<'_>) {
    let values = values.as_chunks_mut::<W>().0;
    let mut from = count(cpu, present);
    for at in present.steps().rev() {
        let (word, len) = (present.word(at), (present.len() - at).min(64));
        if from == at + len {
            return;
        } else if word == !0 {
            values.copy_within(from - 64..from, at);
        } else if len == 64 {
            cpu.expand(values, from, word, at);
        } else {
            expand_slots(values, from, word, at, len);
        }
        from -= word.count_ones() as usize;
    }
}

/// `ends` starts with a 0 that belongs to no value. A null ends where the value before it does.
#[inline(always)]
pub(super) fn spread_ends(cpu: impl Blocks, ends: &mut [i32], present: BitSlice<'_>) {
    let mut from = count(cpu, present);
    for at in present.steps().rev() {
        let (word, len) = (present.word(at), (present.len() - at).min(64));
        if from == at + len {
            return;
        } else if len == 64 {
            cpu.expand_ends(ends, from, word, at);
        } else {
            expand_ends_of(ends, from, word, at, len);
        }
        from -= word.count_ones() as usize;
    }
}
