//! Compiles each portable loop for each instruction set, and calls the one that [`level`] names.

use std::mem::MaybeUninit;

use super::container::{Container, Le16, Le64, Run, WORDS};
use super::merge::MergeSpace;
use super::output::{Output, Position};
use super::runs::RunSurvey;
use super::steps::Scalar;
#[cfg(target_arch = "x86_64")]
use super::{Level, avx2::Avx2, level};
use super::{arrays, bitsets, count, merge, runs};

macro_rules! dispatch {
    ($(
        $visibility:vis fn $module:ident::$name:ident$(<$generic:ident>)?
            ($($argument:ident: $type:ty),*) -> $result:ty;
    )*) => {$(
        #[inline]
        $visibility fn $name$(<$generic: Position>)?($($argument: $type),*) -> $result {
            #[inline(never)]
            fn scalar$(<$generic: Position>)?($($argument: $type),*) -> $result {
                $module::$name(Scalar, $($argument),*)
            }
            #[cfg(target_arch = "x86_64")]
            {
                #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
                fn avx2$(<$generic: Position>)?($($argument: $type),*) -> $result {
                    $module::$name(Avx2::new(), $($argument),*)
                }
                if level() == Level::Avx2 {
                    // SAFETY: the level proves that the processor has these features.
                    return unsafe { avx2($($argument),*) };
                }
            }
            scalar($($argument),*)
        }
    )*};
}
pub(super) use dispatch;

type Edges = [MaybeUninit<u64>];
type Bitset = [Le64; WORDS];

dispatch! {
    pub(super) fn arrays::array_ascends(values: &[Le16]) -> bool;
    pub(super) fn arrays::count_array_ranges(values: &[Le16]) -> u32;
    pub(super) fn arrays::array_edges(values: &[Le16], base: u64, out: &mut Edges) -> usize;
    pub(crate) fn arrays::array_positions<T>(values: &[Le16], base: u64, out: Output<'_, T>) -> usize;

    pub(crate) fn count::count_bits(words: &[Le64]) -> u64;
    pub(super) fn count::count_bitset_ranges(words: &Bitset) -> u32;
    pub(crate) fn count::count_ranges_up_to(words: &Bitset, enough: usize) -> usize;
    pub(crate) fn count::nth_bit(words: &Bitset, from: u32, n: u32) -> Result<u32, u32>;
    pub(super) fn bitsets::bitset_edges(words: &Bitset, from: u32, base: u64, out: &mut Edges) -> usize;
    pub(crate) fn bitsets::bitset_positions<T>(words: &Bitset, from: u32, base: u64, out: Output<'_, T>)
        -> (usize, u32);

    pub(crate) fn merge::sift_array(values: &[Le16], other: Container<'_>, has: bool, space: &mut MergeSpace)
        -> usize;
    pub(crate) fn merge::unite_arrays(few: &[Le16], many: &[Le16], space: &mut MergeSpace) -> usize;

    pub(super) fn runs::survey_runs(runs: &[Run]) -> Option<RunSurvey>;
    pub(crate) fn runs::count_in_runs(runs: &[Run]) -> u32;
    pub(super) fn runs::run_edges(runs: &[Run], base: u64, out: &mut Edges) -> usize;
    pub(crate) fn runs::run_positions<T>(runs: &[Run], from: u32, base: u64, out: Output<'_, T>)
        -> (usize, usize, u32);
}
