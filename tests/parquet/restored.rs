//! Types that come back as they were written, by arrow-rs. tests/python has pyarrow's and Polars'.

use std::sync::Arc;

use arrow::array::{
    Array, ArrayRef, AsArray, Decimal128Array, FixedSizeListArray, Int32Array, Int64Array,
    LargeListArray, RecordBatch, RecordBatchReader, StringArray, StructArray, UInt64Array,
};
use arrow::compute::{cast, concat_batches, take_record_batch};
use arrow::datatypes::TimeUnit::{Microsecond, Nanosecond, Second};
use arrow::datatypes::{DataType, Field, Int32Type, Schema};
use bytes::Bytes;
use parquet::arrow::ArrowWriter;
use parquet::data_type::{ByteArrayType, FixedLenByteArrayType};
use parquet::file::metadata::KeyValue;
use rowsift::ErrorKind::{Corrupt, Unsupported};
use rowsift::{ParquetFile, ParquetOptions, ParquetReader, Result};

use crate::support::import;
use crate::support::parts::{Parts, id};
use crate::support::read::{assert_fails, open, options, scanner};
use crate::support::thrift::Thrift;
use crate::support::write::{self, pages_of};

fn restoring() -> ParquetOptions {
    options(|o| o.restore_types(true))
}

fn with_arrow_schema(batch: &RecordBatch) -> Bytes {
    let mut writer =
        ArrowWriter::try_new(Vec::new(), batch.schema(), Some(pages_of(7).build())).unwrap();
    writer.write(batch).unwrap();
    writer.into_inner().unwrap().into()
}

fn taken(file: &ParquetFile, positions: &[u64], options: &ParquetOptions) -> RecordBatch {
    let reader = ParquetReader::open_take(file, positions, options).unwrap();
    let reader: Box<dyn RecordBatchReader + Send> = reader.try_into().unwrap();
    let (schema, batches) = (
        reader.schema(),
        Vec::from_iter(reader.map(|batch| batch.unwrap())),
    );
    for column in batches.iter().flat_map(RecordBatch::columns) {
        column.to_data().validate_full().unwrap();
    }
    concat_batches(&schema, &batches).unwrap()
}

fn rich_types() -> RecordBatch {
    let numbers = Int64Array::from_iter((0..40).map(|n| (n % 6 != 1).then_some(n * 86_400_000)));
    let texts = StringArray::from_iter((0..40).map(|n| (n % 5 != 2).then(|| "ab".repeat(n % 9))));
    let small = Decimal128Array::from_iter_values(-20..20)
        .with_precision_and_scale(5, 2)
        .unwrap();
    let element = |kind, nullable| Arc::new(Field::new("element", kind, nullable));
    let nulls = |every: usize| Some((0..40).map(|n| n % every != 3).collect());
    let pairs = FixedSizeListArray::new(
        element(DataType::Int32, false),
        2,
        Arc::new(Int32Array::from_iter_values(0..240)),
        None,
    );
    let grids: ArrayRef = Arc::new(FixedSizeListArray::new(
        element(pairs.data_type().clone(), false),
        3,
        Arc::new(pairs),
        nulls(7),
    ));
    let inner = Field::new("grid", grids.data_type().clone(), true);
    let lists = LargeListArray::from_iter_primitive::<Int32Type, _, _>(
        (0..40).map(|n| Some((0..n % 3).map(Some))),
    );
    let casts: [(&dyn Array, DataType); 13] = [
        (&numbers, DataType::Duration(Nanosecond)),
        (
            &numbers,
            DataType::Timestamp(Microsecond, Some("+05:30".into())),
        ),
        (&numbers, DataType::Timestamp(Second, None)),
        (&numbers, DataType::Date64),
        (&texts, DataType::LargeUtf8),
        (&texts, DataType::Utf8View),
        (&texts, DataType::BinaryView),
        (
            &texts,
            DataType::Dictionary(DataType::Int32.into(), DataType::Utf8.into()),
        ),
        (&small, DataType::Decimal32(5, 2)),
        (&small, DataType::Decimal64(12, 2)),
        (&small, DataType::Decimal256(12, 2)),
        (&small, DataType::Decimal256(30, 2)),
        (&lists, DataType::LargeList(element(DataType::Int32, true))),
    ];
    let mut columns = Vec::from_iter(casts.map(|(values, kind)| cast(values, &kind).unwrap()));
    columns.extend([
        Arc::clone(&grids),
        Arc::new(StructArray::new(vec![inner].into(), vec![grids], nulls(4))),
    ]);
    let fields = columns.iter().enumerate().map(|(n, column)| {
        Field::new(format!("c{n}"), column.data_type().clone(), true)
            .with_metadata([("note".to_owned(), n.to_string())])
    });
    RecordBatch::try_new(Arc::new(Schema::new(Vec::from_iter(fields))), columns).unwrap()
}

#[test]
fn written_types_and_values_come_back() {
    let written = rich_types();
    let file = open(&with_arrow_schema(&written));
    for positions in [Vec::from_iter(0..40), vec![39, 3, 3, 10, 0, 17]] {
        let expected = take_record_batch(&written, &UInt64Array::from(positions.clone())).unwrap();
        assert_eq!(
            taken(&file, &positions, restoring().batch_size(9)),
            expected
        );
    }
}

#[test]
fn without_the_option_the_arrow_schema_is_ignored() {
    let file = open(&with_arrow_schema(&rich_types()));
    taken(&file, &[0], &restoring());
    let fields = import::fields(scanner(&file, &ParquetOptions::new()).schema().unwrap());
    assert_eq!(
        [fields[0].data_type(), fields[4].data_type()],
        [&DataType::Int64, &DataType::Utf8]
    );
}

#[test]
fn views_come_on_request_and_dictionaries_before_them() {
    let people = write::people(200);
    let (file, all) = (
        open(&write::file(&people, pages_of(50))),
        Vec::from_iter(0..200),
    );
    let views = taken(&file, &all, &options(|o| o.string_views(true)));
    assert_eq!(
        views.column(1),
        &cast(people.column(1), &DataType::Utf8View).unwrap()
    );
    let both = taken(
        &file,
        &all,
        &options(|o| o.string_views(true).dictionaries(true)),
    );
    assert!(both.column(1).as_any_dictionary_opt().is_some());
}

#[test]
fn annotations_become_extension_types_and_text() {
    let field = |bytes: Bytes| {
        import::fields(scanner(&open(&bytes), &restoring()).schema().unwrap())[0].clone()
    };
    let text = |annotation| {
        write::declared::<ByteArrayType>(
            &format!("binary a ({annotation})"),
            &["{}".into()],
            pages_of(1),
        )
    };
    let fixed = |declaration, len| {
        write::declared::<FixedLenByteArrayType>(declaration, &[vec![1; len].into()], pages_of(1))
    };
    assert_eq!(
        field(text("JSON")).extension_type_name(),
        Some("arrow.json")
    );
    assert_eq!(field(text("ENUM")).data_type(), &DataType::Utf8);
    assert_eq!(
        field(fixed("fixed_len_byte_array(16) a (UUID)", 16)).extension_type_name(),
        Some("arrow.uuid")
    );

    let wide = open(&fixed("fixed_len_byte_array(40) a (DECIMAL(90,2))", 40));
    assert_fails(
        ParquetReader::open(&wide, None, None, &restoring()),
        Unsupported,
        "`a` has more than the 76 digits",
    );
    assert_eq!(
        taken(&wide, &[0], &ParquetOptions::new())
            .column(0)
            .data_type(),
        &DataType::FixedSizeBinary(40)
    );
}

/// The value of a file's `ARROW:schema`.
fn stored_schema(batch: &RecordBatch) -> String {
    String::from_utf8(
        open(&with_arrow_schema(batch))
            .metadata("ARROW:schema")
            .unwrap()
            .into(),
    )
    .unwrap()
}

fn read_under(batch: &RecordBatch, schema: String) -> Result<usize> {
    let entry = KeyValue::new("ARROW:schema".into(), schema);
    let file = open(&write::file(
        batch,
        pages_of(50).set_key_value_metadata(Some(vec![entry])),
    ));
    let mut reader = ParquetReader::open(&file, None, None, restoring().memory_limit(8 << 20))?;
    let fields = import::fields(reader.schema()?);
    Ok(reader
        .next_batch()?
        .map_or(0, |batch| import::batch(batch, &fields).len()))
}

#[test]
fn a_stale_schema_is_used_only_where_it_fits() {
    assert_eq!(
        read_under(&write::people(9), stored_schema(&rich_types())).unwrap(),
        9
    );
    let lists =
        |len| LargeListArray::from_iter_primitive::<Int32Type, _, _>([Some(vec![Some(1); len])]);
    let pair =
        FixedSizeListArray::from_iter_primitive::<Int32Type, _, _>([Some([Some(1), None])], 2);
    for len in [0, 3] {
        let read = read_under(
            &write::column("a", lists(len)),
            stored_schema(&write::column("a", pair.clone())),
        );
        assert_fails(read, Corrupt, "each has 2");
    }
}

#[test]
fn a_damaged_schema_is_an_error_or_harmless() {
    let file = with_arrow_schema(&rich_types());
    let (parts, schema) = (Parts::of(&file), stored_schema(&rich_types()));
    let mut refused = 0;
    for at in (0..schema.len()).step_by(3) {
        let mut damaged = schema.clone().into_bytes();
        damaged[at] = b"/9AE"[at % 4];
        let file = parts
            .with_footer(|footer| *footer.at(&[id::KEY_VALUES, 0, 2]) = Thrift::Binary(damaged));
        let read = || {
            let mut reader =
                ParquetReader::open(&open(&file), None, None, restoring().memory_limit(8 << 20))?;
            let fields = import::fields(reader.schema()?);
            reader
                .next_batch()
                .map(|batch| import::batch(batch.unwrap(), &fields))
        };
        refused += read()
            .inspect_err(|error| assert_eq!(error.kind(), Corrupt, "{error}"))
            .map_or(1, |_| 0);
    }
    assert!(refused > 50, "{refused}");
}
