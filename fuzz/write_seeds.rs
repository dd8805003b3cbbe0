//! Writes small Parquet files of random schemas and layouts, for the fuzzer to alter.
//!
//! usage: write_fuzz_seeds DIRECTORY

// The tests use more of these two.
#![allow(dead_code)]

#[path = "../tests/parquet/support/generate.rs"]
mod generate;
#[path = "../tests/parquet/support/write.rs"]
mod write;

use std::error::Error;
use std::fs;
use std::path::PathBuf;

use arrow::array::StringArray;
use parquet::arrow::encode_arrow_schema;
use parquet::data_type::{ByteArrayType, Int96Type};
use parquet::file::metadata::KeyValue;
use parquet::file::properties::EnabledStatistics;
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

const FILES: usize = 400;
const MOST_BYTES: usize = 4000;

fn main() -> Result<(), Box<dyn Error>> {
    let directory = std::env::args_os().nth(1);
    let directory = PathBuf::from(directory.ok_or("usage: write_fuzz_seeds DIRECTORY")?);
    let rng = &mut StdRng::seed_from_u64(0);
    let instants = vec![vec![1, 2, 2_440_588].into(); 9];
    let decimals = vec![vec![0xfe, 1].into(); 9];
    let mut files = vec![
        write::declared::<Int96Type>("int96 a", &instants, write::pages_of(4)),
        write::declared::<ByteArrayType>("binary a (DECIMAL(9,2))", &decimals, write::pages_of(4)),
    ];
    // Pages that are small as stored, and long enough for the loops that only long pages reach.
    let texts = (0..900).map(|n| format!("{0:1$}", n % 7, n % 5 * 14));
    let texts = write::column("text", StringArray::from_iter_values(texts));
    for codec in &write::codecs()[1..] {
        files.push(write::file(
            &texts,
            write::pages_of(900).set_compression(*codec),
        ));
    }
    while files.len() < FILES {
        let (columns, depth) = (rng.random_range(1..=2), rng.random_range(0..=2));
        let fields = (0..columns).map(|n| generate::field(rng, &format!("c{n}"), depth));
        let (fields, rows) = (fields.collect(), generate::one_of(rng, &[9, 70, 300]));
        let batch = generate::batch(rng, fields, rows);
        // An unknown writer's offset index is trusted less.
        let writer = generate::one_of(rng, &["parquet-rs version 60", "unknown"]);
        let mut properties = generate::layout(rng, &batch)
            .0
            .set_created_by(writer.into());
        if rng.random_bool(0.4) {
            properties = properties
                .set_statistics_enabled(EnabledStatistics::Page)
                .set_bloom_filter_max_ndv(20);
        }
        if rng.random_bool(0.2) {
            let schema = KeyValue::new("ARROW:schema".into(), encode_arrow_schema(&batch.schema()));
            properties = properties.set_key_value_metadata(Some(vec![schema]));
        }
        let file = write::file(&batch, properties);
        files.extend((file.len() <= MOST_BYTES).then_some(file));
    }
    fs::create_dir_all(&directory)?;
    for (number, file) in files.iter().enumerate() {
        // The target takes its choices from the first four bytes.
        let input = [&rng.random::<[u8; 4]>()[..], file].concat();
        fs::write(directory.join(format!("seed-{number}")), input)?;
    }
    Ok(())
}
