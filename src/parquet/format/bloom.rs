//! The header of a Bloom filter.

use std::ops::Range;

use super::thrift::{I32, STRUCT, ThriftReader};

/// More than any header takes.
pub(crate) const BLOOM_HEADER_BYTES: u64 = 64;
const BLOCK_BYTES: usize = 32;

/// Where the bits lie, counted from the header that `bytes` start with. `None` if that is damaged, or
/// is of any filter but split blocks of xxHash, uncompressed.
pub(crate) fn bloom_bits(bytes: &[u8]) -> Option<Range<usize>> {
    let (mut reader, mut len, mut choices) = (ThriftReader::new(bytes, 0), 0, [0; 3]);
    let parsed = reader.fields(|reader, id, kind| match (id, kind) {
        (1, I32) => reader.i32().map(|number| len = number.max(0) as usize),
        (2..=4, STRUCT) => reader.fields(|reader, choice, kind| {
            choices[id as usize - 2] = choice;
            reader.skip(kind)
        }),
        _ => reader.skip(kind),
    });
    let is_known = parsed.is_ok() && choices == [1; 3] && len > 0 && len % BLOCK_BYTES == 0;
    is_known.then(|| reader.position()..reader.position() + len)
}
