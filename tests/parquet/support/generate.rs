//! Random schemas, values, file layouts and selections, all from one seed.

use std::sync::Arc;

use arrow::array::{
    ArrayData, ArrayRef, BinaryArray, BooleanArray, Decimal128Array, Decimal256Array, Float32Array,
    Float64Array, ListArray, MapArray, RecordBatch, StringArray, StructArray, UInt32Array,
    make_array,
};
use arrow::buffer::{NullBuffer, OffsetBuffer};
use arrow::compute::take;
use arrow::datatypes::{DataType, Field, Schema, TimeUnit, i256};
use parquet::arrow::ArrowSchemaConverter;
use parquet::basic::{Encoding, Type};
use parquet::file::properties::{EnabledStatistics, WriterPropertiesBuilder};
use rand::Rng;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use super::write;

pub fn one_of<T: Clone>(rng: &mut StdRng, choices: &[T]) -> T {
    choices.choose(rng).unwrap().clone()
}

pub fn leaf_types() -> Vec<DataType> {
    use DataType::*;
    use TimeUnit::*;
    let integers = [Int8, Int16, Int32, Int64, UInt8, UInt16, UInt32, UInt64];
    let floats = [Float16, Float32, Float64];
    let bytes = [Utf8, Binary, FixedSizeBinary(1), FixedSizeBinary(19)];
    let decimals = [(2, 0), (9, 2), (18, 5), (20, 0), (38, 10)].map(|(p, s)| Decimal128(p, s));
    let times = [
        Date32,
        Time32(Millisecond),
        Time64(Microsecond),
        Time64(Nanosecond),
        Timestamp(Millisecond, None),
        Timestamp(Microsecond, Some("UTC".into())),
        Timestamp(Nanosecond, None),
    ];
    let others = [Boolean, Decimal256(50, 3), Decimal256(76, 0)];
    [&integers[..], &floats, &bytes, &decimals, &times, &others].concat()
}

/// A field nested up to `depth` deep.
pub fn field(rng: &mut StdRng, name: &str, depth: usize) -> Field {
    let nullable = rng.random_bool(0.6);
    let leaf = |rng: &mut StdRng| match rng.random_range(0..10) {
        0 | 1 => DataType::Utf8,
        2 => DataType::Boolean,
        3 => DataType::Float64,
        _ => one_of(rng, &leaf_types()),
    };
    match rng.random_range(0..if depth == 0 { 1 } else { 6 }) {
        0 => Field::new(name, leaf(rng), nullable),
        1 | 2 => Field::new_list(name, field(rng, "element", depth - 1), nullable),
        3 => {
            let key = Field::new("key", leaf(rng), false);
            let value = field(rng, "value", depth - 1);
            Field::new_map(name, "key_value", key, value, false, nullable)
        }
        _ => {
            let children = 0..rng.random_range(1..=3);
            let children = children.map(|i| field(rng, &format!("f{i}"), depth - 1));
            Field::new_struct(name, children.collect::<Vec<_>>(), nullable)
        }
    }
}

pub fn batch(rng: &mut StdRng, fields: Vec<Field>, rows: usize) -> RecordBatch {
    let columns = fields.iter().map(|field| array(rng, field, rows)).collect();
    RecordBatch::try_new(Arc::new(Schema::new(fields)), columns).unwrap()
}

/// `len` flags in stretches of differing density, so that runs and noise both occur.
pub fn flags(rng: &mut StdRng, len: usize) -> Vec<bool> {
    let longest = one_of(rng, &[8, 100, 1000, usize::MAX]);
    let mut flags = Vec::new();
    while flags.len() < len {
        let stretch = rng.random_range(1..=longest).min(len - flags.len());
        let density = one_of(rng, &[0.0, 0.002, 0.03, 0.5, 0.9, 0.99, 1.0, 1.0]);
        flags.extend((0..stretch).map(|_| rng.random_bool(density)));
    }
    flags
}

pub fn positions(rng: &mut StdRng, rows: usize) -> Vec<u64> {
    let flagged = (0..).zip(flags(rng, rows));
    flagged.filter_map(|(row, on)| on.then_some(row)).collect()
}

fn array(rng: &mut StdRng, field: &Field, len: usize) -> ArrayRef {
    let nulls = (field.is_nullable()).then(|| NullBuffer::from(flags(rng, len)));
    let offsets = |rng: &mut StdRng| {
        let longest = one_of(rng, if len > 5000 { &[1, 2] } else { &[1, 3, 3, 9] });
        OffsetBuffer::<i32>::from_lengths((0..len).map(|row| match &nulls {
            Some(nulls) if nulls.is_null(row) => 0,
            _ if rng.random_ratio(1, 500) => 150,
            _ => rng.random_range(0..=longest),
        }))
    };
    match field.data_type() {
        DataType::Struct(fields) => {
            let columns = fields.iter().map(|child| array(rng, child, len)).collect();
            Arc::new(StructArray::new(fields.clone(), columns, nulls))
        }
        DataType::List(element) => {
            let offsets = offsets(rng);
            let elements = array(rng, element, offsets[len] as usize);
            Arc::new(ListArray::new(element.clone(), offsets, elements, nulls))
        }
        DataType::Map(entry, _) => {
            let offsets = offsets(rng);
            let entries = array(rng, entry, offsets[len] as usize).to_data().into();
            Arc::new(MapArray::new(entry.clone(), offsets, entries, nulls, false))
        }
        leaf => {
            let distinct = one_of(rng, &[1, 2, 5, 40, 300, len + 1]);
            let mut index = 0;
            let indices = flags(rng, len).into_iter().map(|changes| {
                if changes {
                    index = rng.random_range(0..distinct as u32);
                }
                index
            });
            let indices = UInt32Array::new(indices.collect(), nulls);
            take(&pool(rng, leaf, distinct), &indices, None).unwrap()
        }
    }
}

/// `len` values of a leaf type.
fn pool(rng: &mut StdRng, leaf: &DataType, len: usize) -> ArrayRef {
    let longest = one_of(rng, &[1, 6, 20, 70]);
    // Prices suit ALP, and small numbers give the DELTA encodings narrow miniblocks.
    let tame = rng.random_bool(0.5);
    let price = |rng: &mut StdRng| match rng.random_range(-9..99_999) {
        ..0 => f64::NAN,
        cents => f64::from(cents) / 100.0,
    };
    let each = 0..len;
    match *leaf {
        DataType::Boolean => Arc::new(BooleanArray::from_iter(each.map(|i| Some(i % 2 == 0)))),
        DataType::Utf8 => Arc::new(StringArray::from_iter_values(each.map(|_| {
            let letters = 0..rng.random_range(0..=longest);
            let alphabet = ['a', 'a', 'b', '\0', 'é', '字', '🦀'];
            String::from_iter(letters.map(|_| one_of(rng, &alphabet)))
        }))),
        DataType::Binary => Arc::new(BinaryArray::from_iter_values(each.map(|_| {
            Vec::from_iter((0..rng.random_range(0..=longest)).map(|_| rng.random::<u8>()))
        }))),
        DataType::Float32 if tame => Arc::new(Float32Array::from_iter_values(
            each.map(|_| price(rng) as f32),
        )),
        DataType::Float64 if tame => {
            Arc::new(Float64Array::from_iter_values(each.map(|_| price(rng))))
        }
        DataType::Decimal128(precision, _) => {
            let values = each.map(|_| rng.random::<i128>() % 10i128.pow(precision.into()));
            Arc::new(Decimal128Array::from_iter_values(values).with_data_type(leaf.clone()))
        }
        DataType::Decimal256(precision, _) => {
            let bound = i256::from(10).wrapping_pow(precision.into());
            let values = each.map(|_| i256::from_parts(rng.random(), rng.random()) % bound);
            Arc::new(Decimal256Array::from_iter_values(values).with_data_type(leaf.clone()))
        }
        _ => {
            let width = match *leaf {
                DataType::FixedSizeBinary(width) => width as usize,
                _ => leaf.primitive_width().unwrap(),
            };
            let noisy = |byte: usize| !tame || byte.is_multiple_of(width);
            let bytes = (0..len * width).map(|i| if noisy(i) { rng.random() } else { 0u8 });
            let data = ArrayData::builder(leaf.clone()).len(len);
            let data = data.add_buffer(bytes.collect()).align_buffers(true);
            make_array(data.build().unwrap())
        }
    }
}

/// The encodings, dictionaries apart, that can hold a physical type.
pub fn encodings(physical: Type) -> &'static [Encoding] {
    use Encoding::*;
    match physical {
        Type::BOOLEAN => &[PLAIN, RLE],
        Type::INT32 | Type::INT64 => &[PLAIN, DELTA_BINARY_PACKED, BYTE_STREAM_SPLIT],
        Type::FLOAT | Type::DOUBLE => &[PLAIN, BYTE_STREAM_SPLIT, ALP],
        Type::BYTE_ARRAY => &[PLAIN, DELTA_LENGTH_BYTE_ARRAY, DELTA_BYTE_ARRAY],
        Type::FIXED_LEN_BYTE_ARRAY => &[PLAIN, DELTA_BYTE_ARRAY, BYTE_STREAM_SPLIT],
        Type::INT96 => &[PLAIN],
    }
}

/// Writer settings for `batch`, chosen column by column, and a description of them.
pub fn layout(rng: &mut StdRng, batch: &RecordBatch) -> (WriterPropertiesBuilder, String) {
    let rows = batch.num_rows().max(1);
    let (version, indexed) = (one_of(rng, &write::VERSIONS), rng.random_bool(0.7));
    let group_rows = rows.div_ceil(one_of(rng, &[1, 1, 2, 3, 12]));
    let least = rows.div_ceil(one_of(rng, &[1, 4, 30, 150]));
    let statistics = match rng.random_bool(0.3) {
        true if indexed => EnabledStatistics::Page,
        true => EnabledStatistics::Chunk,
        false => EnabledStatistics::None,
    };
    let mut text = format!("{version:?}, index {indexed}, row groups of {group_rows}");
    let mut properties = write::pages_of(least)
        .set_writer_version(version)
        .set_max_row_group_row_count(Some(group_rows))
        .set_statistics_enabled(statistics)
        .set_write_page_header_statistics(true)
        .set_offset_index_disabled(!indexed);
    let schema = ArrowSchemaConverter::new().convert(&batch.schema());
    for column in schema.unwrap().columns() {
        let path = || column.path().clone();
        let encoding = one_of(rng, encodings(column.physical_type()));
        let dictionary = one_of(rng, &[0, 0, 100, 2000, 1 << 20]);
        let page_rows = least * one_of(rng, &[1, 1, 2, 3, 7]);
        let codecs = write::codecs();
        let choices = one_of(rng, &[1, 3, codecs.len()]);
        let codec = one_of(rng, &codecs[..choices]);
        text += &format!("\n  {}: {encoding}, dictionary {dictionary}, ", path());
        text += &format!("{codec}, pages of {page_rows}");
        properties = properties
            .set_column_encoding(path(), encoding)
            .set_column_dictionary_enabled(path(), dictionary > 0)
            .set_column_dictionary_page_size_limit(path(), dictionary)
            .set_column_data_page_row_count_limit(path(), page_rows)
            .set_column_compression(path(), codec);
    }
    (properties, text)
}
