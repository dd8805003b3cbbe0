//! Files of int32 leaves, given level by level, in shapes that Arrow's writer would not choose.

use std::sync::Arc;

use bytes::Bytes;
use parquet::data_type::Int32Type;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;

use super::write::pages_of;

/// The repetition and definition levels of each entry.
pub type Page = Vec<(i16, i16)>;

/// Every leaf of `schema` gets these pages, and holds the numbers from 0 up.
pub fn file(schema: &str, pages: &[Page], indexed: bool) -> Bytes {
    let schema = Arc::new(parse_message_type(&format!("message m {{ {schema} }}")).unwrap());
    let properties = pages_of(1).set_write_batch_size(usize::MAX / 2);
    let properties = Arc::new(properties.set_offset_index_disabled(!indexed).build());
    let mut writer = SerializedFileWriter::new(Vec::new(), schema, properties).unwrap();
    let mut group = writer.next_row_group().unwrap();
    while let Some(mut column) = group.next_column().unwrap() {
        let (leaf, mut numbers) = (column.typed::<Int32Type>(), 0..);
        for page in pages {
            let (repetition, definition): (Vec<_>, Vec<_>) = page.iter().copied().unzip();
            let deepest = leaf.get_descriptor().max_def_level();
            let present = definition.iter().filter(|&&level| level == deepest);
            let values = Vec::from_iter(numbers.by_ref().take(present.count()));
            leaf.write_batch(&values, Some(&definition), Some(&repetition))
                .unwrap();
        }
        column.close().unwrap();
    }
    group.close().unwrap();
    writer.into_inner().unwrap().into()
}
