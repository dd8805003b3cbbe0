//! Says what bytes are, once they have failed as the format that the caller named.

use super::format::Format;
use super::keyed::ignore;
use super::parse::parse;
use crate::error::Error;

#[cold]
pub(super) fn explain(cause: &Error, bytes: &[u8], named: Format) -> Error {
    let hint = identify(bytes, named).map(|hint| format!("; {hint}"));
    Error::corrupt(format_args!(
        "not a valid {} bitmap: {cause}{}",
        named.name(),
        hint.unwrap_or_default()
    ))
}

fn identify(bytes: &[u8], named: Format) -> Option<String> {
    let is = |bytes, format| parse(bytes, format, &mut ignore).is_ok();
    let mut others = Format::ALL.into_iter().filter(|&format| format != named);
    if let Some(format) = others.find(|&format| is(bytes, format)) {
        Some(format!("the bytes are valid as {}", format.name()))
    } else if matches!(bytes, [1, records @ ..] if is(records, Format::DeletionVector)) {
        Some("the bytes are a file of DELETION_VECTOR records, and the first is at offset 1".into())
    } else if looks_like_java_tree(bytes) {
        Some(format!(
            "the bytes look like Java's Roaring64Bitmap, whose layout is not portable; \
             the accepted formats are {}",
            Format::ALL.map(Format::name).join(", ")
        ))
    } else {
        None
    }
}

/// That layout is a 0 when empty. Otherwise it is a 1, a little-endian count of keys, and a tree
/// whose root starts with one of five node types.
fn looks_like_java_tree(bytes: &[u8]) -> bool {
    match bytes {
        [0] => true,
        [1, rest @ ..] => rest.split_first_chunk().is_some_and(|(&keys, tree)| {
            (1..tree.len() as u64).contains(&u64::from_le_bytes(keys)) && tree[0] < 5
        }),
        _ => false,
    }
}
