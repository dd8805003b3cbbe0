//! The right answer: the `parquet` crate's full read of a file, filtered.

use std::fs::File;
use std::path::Path;

use arrow::array::{BooleanArray, RecordBatch};
use arrow::compute::{cast, filter_record_batch};
use parquet::arrow::arrow_reader::{ArrowReaderOptions, ParquetRecordBatchReaderBuilder};

use crate::inputs::Rows;

/// Receives a read's batches.
pub type Sink<'a> = &'a mut dyn FnMut(RecordBatch);

pub struct Answer(RecordBatch);

impl Answer {
    /// Every row of a file.
    pub fn of(path: &Path) -> Self {
        let options = ArrowReaderOptions::new().with_skip_arrow_metadata(true);
        let file = File::open(path).unwrap();
        let builder = ParquetRecordBatchReaderBuilder::try_new_with_options(file, options).unwrap();
        let mut reader = builder.with_batch_size(usize::MAX).build().unwrap();
        Self(reader.next().unwrap().unwrap())
    }

    pub fn rows(&self, rows: &Rows) -> Self {
        let mask = BooleanArray::new(rows.mask.clone(), None);
        Self(filter_record_batch(&self.0, &mask).unwrap())
    }

    pub fn column(&self, index: usize) -> Self {
        Self(self.0.project(&[index]).unwrap())
    }

    /// Panics unless `read` gives exactly these rows.
    pub fn check(&self, who: &str, read: impl FnOnce(Sink<'_>)) {
        self.check_repeated(who, 1, read);
    }

    /// Panics unless `read` gives exactly these rows, `times` over.
    pub fn check_repeated(&self, who: &str, times: usize, read: impl FnOnce(Sink<'_>)) {
        let (rows, mut seen) = (self.0.num_rows(), 0);
        read(&mut |mut batch| {
            assert_eq!(batch.num_columns(), self.0.num_columns(), "{who}");
            while batch.num_rows() > 0 {
                let length = batch.num_rows().min(rows - seen % rows);
                let expected = self.0.slice(seen % rows, length);
                for (actual, expected) in batch.columns().iter().zip(expected.columns()) {
                    // String views, and the names inside lists and maps, make the types differ.
                    let actual = cast(actual, expected.data_type()).unwrap();
                    assert!(*actual.slice(0, length) == **expected, "{who}, row {seen}");
                }
                batch = batch.slice(length, batch.num_rows() - length);
                seen += length;
            }
        });
        assert_eq!(seen, rows * times, "{who}");
    }
}
