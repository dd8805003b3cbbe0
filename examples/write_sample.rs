//! Writes the Parquet file that the examples and the C tests read.
//!
//! It has 100,000 rows in four row groups, an offset index, and zstd pages of 1,000 rows, or a few
//! more in `tags`. Row `n`:
//!
//! | column | field id | type | value |
//! |---|---|---|---|
//! | `id` | 1 | int64 | `n` |
//! | `name` | 2 | string | `row-n` |
//! | `score` | 3 | double | `n / 2`, or null if `n` is a multiple of 10 |
//! | `tags` | 4 | list of int32 | `0..n % 4` |

use std::collections::HashMap;
use std::error::Error;
use std::fs::File;
use std::sync::Arc;

use arrow_array::types::Int32Type;
use arrow_array::{ArrayRef, Float64Array, Int64Array, ListArray, RecordBatch, StringArray};
use arrow_schema::{Field, Schema};
use parquet::arrow::{ArrowWriter, PARQUET_FIELD_ID_META_KEY};
use parquet::basic::{Compression, ZstdLevel};
use parquet::file::properties::WriterProperties;

const ROWS: i32 = 100_000;
const PAGE_ROWS: usize = 1_000;

fn sample() -> Result<RecordBatch, Box<dyn Error>> {
    let ids = Int64Array::from_iter_values((0..ROWS).map(i64::from));
    let names = StringArray::from_iter_values((0..ROWS).map(|n| format!("row-{n}")));
    let scores = (0..ROWS).map(|n| (n % 10 != 0).then(|| f64::from(n) / 2.0));
    let tags = (0..ROWS).map(|n| Some((0..n % 4).map(Some)));
    let tags = ListArray::from_iter_primitive::<Int32Type, _, _>(tags);
    let columns: [(&str, ArrayRef); 4] = [
        ("id", Arc::new(ids)),
        ("name", Arc::new(names)),
        ("score", Arc::new(scores.collect::<Float64Array>())),
        ("tags", Arc::new(tags)),
    ];
    let fields = columns.iter().zip(1..).map(|((name, values), id)| {
        let id = HashMap::from([(PARQUET_FIELD_ID_META_KEY.to_owned(), format!("{id}"))]);
        Field::new(*name, values.data_type().clone(), values.null_count() > 0).with_metadata(id)
    });
    let schema = Arc::new(Schema::new(fields.collect::<Vec<_>>()));
    let arrays = columns.into_iter().map(|(_, values)| values).collect();
    Ok(RecordBatch::try_new(schema, arrays)?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os()
        .nth(1)
        .ok_or("usage: write_sample PATH")?;
    let properties = WriterProperties::builder()
        .set_compression(Compression::ZSTD(ZstdLevel::default()))
        .set_max_row_group_row_count(Some(25_000))
        .set_data_page_row_count_limit(PAGE_ROWS)
        .set_write_batch_size(PAGE_ROWS)
        .set_dictionary_enabled(false)
        .build();
    let batch = sample()?;
    let mut writer = ArrowWriter::try_new(File::create(path)?, batch.schema(), Some(properties))?;
    writer.write(&batch)?;
    writer.close()?;
    Ok(())
}
