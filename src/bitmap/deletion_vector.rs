//! The wrappers that Paimon, Iceberg and Delta put around a bitmap of deleted rows.

use super::input::Input;
use super::keyed::Visitor;
use super::rules::Rules;
use super::{roaring32, roaring64, z85};
use crate::error::{Error, Result};

const MAGIC_32: u32 = 0x5e43_f2d0;
const MAGIC_64: u32 = 0xd1d3_3964;
/// Delta's "native" layout, as its code writes it.
const MAGIC_SIZED: u32 = 0xd0d3_3964;
/// The same layout as the inline example in Delta's protocol has it, with big-endian sizes.
const MAGIC_SIZED_BIG_ENDIAN: u32 = 0x6439_d3d0;
/// The length before a record's content, and the CRC after it.
const FRAME: u64 = 8;

pub(super) fn parse_record(bytes: &[u8], visitor: &mut impl Visitor) -> Result<()> {
    let mut record = Input::new(bytes);
    let length = u32::from_be_bytes(record.field("the length")?);
    let mut ahead = record;
    let magic = u32::from_be_bytes(ahead.field("the magic")?);
    if ![MAGIC_32, MAGIC_64, MAGIC_SIZED].contains(&magic) {
        return Err(unknown_magic(magic));
    }
    check_length(length, bytes.len() as u64)?;
    let content = record.bytes(length as usize, "the bitmap")?;
    let stated = u32::from_be_bytes(record.field("the CRC")?);
    let actual = crc32fast::hash(content);
    if stated != actual {
        return Err(Error::corrupt(format_args!(
            "the CRC is given as {stated:#010x}, but the content's is {actual:#010x}"
        )));
    }
    let mut input = Input::new(content);
    input.field::<4>("the magic")?;
    let rules = Rules::Checksummed;
    match magic {
        MAGIC_32 => roaring32::parse(&mut input, 0, rules, visitor)?,
        MAGIC_64 => roaring64::parse_portable(&mut input, rules, visitor)?,
        _ => roaring64::parse_sized(&mut input, u32::from_le_bytes, rules, visitor)?,
    }
    rules.finish(input)
}

fn check_length(length: u32, given: u64) -> Result<()> {
    let needed = u64::from(length) + FRAME;
    if given >= needed {
        return Ok(());
    }
    let advice = if needed - given == FRAME {
        "; that is exactly 8 bytes short, as when the length in a table's metadata leaves out \
         the record's length field and CRC"
    } else {
        ""
    };
    Err(Error::corrupt(format_args!(
        "truncated: the record is {needed} bytes, and {given} were given{advice}"
    )))
}

pub(super) fn parse_inline(text: &[u8], visitor: &mut impl Visitor) -> Result<()> {
    if text.is_empty() {
        return Err(Error::corrupt(
            "the text is empty; a descriptor whose cardinality is 0 has no bitmap to read",
        ));
    }
    let bytes = z85::decode(text)?;
    let (mut input, rules) = (Input::new(&bytes), Rules::Inline);
    match u32::from_be_bytes(input.field("the magic")?) {
        MAGIC_64 => roaring64::parse_portable(&mut input, rules, visitor)?,
        MAGIC_SIZED => roaring64::parse_sized(&mut input, u32::from_le_bytes, rules, visitor)?,
        MAGIC_SIZED_BIG_ENDIAN => {
            roaring64::parse_sized(&mut input, u32::from_be_bytes, rules, visitor)?
        }
        magic => return Err(unknown_magic(magic)),
    }
    rules.finish(input)
}

fn unknown_magic(magic: u32) -> Error {
    Error::corrupt(format_args!(
        "{magic:#010x} is not the magic of a deletion vector"
    ))
}
