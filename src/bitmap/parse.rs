//! The way into each format's parser.

use super::format::Format;
use super::input::Input;
use super::keyed::Visitor;
use super::rules::Rules;
use super::{deletion_vector, roaring32, roaring64};
use crate::error::Result;

pub(super) fn parse(bytes: &[u8], format: Format, visitor: &mut impl Visitor) -> Result<()> {
    let mut input = Input::new(bytes);
    match format {
        Format::Roaring32 => roaring32::parse(&mut input, 0, Rules::Bare, visitor)?,
        Format::Roaring64 => roaring64::parse_portable(&mut input, Rules::Bare, visitor)?,
        Format::Roaring64JavaLegacy => roaring64::parse_java_legacy(&mut input, visitor)?,
        Format::DeletionVector => return deletion_vector::parse_record(bytes, visitor),
        Format::DeltaInline => return deletion_vector::parse_inline(bytes, visitor),
    }
    input.finish()
}
