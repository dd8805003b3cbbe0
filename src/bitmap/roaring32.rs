//! The standard 32-bit Roaring format, which every other format wraps.

use super::format::{Stored, Visitor};
use super::input::Input;
use crate::error::{Error, Result};
use crate::kernel::{self, Container, Le16, Run, SPAN, WORDS, run_bounds, run_of};

const COOKIE_WITHOUT_RUNS: u32 = 12346;
const COOKIE_WITH_RUNS: u32 = 12347;
/// A bitmap with runs and fewer containers than this has no offsets.
const OFFSETS_FROM: usize = 4;

/// What comes before the containers.
struct Header<'a> {
    /// A bit per container, set for runs. Empty if there are none.
    run_flags: &'a [u8],
    /// Each container's key, then its cardinality less one.
    descriptions: &'a [[u8; 4]],
    /// Empty if the bitmap has none.
    offsets: &'a [[u8; 4]],
}

impl<'a> Header<'a> {
    #[inline]
    fn parse(input: &mut Input<'a>) -> Result<Self> {
        let cookie = u32::from_le_bytes(input.field("the cookie")?);
        let (count, run_flags) = if cookie == COOKIE_WITHOUT_RUNS {
            let count = u32::from_le_bytes(input.field("the container count")?);
            if count > SPAN {
                return Err(Error::corrupt(format_args!(
                    "the container count is {count}, and at most {SPAN} can exist"
                )));
            }
            (count as usize, &[][..])
        } else if cookie & 0xffff == COOKIE_WITH_RUNS {
            let count = (cookie >> 16) as usize + 1;
            (count, input.bytes(count.div_ceil(8), "the run flags")?)
        } else {
            return Err(Error::corrupt(format_args!(
                "{cookie:#010x} is not a Roaring cookie"
            )));
        };
        let offsets = offset_count(count, !run_flags.is_empty());
        Ok(Self {
            run_flags,
            descriptions: input.list(count, "the container keys")?,
            offsets: input.list(offsets, "the container offsets")?,
        })
    }

    #[inline]
    fn is_runs(&self, index: usize) -> bool {
        let flags = self.run_flags.get(index / 8);
        flags.is_some_and(|flags| flags >> (index % 8) & 1 != 0)
    }
}

fn offset_count(containers: usize, has_runs: bool) -> usize {
    if has_runs && containers < OFFSETS_FROM {
        0
    } else {
        containers
    }
}

/// Parses one bitmap, whose positions have `bucket` as their high 32 bits.
pub(super) fn parse(input: &mut Input<'_>, bucket: u32, visitor: &mut impl Visitor) -> Result<()> {
    let size = input.rest().len();
    let header = Header::parse(input)?;
    let mut least_key = 0;
    let mut joined = Vec::new();
    for (index, &description) in header.descriptions.iter().enumerate() {
        let description = u32::from_le_bytes(description);
        let (key, cardinality) = (description & 0xffff, (description >> 16) + 1);
        if key < least_key {
            return Err(Error::corrupt(format_args!(
                "container keys are out of order: {key} follows {}",
                least_key - 1
            )));
        }
        least_key = key + 1;
        let offset = size - input.rest().len();
        let within = |error: Error| error.within(format_args!("container with key {key}"));
        check_offset(header.offsets.get(index), offset).map_err(within)?;
        let is_runs = header.is_runs(index);
        let container = take_container(input, is_runs, cardinality, &mut joined).map_err(within)?;
        let stored = Stored {
            key: u64::from(bucket) << 16 | u64::from(key),
            container,
            cardinality,
        };
        visitor(stored)?;
    }
    Ok(())
}

/// Readers that follow the offsets and readers that do not must see the same bitmap.
#[inline]
fn check_offset(stated: Option<&[u8; 4]>, actual: usize) -> Result<()> {
    match stated.map(|&offset| u32::from_le_bytes(offset)) {
        Some(stated) if stated as usize != actual => Err(Error::corrupt(format_args!(
            "its offset is given as {stated}, but it starts at {actual}"
        ))),
        _ => Ok(()),
    }
}

/// Takes a container and checks it. Runs that touch are rewritten into `joined`, and a full bitset
/// becomes one run.
#[inline(always)]
fn take_container<'a: 'b, 'b>(
    input: &mut Input<'a>,
    is_runs: bool,
    cardinality: u32,
    joined: &'b mut Vec<Run>,
) -> Result<Container<'b>> {
    if is_runs {
        let count = u16::from_le_bytes(input.field("the run count")?);
        let runs = input.list(count.into(), "the runs")?;
        let survey = kernel::survey_runs(runs).ok_or_else(|| run_fault(runs))?;
        check_cardinality(cardinality, survey.cardinality)?;
        Ok(Container::Runs(if survey.touching {
            join(runs, joined)
        } else {
            runs
        }))
    } else if cardinality as usize <= Container::MAX_ARRAY {
        let values = input.list(cardinality as usize, "the array")?;
        if !kernel::array_ascends(values) {
            return Err(array_fault(values));
        }
        Ok(Container::Array(values))
    } else {
        let words = input.list(WORDS, "the bitset")?;
        let common = |all, &word| all & u64::from_ne_bytes(word);
        if cardinality == SPAN && words.iter().fold(u64::MAX, common) == u64::MAX {
            return Ok(Container::Runs(&[[0, 0, 0xff, 0xff]]));
        }
        check_cardinality(cardinality, kernel::count_bits(words) as u32)?;
        Ok(Container::bitset(words.as_flattened()))
    }
}

#[inline]
fn check_cardinality(stated: u32, actual: u32) -> Result<()> {
    if stated != actual {
        return Err(Error::corrupt(format_args!(
            "its cardinality is given as {stated}, but it holds {actual} values"
        )));
    }
    Ok(())
}

#[cold]
fn join<'a>(runs: &[Run], joined: &'a mut Vec<Run>) -> &'a [Run] {
    let touching = runs.chunk_by(|&run, &next| run_bounds(run).1 == run_bounds(next).0);
    joined.clear();
    joined.extend(
        touching.map(|runs| run_of(run_bounds(runs[0]).0, run_bounds(runs[runs.len() - 1]).1)),
    );
    joined
}

#[cold]
fn array_fault(values: &[Le16]) -> Error {
    let values = values.iter().map(|&value| u16::from_le_bytes(value));
    let mut pairs = values.clone().zip(values.skip(1));
    let (value, next) = pairs
        .find(|(value, next)| next <= value)
        .unwrap_or_default();
    Error::corrupt(format_args!(
        "the array is out of order: {next} follows {value}"
    ))
}

#[cold]
fn run_fault(runs: &[Run]) -> Error {
    let mut least = 0;
    for (start, end) in runs.iter().map(|&run| run_bounds(run)) {
        if end > SPAN {
            return Error::corrupt(format_args!("the run from {start} goes past 65535"));
        }
        if start < least {
            return Error::corrupt(format_args!(
                "the runs overlap or are out of order: one starts at {start} after one that ends at {}",
                least - 1
            ));
        }
        least = end;
    }
    Error::corrupt("it is a run container with no runs")
}

/// Appends the bitmap of one bucket's containers, none of which is over 8 KiB.
pub(crate) fn write(containers: &[Stored<'_>], out: &mut Vec<u8>) {
    let start = out.len();
    let count = containers.len();
    let is_runs = |stored: &Stored<'_>| matches!(stored.container, Container::Runs(_));
    let has_runs = containers.iter().any(is_runs);
    if has_runs {
        out.extend((COOKIE_WITH_RUNS | (count as u32 - 1) << 16).to_le_bytes());
        let flags = |eight: &[Stored<'_>]| {
            let bits = eight.iter().map(|stored| u8::from(is_runs(stored)));
            bits.rfold(0, |flags, bit| flags << 1 | bit)
        };
        out.extend(containers.chunks(8).map(flags));
    } else {
        out.extend(COOKIE_WITHOUT_RUNS.to_le_bytes());
        out.extend((count as u32).to_le_bytes());
    }
    for stored in containers {
        out.extend((stored.key as u16).to_le_bytes());
        out.extend(((stored.cardinality - 1) as u16).to_le_bytes());
    }
    let offsets = offset_count(count, has_runs);
    let mut offset = out.len() - start + 4 * offsets;
    for stored in &containers[..offsets] {
        out.extend((offset as u32).to_le_bytes());
        offset += stored.container.bytes().len() + 2 * usize::from(is_runs(stored));
    }
    for stored in containers {
        if let Container::Runs(runs) = stored.container {
            out.extend((runs.len() as u16).to_le_bytes());
        }
        out.extend_from_slice(stored.container.bytes());
    }
}
