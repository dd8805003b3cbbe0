//! The `parquet` crate's Arrow reader at its best settings.
//!
//! It is given what rowsift has to work out inside its time: the touched row groups, and the
//! selection already in the form that the strategy wants. It parses no statistics, and only the
//! offset indexes of the touched column chunks.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use arrow::array::{BooleanArray, BooleanBufferBuilder};
use arrow::buffer::BooleanBuffer;
use arrow::compute::filter_record_batch;
use arrow::datatypes::{DataType, Field, Schema};
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder, RowSelection,
    RowSelectionPolicy,
};
use parquet::file::metadata::ParquetStatisticsPolicy::SkipAll;
use parquet::file::metadata::{ColumnChunkMask, PageIndexPolicy};

use crate::answer::Sink;
use crate::inputs::Rows;
use crate::race::{Lap, timed};

/// rowsift's default.
const BATCH_ROWS: usize = 8192;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Strategy {
    Selectors,
    Mask,
    /// Reads the touched row groups whole, and filters each batch.
    Scan,
}

pub const STRATEGIES: [Strategy; 3] = [Strategy::Selectors, Strategy::Mask, Strategy::Scan];

pub struct Peer<'a> {
    path: &'a Path,
    column: Option<usize>,
    groups: Vec<usize>,
    /// Over the rows of `groups`.
    mask: BooleanBuffer,
    options: ArrowReaderOptions,
    /// The file's schema with string views for its top-level strings.
    views: Arc<Schema>,
}

impl<'a> Peer<'a> {
    pub fn new(path: &'a Path, rows: &Rows, column: Option<usize>) -> Self {
        let options = ArrowReaderOptions::new()
            .with_skip_arrow_metadata(true)
            .with_column_stats_policy(SkipAll)
            .with_encoding_stats_policy(SkipAll)
            .with_size_stats_policy(SkipAll);
        let file = ArrowReaderMetadata::load(&File::open(path).unwrap(), options.clone()).unwrap();
        let (mut groups, mut mask, mut first) = (Vec::new(), BooleanBufferBuilder::new(0), 0);
        for (number, group) in file.metadata().row_groups().iter().enumerate() {
            let part = rows.mask.slice(first, group.num_rows() as usize);
            first += part.len();
            if part.count_set_bits() > 0 {
                groups.push(number);
                mask.append_buffer(&part);
            }
        }
        let indexes = match column {
            Some(column) => ColumnChunkMask::row_groups_and_columns(groups.clone(), [column]),
            None => ColumnChunkMask::row_groups(groups.clone()),
        };
        let view = |field: &Field| match field.data_type() {
            DataType::Utf8 => field.clone().with_data_type(DataType::Utf8View),
            _ => field.clone(),
        };
        let views = file.schema().fields().iter().map(|field| view(field));
        Self {
            path,
            column,
            groups,
            mask: mask.finish(),
            options: options.with_offset_index_mask(indexes),
            views: Arc::new(Schema::new(Vec::from_iter(views))),
        }
    }

    /// With `views`, strings are not copied out of their pages, which the batches then keep alive.
    pub fn read(&self, strategy: Strategy, views: bool, sink: Sink<'_>) -> Lap {
        let mut options = self.options.clone();
        if views {
            options = options.with_schema(self.views.clone());
        }
        let selection = match strategy {
            Strategy::Selectors => {
                let runs = self.mask.set_slices().map(|(start, end)| start..end);
                let selectors = RowSelection::from_consecutive_ranges(runs, self.mask.len());
                Some((selectors, RowSelectionPolicy::Selectors))
            }
            Strategy::Mask => {
                let mask = RowSelection::from_boolean_buffer(self.mask.clone());
                Some((mask, RowSelectionPolicy::Mask))
            }
            Strategy::Scan => None,
        };
        if selection.is_some() {
            options = options.with_offset_index_policy(PageIndexPolicy::Optional);
        }
        timed(|| {
            let mut builder = self.open(options);
            if let Some((selection, policy)) = selection {
                builder = builder.with_row_selection(selection);
                builder = builder.with_row_selection_policy(policy);
            }
            let (mut scanned, mut rows) = (0, 0);
            for batch in builder.build().unwrap() {
                let mut batch = batch.unwrap();
                if strategy == Strategy::Scan {
                    let mask = BooleanArray::new(self.mask.slice(scanned, batch.num_rows()), None);
                    scanned += mask.len();
                    batch = filter_record_batch(&batch, &mask).unwrap();
                }
                rows += batch.num_rows();
                sink(batch);
            }
            rows
        })
    }

    fn open(&self, options: ArrowReaderOptions) -> ParquetRecordBatchReaderBuilder<File> {
        let file = File::open(self.path).unwrap();
        let builder = ParquetRecordBatchReaderBuilder::try_new_with_options(file, options).unwrap();
        let columns = match self.column {
            Some(column) => ProjectionMask::leaves(builder.parquet_schema(), [column]),
            None => ProjectionMask::all(),
        };
        builder
            .with_projection(columns)
            .with_row_groups(self.groups.clone())
            .with_batch_size(BATCH_ROWS)
    }
}
