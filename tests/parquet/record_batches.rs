//! Batches and readers as the `arrow` crate's types.

use arrow::array::{Array, Int64Array, RecordBatch, RecordBatchReader, StructArray};
use arrow::error::ArrowError;
use rand::SeedableRng;
use rand::rngs::StdRng;
use rowsift::{Error, ErrorKind, ParquetOptions, ParquetReader};

use crate::support::isolate::isolated;
use crate::support::model::{Table, values};
use crate::support::read::{exact, open, options, reader, scanner};
use crate::support::recorder::Recorder;
use crate::support::write::{self, pages_of};
use crate::support::{generate, heap};

fn batches(reader: ParquetReader) -> Box<dyn RecordBatchReader + Send> {
    reader.try_into().unwrap()
}

fn table(batches: Vec<RecordBatch>) -> Table {
    let fields = batches[0].schema().fields().clone();
    let arrays = batches.into_iter().map(StructArray::from);
    let valid = arrays.inspect(|array| array.to_data().validate_full().unwrap());
    let rows = valid.flat_map(|array| values(&array)).collect();
    Table { fields, rows }
}

#[test]
fn random_files_give_the_rows_that_the_parquet_crate_gives() {
    let (rng, positions) = (
        &mut StdRng::seed_from_u64(11),
        Vec::from_iter((1..200).step_by(3)),
    );
    for case in 0..60 {
        let fields = (0..4)
            .map(|n| generate::field(rng, &format!("c{n}"), 2))
            .collect();
        let file = write::file(&generate::batch(rng, fields, 200), pages_of(50));
        let expected = Table::of(&file).take(&positions);
        let open = || reader(&open(&file), &positions, &options(|o| o.batch_size(30)));

        let mut one_by_one = open();
        let each = std::iter::from_fn(|| one_by_one.next_batch().unwrap());
        table(each.map(|batch| batch.try_into().unwrap()).collect()).assert_is(&expected, case);
        let all = batches(open());
        let schema = all.schema();
        let all = Vec::from_iter(all.map(Result::unwrap));
        assert!(all.iter().all(|batch| batch.schema() == schema));
        table(all).assert_is(&expected, case);
    }
}

#[test]
fn a_batch_of_no_columns_keeps_its_rows() {
    let file = open(&write::file(&write::ids(9), pages_of(9)));
    let batch = batches(scanner(&file, &options(|o| o.no_columns())))
        .next()
        .unwrap()
        .unwrap();
    assert_eq!((batch.num_rows(), batch.num_columns()), (9, 0));
}

#[test]
fn values_are_not_copied() {
    isolated(|| {
        let file = open(&write::file(&write::ids(8000), pages_of(8000)));
        let batch = scanner(&file, &ParquetOptions::new())
            .next_batch()
            .unwrap()
            .unwrap();
        let (heap, batch) = heap::peak_during(|| RecordBatch::try_from(batch).unwrap());
        assert!(heap < 8000, "{heap} bytes for 64,000");
        assert_eq!(
            batch.column(0).as_ref(),
            &Int64Array::from_iter_values(0..8000) as &dyn Array
        );
    });
}

#[test]
fn a_failure_keeps_its_kind_and_repeats() {
    let (file, recorder) = Recorder::open(&write::file(&write::ids(100), pages_of(10)));
    let mut batches = batches(scanner(&file, exact().batch_size(10)));
    batches.next().unwrap().unwrap();
    recorder.fail_after(0);
    for _ in 0..2 {
        let Some(Err(ArrowError::ExternalError(error))) = batches.next() else {
            panic!("the read went on, or ended");
        };
        assert_eq!(error.downcast_ref().map(Error::kind), Some(ErrorKind::Io));
    }
}
