//! The standard 32-bit Roaring format, which every other format wraps.

use super::input::Input;
use super::keyed::{Keyed, Visitor};
use super::rules::Rules;
use crate::error::{Error, Result};
use crate::kernel::{self, Container, Le16, Run, UNIVERSE, WORDS, run_bounds, run_of};

const COOKIE_WITHOUT_RUNS: u32 = 12346;
const COOKIE_WITH_RUNS: u32 = 12347;
/// A bitmap with runs and fewer containers than this has no offsets.
const OFFSETS_FROM: usize = 4;

/// What comes before the containers.
struct Preamble<'a> {
    /// A bit per container, set for runs. Empty if there are none.
    run_flags: &'a [u8],
    /// Each container's key, then its cardinality less one.
    descriptions: &'a [[u8; 4]],
    /// Empty if the bitmap has none.
    offsets: &'a [[u8; 4]],
}

impl<'a> Preamble<'a> {
    #[inline]
    fn parse(input: &mut Input<'a>) -> Result<Self> {
        let cookie = u32::from_le_bytes(input.field("the cookie")?);
        let (count, run_flags) = if cookie == COOKIE_WITHOUT_RUNS {
            let count = u32::from_le_bytes(input.field("the container count")?);
            if count > UNIVERSE {
                return Err(Error::corrupt(format_args!(
                    "the container count is {count}, and at most {UNIVERSE} can exist"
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
pub(super) fn parse(
    input: &mut Input<'_>,
    bucket: u32,
    rules: Rules,
    visitor: &mut impl Visitor,
) -> Result<()> {
    let size = input.rest().len();
    let preamble = Preamble::parse(input)?;
    let offsets = if rules == Rules::Bare {
        preamble.offsets
    } else {
        &[]
    };
    let mut least_key = 0;
    let mut joined = Vec::new();
    for (index, &description) in preamble.descriptions.iter().enumerate() {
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
        check_offset(offsets.get(index), offset).map_err(within)?;
        let (container, cardinality) = if preamble.is_runs(index) {
            let stated = (rules != Rules::Checksummed).then_some(cardinality);
            match take_runs(input, stated, &mut joined).map_err(within)? {
                ([], _) => continue,
                (runs, actual) => (Container::Runs(runs), actual),
            }
        } else {
            (
                take_values(input, cardinality).map_err(within)?,
                cardinality,
            )
        };
        let keyed = Keyed {
            key: u64::from(bucket) << 16 | u64::from(key),
            container,
            cardinality,
        };
        visitor(keyed)?;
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

/// Takes a run container, checks it and counts its values. Runs that touch are rewritten into
/// `joined`. With no `stated` cardinality to meet, there may be no runs.
#[inline(always)]
fn take_runs<'a: 'b, 'b>(
    input: &mut Input<'a>,
    stated: Option<u32>,
    joined: &'b mut Vec<Run>,
) -> Result<(&'b [Run], u32)> {
    let count = u16::from_le_bytes(input.field("the run count")?);
    let runs = input.list(count.into(), "the runs")?;
    if runs.is_empty() && stated.is_none() {
        return Ok((runs, 0));
    }
    let survey = kernel::survey_runs(runs).ok_or_else(|| run_fault(runs))?;
    if let Some(stated) = stated {
        check_cardinality(stated, survey.cardinality)?;
    }
    let runs = if survey.touching {
        join(runs, joined)?
    } else {
        runs
    };
    Ok((runs, survey.cardinality))
}

/// Takes an array or a bitset, and checks it. A full bitset becomes one run.
#[inline(always)]
fn take_values<'a>(input: &mut Input<'a>, cardinality: u32) -> Result<Container<'a>> {
    if cardinality as usize <= Container::MAX_ARRAY {
        let values = input.list(cardinality as usize, "the array")?;
        if !kernel::array_ascends(values) {
            return Err(array_fault(values));
        }
        Ok(Container::Array(values))
    } else {
        let words = input.list(WORDS, "the bitset")?;
        let common = |all, &word| all & u64::from_ne_bytes(word);
        if cardinality == UNIVERSE && words.iter().fold(u64::MAX, common) == u64::MAX {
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
fn join<'a>(runs: &[Run], joined: &'a mut Vec<Run>) -> Result<&'a [Run]> {
    let touching = runs.chunk_by(|&run, &next| run_bounds(run).1 == run_bounds(next).0);
    joined.clear();
    joined.try_reserve(runs.len()).map_err(|error| {
        Error::limit_exceeded(format_args!(
            "its joined runs do not fit in memory: {error}"
        ))
    })?;
    joined.extend(
        touching.map(|runs| run_of(run_bounds(runs[0]).0, run_bounds(runs[runs.len() - 1]).1)),
    );
    Ok(joined)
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
        if end > UNIVERSE {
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
pub(crate) fn write(containers: &[Keyed<'_>], out: &mut Vec<u8>) {
    let start = out.len();
    let count = containers.len();
    let is_runs = |keyed: &Keyed<'_>| matches!(keyed.container, Container::Runs(_));
    let has_runs = containers.iter().any(is_runs);
    if has_runs {
        out.extend((COOKIE_WITH_RUNS | (count as u32 - 1) << 16).to_le_bytes());
        let flags = |eight: &[Keyed<'_>]| {
            let bits = eight.iter().map(|keyed| u8::from(is_runs(keyed)));
            bits.rfold(0, |flags, bit| flags << 1 | bit)
        };
        out.extend(containers.chunks(8).map(flags));
    } else {
        out.extend(COOKIE_WITHOUT_RUNS.to_le_bytes());
        out.extend((count as u32).to_le_bytes());
    }
    for keyed in containers {
        out.extend((keyed.key as u16).to_le_bytes());
        out.extend(((keyed.cardinality - 1) as u16).to_le_bytes());
    }
    let offsets = offset_count(count, has_runs);
    let mut offset = out.len() - start + 4 * offsets;
    for keyed in &containers[..offsets] {
        out.extend((offset as u32).to_le_bytes());
        offset += keyed.container.bytes().len() + 2 * usize::from(is_runs(keyed));
    }
    for keyed in containers {
        if let Container::Runs(runs) = keyed.container {
            out.extend((runs.len() as u16).to_le_bytes());
        }
        out.extend_from_slice(keyed.container.bytes());
    }
}
