//! The wrappers that Paimon, Iceberg and Delta put around a bitmap of deleted rows.

use super::format::Visitor;
use super::input::Input;
use super::{roaring32, roaring64, z85};
use crate::error::{Error, Result};

const MAGIC_32: u32 = 0x5e43_f2d0;
const MAGIC_64: u32 = 0xd1d3_3964;
const MAGIC_SIZED: u32 = 0x6439_d3d0;
/// The length before a record's content, and the CRC after it.
const FRAME: u64 = 8;

pub(super) fn parse_record(bytes: &[u8], visitor: &mut impl Visitor) -> Result<()> {
    let mut record = Input::new(bytes);
    let length = u32::from_be_bytes(record.field("the length")?);
    let mut ahead = record;
    let magic = u32::from_be_bytes(ahead.field("the magic")?);
    if magic != MAGIC_32 && magic != MAGIC_64 {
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
    if magic == MAGIC_32 {
        roaring32::parse(&mut input, 0, visitor)?;
    } else {
        roaring64::parse_portable(&mut input, visitor)?;
    }
    input.finish()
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
    let bytes = z85::decode(text)?;
    let mut input = Input::new(&bytes);
    match u32::from_be_bytes(input.field("the magic")?) {
        MAGIC_64 => roaring64::parse_portable(&mut input, visitor)?,
        MAGIC_SIZED => roaring64::parse_sized(&mut input, visitor)?,
        magic => return Err(unknown_magic(magic)),
    }
    match input.rest() {
        // Z85 encodes four bytes at a time, so the writer pads.
        [0] | [0, 0] | [0, 0, 0] => Ok(()),
        _ => input.finish(),
    }
}

fn unknown_magic(magic: u32) -> Error {
    Error::corrupt(format_args!(
        "{magic:#010x} is not the magic of a deletion vector"
    ))
}
