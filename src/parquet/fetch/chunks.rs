//! The projected column chunks of a row group, checked against the schema, the file and each other.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::parquet::file::ParquetFile;
use crate::parquet::format::Chunk;
use crate::parquet::leaf::Leaf;

/// The chunks of the leaves, which do not overlap. That bounds the work of a row group by the size
/// of the file.
pub(crate) fn checked_chunks(
    file: &ParquetFile,
    group: usize,
    leaves: &[Arc<Leaf>],
) -> Result<Vec<Chunk>> {
    let mut all = file.known.footer.chunks(group);
    let chunks = leaves.iter().map(|leaf| {
        let chunk = all
            .get(leaf.column)
            .and_then(|chunk| checked(chunk, file, leaf));
        chunk.map_err(|error| leaf.in_column(error))
    });
    let mut chunks = chunks.collect::<Result<Vec<_>>>()?;
    let mut order = Vec::from_iter(chunks.iter_mut().filter(|chunk| !chunk.bytes.is_empty()));
    order.sort_unstable_by_key(|chunk| chunk.bytes.start);
    // Other readers stop at a chunk's last value, so a size that is too large does no harm there.
    let mut next = file.size();
    for chunk in order.into_iter().rev() {
        if chunk.bytes.start == next {
            return Err(Error::corrupt(format_args!(
                "two column chunks overlap at byte {next}"
            )));
        }
        (chunk.bytes.end, chunk.farthest_end) = (chunk.bytes.end.min(next), next);
        next = chunk.bytes.start;
    }
    Ok(chunks)
}

fn checked(chunk: Chunk, file: &ParquetFile, leaf: &Leaf) -> Result<Chunk> {
    if chunk.names_file && chunk.bytes.end > file.known.tail.footer_offset {
        Err(Error::unsupported("the column is stored in another file"))
    } else if !leaf.physical.has_code(chunk.physical) {
        Err(Error::corrupt(
            "the column chunk's type is not the schema's",
        ))
    } else if chunk.bytes.end > file.size() {
        Err(Error::corrupt(format_args!(
            "the column chunk ends at byte {}, past the end of the file",
            chunk.bytes.end
        )))
    } else {
        Ok(chunk)
    }
}
