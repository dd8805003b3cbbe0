//! Small files with known contents, written by the `parquet` crate.

use std::sync::Arc;

use arrow::array::{Array, ArrayRef, Int64Array, ListArray, RecordBatch, StringArray};
use arrow::datatypes::Int32Type;
use bytes::Bytes;
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::ArrowWriterOptions;
use parquet::basic::{BrotliLevel, Compression, Encoding, GzipLevel, ZstdLevel};
use parquet::data_type::DataType;
use parquet::file::properties::{
    EnabledStatistics, WriterProperties, WriterPropertiesBuilder, WriterVersion,
};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;
use parquet::schema::types::ColumnPath;

pub const VERSIONS: [WriterVersion; 2] = [WriterVersion::PARQUET_1_0, WriterVersion::PARQUET_2_0];

pub fn codecs() -> [Compression; 7] {
    [
        Compression::UNCOMPRESSED,
        Compression::SNAPPY,
        Compression::ZSTD(ZstdLevel::default()),
        Compression::GZIP(GzipLevel::try_new(1).unwrap()),
        Compression::BROTLI(BrotliLevel::default()),
        Compression::LZ4,
        Compression::LZ4_RAW,
    ]
}

/// Uncompressed PLAIN pages of `rows` rows, with an offset index.
pub fn pages_of(rows: usize) -> WriterPropertiesBuilder {
    WriterProperties::builder()
        .set_dictionary_enabled(false)
        .set_encoding(Encoding::PLAIN)
        .set_statistics_enabled(EnabledStatistics::None)
        .set_data_page_row_count_limit(rows)
        .set_write_batch_size(rows)
}

/// `base` in both page versions, with and without an offset index, each with a description.
pub fn variants(base: WriterPropertiesBuilder) -> Vec<(String, WriterPropertiesBuilder)> {
    let variant = |version, indexed: bool| {
        let properties = base.clone().set_writer_version(version);
        let case = format!("{version:?}, index {indexed}");
        (case, properties.set_offset_index_disabled(!indexed))
    };
    let both = |version| [variant(version, true), variant(version, false)];
    VERSIONS.into_iter().flat_map(both).collect()
}

pub fn file(batch: &RecordBatch, properties: WriterPropertiesBuilder) -> Bytes {
    batches(std::slice::from_ref(batch), properties)
}

pub fn batches(batches: &[RecordBatch], properties: WriterPropertiesBuilder) -> Bytes {
    let options = ArrowWriterOptions::new()
        .with_properties(properties.build())
        .with_skip_arrow_metadata(true);
    let writer = ArrowWriter::try_new_with_options(Vec::new(), batches[0].schema(), options);
    let mut writer = writer.unwrap();
    batches
        .iter()
        .for_each(|batch| writer.write(batch).unwrap());
    writer.into_inner().unwrap().into()
}

/// A batch of one column, which is nullable only if it holds a null.
pub fn column(name: &str, values: impl Array + 'static) -> RecordBatch {
    RecordBatch::try_from_iter([(name, Arc::new(values) as ArrayRef)]).unwrap()
}

/// One column, `id`, that holds the row number.
pub fn ids(rows: i64) -> RecordBatch {
    column("id", Int64Array::from_iter_values(0..rows))
}

/// `id` is the row number, `name` a nullable string of 50 values, and `tags` a nullable list.
pub fn people(rows: i32) -> RecordBatch {
    let names = (0..rows).map(|n| (n % 11 != 4).then(|| format!("name-{}", n * 7 % 50)));
    let tags = |n| (0..n % 5).map(move |i| (i != 2).then_some(n + i));
    let tags = (0..rows).map(|n| (n % 13 != 6).then(|| tags(n)));
    let tags = ListArray::from_iter_primitive::<Int32Type, _, _>(tags);
    RecordBatch::try_from_iter([
        ("id", ids(rows.into()).column(0).clone()),
        ("name", Arc::new(names.collect::<StringArray>())),
        ("tags", Arc::new(tags)),
    ])
    .unwrap()
}

/// 3,000 `people` in three row groups, with a dictionary and pages that end at different rows.
pub fn paged_people() -> Bytes {
    let properties = pages_of(50)
        .set_max_row_group_row_count(Some(1000))
        .set_column_dictionary_enabled("name".into(), true)
        .set_column_data_page_row_count_limit("name".into(), 150)
        .set_column_data_page_row_count_limit(list_leaf("tags"), 100);
    file(&people(3000), properties)
}

/// The path of the elements of a list of leaves.
pub fn list_leaf(list: &str) -> ColumnPath {
    ColumnPath::new([list, "list", "item"].map(String::from).into())
}

/// A file of one required column, declared in Parquet's own notation, for types that Arrow lacks.
pub fn declared<T: DataType>(
    declaration: &str,
    values: &[T::T],
    properties: WriterPropertiesBuilder,
) -> Bytes {
    let schema = parse_message_type(&format!("message m {{ required {declaration}; }}"));
    let (schema, properties) = (Arc::new(schema.unwrap()), Arc::new(properties.build()));
    let mut writer = SerializedFileWriter::new(Vec::new(), schema, properties).unwrap();
    let mut group = writer.next_row_group().unwrap();
    let mut column = group.next_column().unwrap().unwrap();
    column.typed::<T>().write_batch(values, None, None).unwrap();
    column.close().unwrap();
    group.close().unwrap();
    writer.into_inner().unwrap().into()
}
