//! Each loop of the family, compiled for each instruction set.

use std::mem::MaybeUninit;

use super::output::{Output, Position};
use super::runs::RunSurvey;
use super::{arrays, bitsets, count, runs};
use crate::kernel::container::{Le16, Le64, Run, WORDS};
use crate::kernel::dispatch::dispatch;

type Edges = [MaybeUninit<u64>];
type Bitset = [Le64; WORDS];

dispatch! {
    [avx512: Avx512, avx2: Avx2, neon: Neon]
    pub(super) fn arrays::array_ascends(values: &[Le16]) -> bool;
    pub(super) fn arrays::count_array_ranges(values: &[Le16]) -> u32;
    pub(super) fn arrays::array_edges(values: &[Le16], base: u64, out: &mut Edges) -> usize;
    pub(crate) fn arrays::array_positions<T: Position>(values: &[Le16], base: u64,
        out: Output<'_, T>) -> usize;

    pub(crate) fn count::count_bits(words: &[Le64]) -> u64;
    pub(super) fn count::count_bitset_ranges(words: &Bitset) -> u32;
    pub(crate) fn count::count_ranges_up_to(words: &Bitset, enough: usize) -> usize;
    pub(crate) fn count::nth_bit(words: &Bitset, from: u32, n: u32) -> Result<u32, u32>;
    pub(super) fn bitsets::bitset_edges(words: &Bitset, from: u32, base: u64, out: &mut Edges) -> usize;
    pub(crate) fn bitsets::bitset_positions<T: Position>(words: &Bitset, from: u32, base: u64,
        out: Output<'_, T>) -> (usize, u32);

    pub(super) fn runs::survey_runs(runs: &[Run]) -> Option<RunSurvey>;
    pub(crate) fn runs::count_in_runs(runs: &[Run]) -> u32;
    pub(super) fn runs::run_edges(runs: &[Run], base: u64, out: &mut Edges) -> usize;
    pub(crate) fn runs::run_positions<T: Position>(runs: &[Run], from: u32, base: u64,
        out: Output<'_, T>) -> (usize, usize, u32);
}
