//! The loops that take the selected values out of a Parquet page.
//!
//! A selection arrives as a mask, and each loop goes through it a word at a time: an empty word
//! costs nothing, a full one is a copy, and the rest follow their bits. So no density is slow.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod bits;
mod blocks;
mod compare;
mod indices;
mod lengths;
mod levels;
mod masks;
mod moves;
#[cfg(target_arch = "aarch64")]
mod neon;
mod nulls;
mod values;

use arrow_buffer::MutableBuffer;

pub(crate) use self::bits::{BitSlice, Bits, packed_at};
pub(crate) use self::compare::WordOrder;
pub(crate) use self::lengths::PREFIX;
pub(crate) use self::values::{LONGEST_MOVE, SLACK, Spans};
use super::dispatch::dispatch;

dispatch! {
    [pext: Pext, avx2: Avx2]
    pub(crate) fn masks::nth(bits: BitSlice<'_>, n: usize) -> usize;
    pub(crate) fn masks::extract(bits: BitSlice<'_>, mask: BitSlice<'_>, out: &mut Bits) -> ();
    pub(crate) fn masks::deposit(bits: BitSlice<'_>, mask: BitSlice<'_>, out: &mut Bits) -> ();
    pub(crate) fn masks::stretch(bits: BitSlice<'_>, starts: BitSlice<'_>, out: &mut Bits) -> ();
}

dispatch! {
    [avx512: Avx512, avx2: Avx2, neon: Neon]
    pub(crate) fn masks::count(bits: BitSlice<'_>) -> usize;
    pub(crate) fn levels::unpack_levels(packed: &[u8], width: usize, count: usize,
        out: &mut [u8]) -> ();
    pub(crate) fn masks::above(levels: &[u8], threshold: u8, out: &mut Bits) -> ();

    pub(crate) fn indices::positions(mask: BitSlice<'_>, first: u32, out: &mut [u32]) -> usize;
    pub(crate) fn indices::unpack(packed: &[u8], width: usize, first: usize, mask: BitSlice<'_>,
        out: &mut [u32]) -> usize;

    pub(crate) fn compare::toggle_within(values: &[u8], order: WordOrder, bounds: [u64; 2],
        flags: &mut [u8]) -> ();
    pub(crate) fn compare::look_up(table: &[u8], codes: &[u32], flags: &mut [u8]) -> ();

    pub(crate) fn lengths::longest_span(starts: &[u32], gap: u32) -> usize;

    pub(crate) fn values::copy_masked(values: &[u8], width: usize, mask: BitSlice<'_>,
        out: &mut MutableBuffer) -> ();
    pub(crate) fn values::are_below(indices: &[u32], count: usize) -> bool;
    pub(crate) fn values::copy_indexed(values: &[u8], width: usize, indices: &[u32],
        out: &mut MutableBuffer) -> bool;
    pub(crate) fn values::copy_spans(spans: Spans<'_>, indices: &[u32], ends: &mut Vec<i32>,
        out: &mut MutableBuffer) -> ();

    pub(crate) fn nulls::spread(values: &mut [u8], width: usize, present: BitSlice<'_>) -> ();
    pub(crate) fn nulls::spread_ends(ends: &mut [i32], present: BitSlice<'_>) -> ();
}

// These take a value at a time, so wider vectors gain nothing.
dispatch! {
    [avx2: Avx2]
    pub(crate) fn indices::ranks(marks: BitSlice<'_>, counted: BitSlice<'_>, out: &mut Vec<i32>) -> ();
    pub(crate) fn lengths::follow_lengths(bytes: &[u8], at: usize, mean: usize, count: usize,
        starts: &mut Vec<u32>) -> usize;
    pub(crate) fn values::span_bytes(spans: Spans<'_>, indices: &[u32]) -> usize;
}

#[cfg(test)]
mod tests;
