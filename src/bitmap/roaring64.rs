//! The 64-bit formats: buckets, each a 32-bit key and a 32-bit bitmap, which may be empty.

use super::input::Input;
use super::keyed::{Keyed, Visitor, ignore};
use super::roaring32;
use super::rules::Rules;
use crate::error::{Error, Result};

/// A key or a size, and an empty bitmap.
const SMALLEST_BUCKET: usize = 12;

pub(super) fn parse_portable(
    input: &mut Input<'_>,
    rules: Rules,
    visitor: &mut impl Visitor,
) -> Result<()> {
    let count = u64::from_le_bytes(input.field("the bucket count")?);
    check_count(count, input)?;
    let mut previous = None;
    for _ in 0..count {
        let key = u32::from_le_bytes(input.field("a bucket key")?);
        check_order(&mut previous, key.into())?;
        parse_bucket(input, key, rules, visitor)?;
    }
    Ok(())
}

pub(super) fn parse_java_legacy(input: &mut Input<'_>, visitor: &mut impl Visitor) -> Result<()> {
    let [signed @ (0 | 1)] = input.field("the signed-order flag")? else {
        return Err(Error::corrupt("the signed-order flag is neither 0 nor 1"));
    };
    let count = u32::from_be_bytes(input.field("the bucket count")?);
    check_count(count.into(), input)?;
    // Negative keys are stored first but hold the highest positions, so they are visited last.
    let (mut negatives, mut negative_count) = (*input, 0);
    let mut previous = None;
    for _ in 0..count {
        let key = u32::from_be_bytes(input.field("a bucket key")?);
        if signed == 1 && key.cast_signed() < 0 {
            check_order(&mut previous, key.cast_signed().into())?;
            parse_bucket(input, key, Rules::Bare, &mut ignore)?;
            negative_count += 1;
        } else {
            check_order(&mut previous, key.into())?;
            parse_bucket(input, key, Rules::Bare, visitor)?;
        }
    }
    for _ in 0..negative_count {
        let key = u32::from_be_bytes(negatives.field("a bucket key")?);
        parse_bucket(&mut negatives, key, Rules::Bare, visitor)?;
    }
    Ok(())
}

/// Delta's older layout, whose buckets have sizes and take the keys 0, 1, 2 and so on.
pub(super) fn parse_sized(
    input: &mut Input<'_>,
    number: fn([u8; 4]) -> u32,
    rules: Rules,
    visitor: &mut impl Visitor,
) -> Result<()> {
    let count = number(input.field("the bucket count")?);
    check_count(count.into(), input)?;
    for key in 0..count {
        let size = number(input.field("a bucket size")?);
        let mut bucket = Input::new(input.bytes(size as usize, "a bucket")?);
        parse_bucket(&mut bucket, key, rules, visitor)?;
        rules.finish(bucket)?;
    }
    Ok(())
}

fn parse_bucket(
    input: &mut Input<'_>,
    key: u32,
    rules: Rules,
    visitor: &mut impl Visitor,
) -> Result<()> {
    roaring32::parse(input, key, rules, visitor)
        .map_err(|error| error.within(format_args!("bucket {key}")))
}

fn check_count(count: u64, input: &Input<'_>) -> Result<()> {
    let left = input.rest().len();
    if count > (left / SMALLEST_BUCKET) as u64 {
        return Err(Error::corrupt(format_args!(
            "truncated: the bucket count is {count}, which the {left} bytes left cannot hold"
        )));
    }
    Ok(())
}

fn check_order(previous: &mut Option<i64>, key: i64) -> Result<()> {
    match previous.replace(key) {
        Some(previous) if key <= previous => Err(Error::corrupt(format_args!(
            "bucket keys are repeated or out of order: {key} follows {previous}"
        ))),
        _ => Ok(()),
    }
}

/// Appends the portable bitmap of ascending containers.
pub(crate) fn write(containers: &[Keyed<'_>], out: &mut Vec<u8>) {
    let buckets = containers.chunk_by(|one, next| one.key >> 16 == next.key >> 16);
    out.extend((buckets.clone().count() as u64).to_le_bytes());
    for bucket in buckets {
        out.extend(((bucket[0].key >> 16) as u32).to_le_bytes());
        roaring32::write(bucket, out);
    }
}
