//! Batches and readers as the `arrow` crate's own types. Buffers change owner, and are not copied.

use std::sync::Arc;

use arrow_array::{RecordBatch, RecordBatchOptions, RecordBatchReader, make_array};
use arrow_schema::{ArrowError, SchemaRef};

use super::schema::schema_of;
use crate::columnar::Batch;
use crate::error::{Error, Result};
use crate::parquet::ParquetReader;

/// Needs the feature `arrow-60`. It fails as [`Batch::into_arrow`] does.
impl TryFrom<Batch> for RecordBatch {
    type Error = Error;

    fn try_from(batch: Batch) -> Result<Self> {
        let options = RecordBatchOptions::new().with_row_count(Some(batch.rows()));
        batch.export(|schema, columns| {
            let columns = columns.into_iter().map(make_array).collect();
            Self::try_new_with_options(Arc::clone(schema), columns, &options)
                .map_err(Error::internal)
        })
    }
}

/// Needs the feature `arrow-60`. The rest of the read, with one schema for all its batches.
///
/// A failure is an [`ArrowError::ExternalError`] that holds an [`Error`]. It repeats, so a failed
/// read never looks like one that ended.
impl TryFrom<ParquetReader> for Box<dyn RecordBatchReader + Send> {
    type Error = Error;

    fn try_from(reader: ParquetReader) -> Result<Self> {
        let fields = reader.fields();
        let schema = fields.walk(|| Ok(Arc::clone(schema_of(fields))))?;
        Ok(Box::new(RecordBatches { reader, schema }))
    }
}

struct RecordBatches {
    reader: ParquetReader,
    schema: SchemaRef,
}

impl Iterator for RecordBatches {
    type Item = std::result::Result<RecordBatch, ArrowError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.reader
            .next_as(RecordBatch::try_from)
            .map_err(|error| ArrowError::ExternalError(Box::new(error)))
            .transpose()
    }
}

impl RecordBatchReader for RecordBatches {
    fn schema(&self) -> SchemaRef {
        Arc::clone(&self.schema)
    }
}
