//! Encoded values that parquet-java or Arrow C++ reads, and the `parquet` crate would not write.

use std::sync::Arc;

use arrow::array::{
    ArrayRef, Float32Array, Int32Array, Int64Array, NullArray, RecordBatch, StringArray,
    UInt32Array,
};
use bytes::Bytes;
use parquet::basic::Encoding;
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use rowsift::ErrorKind::Corrupt;
use rowsift::ParquetOptions;

use crate::support::model::Table;
use crate::support::parts::{Parts, id};
use crate::support::read::{assert_fails, assert_same_rows, drain, open, rows, scanner};
use crate::support::thrift::{varint, zigzag};
use crate::support::write::{self, pages_of};

/// DELTA_BINARY_PACKED in 64-bit arithmetic, with four miniblocks in a block.
fn deltas(values: &[i64], miniblock: usize) -> Vec<u8> {
    let header = [4 * miniblock, 4, values.len()].map(|number| varint(number as u64));
    let mut out = [header.concat(), zigzag(values[0])].concat();
    let deltas = Vec::from_iter(values.windows(2).map(|pair| pair[1].wrapping_sub(pair[0])));
    for block in deltas.chunks(4 * miniblock) {
        let least = *block.iter().min().unwrap();
        let (mut widths, mut bits) = ([0xee; 4], Vec::new());
        for (width, part) in widths.iter_mut().zip(block.chunks(miniblock)) {
            let mut part =
                Vec::from_iter(part.iter().map(|delta| delta.wrapping_sub(least) as u64));
            part.resize(miniblock, 0);
            *width = 64 - part.iter().max().unwrap().leading_zeros() as u8;
            bits.extend(
                part.iter()
                    .flat_map(|delta| (0..*width).map(move |bit| (delta >> bit & 1) as u8)),
            );
        }
        out.extend(zigzag(least).into_iter().chain(widths));
        out.extend(
            bits.chunks(8)
                .map(|byte| byte.iter().rfold(0, |byte, bit| byte << 1 | bit)),
        );
    }
    out
}

/// The file of `batch` in pages of `rows`, and the same with other values in each page.
fn recoded(
    batch: &RecordBatch,
    rows: usize,
    encoding: i64,
    values: impl Fn(usize) -> Vec<u8>,
) -> [Bytes; 2] {
    let file = write::file(batch, pages_of(rows));
    let mut parts = Parts::of(&file);
    for (number, page) in parts.chunks[0].iter_mut().enumerate() {
        let levels = match batch.column(0).is_nullable() {
            true => 4 + u32::from_le_bytes(*page.body.first_chunk().unwrap()) as usize,
            false => 0,
        };
        page.set_body([&page.body[..levels], &values(number)].concat());
        page.header.set(&[id::DATA_V1, id::V1_ENCODING], encoding);
    }
    [parts.assemble(), file]
}

const DELTAS: i64 = Encoding::DELTA_BINARY_PACKED as i64;
const PREFIXES: i64 = Encoding::DELTA_BYTE_ARRAY as i64;

#[test]
fn deltas_of_every_width_in_miniblocks_of_any_multiple_of_eight() {
    let mut rng = StdRng::seed_from_u64(7);
    for bits in 1..=64 {
        let values = Vec::from_iter((0..150).map(|_| rng.random::<i64>() >> (64 - bits)));
        let miniblock = [8, 24, 32, 256][bits % 4];
        let wide = write::column("n", Int64Array::from(values.clone()));
        let narrow = write::column(
            "n",
            Int32Array::from_iter_values(values.iter().map(|&n| n as i32)),
        );
        for batch in [wide, narrow] {
            let [altered, file] = recoded(&batch, 150, DELTAS, |_| deltas(&values, miniblock));
            assert_same_rows(&altered, &file, &format!("{bits} bits"));
        }
    }
}

/// DuckDB and arrow-go subtract in 64 bits.
#[test]
fn deltas_of_33_bits_and_an_unsigned_first_value() {
    let signed = [i32::MIN, i32::MAX, i32::MIN, 0];
    let batch = write::column("n", Int32Array::from(signed.to_vec()));
    let [altered, file] = recoded(&batch, 4, DELTAS, |_| deltas(&signed.map(i64::from), 32));
    assert_same_rows(&altered, &file, "signed");
    let unsigned = [3_000_000_000, 0, u32::MAX];
    let batch = write::column("n", UInt32Array::from(unsigned.to_vec()));
    let [altered, file] = recoded(&batch, 4, DELTAS, |_| deltas(&unsigned.map(i64::from), 32));
    assert_same_rows(&altered, &file, "unsigned");
}

#[test]
fn counts_and_streams_that_include_the_nulls() {
    let batch = write::column("n", Int32Array::from(vec![Some(1), None, Some(2), Some(5)]));
    let [altered, file] = recoded(&batch, 4, DELTAS, |_| deltas(&[1, 2, 5, 0], 32));
    assert_same_rows(&altered, &file, "deltas");
    let [short, _] = recoded(&batch, 4, DELTAS, |_| deltas(&[1, 2], 32));
    assert_fails(
        rows(&short, None, &ParquetOptions::new()),
        Corrupt,
        "counts 2",
    );

    let batch = write::column("s", StringArray::from(vec![Some("ab"), None, Some("c")]));
    let lengths = Encoding::DELTA_LENGTH_BYTE_ARRAY as i64;
    let [altered, file] = recoded(&batch, 3, lengths, |_| {
        [&deltas(&[2, 1, 0], 32)[..], b"abc"].concat()
    });
    assert_same_rows(&altered, &file, "lengths");

    let batch = write::column("f", Float32Array::from(vec![Some(1.1), None, Some(-2.7)]));
    let stream = |byte: usize| [1.1f32, -2.7, 0.0].map(|float| float.to_le_bytes()[byte]);
    let split = Encoding::BYTE_STREAM_SPLIT as i64;
    let [altered, file] = recoded(&batch, 3, split, |_| (0..4).flat_map(stream).collect());
    assert_same_rows(&altered, &file, "streams");
}

/// parquet-mr before 1.8 did not forget the last string when it began a page.
#[test]
fn prefixes_that_reach_into_earlier_pages() {
    let text = |row: usize| (!(40..60).contains(&row)).then(|| format!("shared-{:04}", row * 7));
    let batch = write::column("s", StringArray::from_iter((0..200).map(text)));
    let page = |number: usize| {
        let mut before = (0..number * 20)
            .filter_map(text)
            .next_back()
            .unwrap_or_default();
        let (mut prefixes, mut lens, mut suffixes) = (Vec::new(), Vec::new(), Vec::new());
        for value in (number * 20..number * 20 + 20).filter_map(text) {
            let prefix = value
                .bytes()
                .zip(before.bytes())
                .take_while(|(a, b)| a == b)
                .count();
            prefixes.push(prefix as i64);
            lens.push((value.len() - prefix) as i64);
            suffixes.extend(&value.as_bytes()[prefix..]);
            before = value;
        }
        match lens.is_empty() {
            true => Vec::new(),
            false => [deltas(&prefixes, 32), deltas(&lens, 32), suffixes].concat(),
        }
    };
    let [altered, file] = recoded(&batch, 20, PREFIXES, page);
    assert_same_rows(&altered, &file, "with an index");
    let index = [id::ROW_GROUPS, 0, id::COLUMNS, 0, id::INDEX_OFFSET];
    let unindexed = Parts::of(&altered).with_footer(|footer| footer.remove(&index));
    assert_same_rows(&unindexed, &file, "without an index");

    let mut reader = scanner(&open(&unindexed), ParquetOptions::new().batch_size(25));
    reader.next_batch().unwrap();
    reader.skip(100).unwrap();
    let rest = Table::of(&file).take(&Vec::from_iter(125..200));
    drain(&mut reader).unwrap().assert_is(&rest, "after a skip");

    let [first_borrows, _] = recoded(&batch, 20, PREFIXES, |number| page(number.max(1)));
    assert_fails(
        rows(&first_borrows, None, &ParquetOptions::new()),
        Corrupt,
        "prefix",
    );
}

#[test]
fn dictionary_indices_of_no_bits_and_no_runs() {
    let batch = write::column("n", Int32Array::from_value(7, 100));
    let file = write::file(&batch, pages_of(40).set_dictionary_enabled(true));
    let mut parts = Parts::of(&file);
    parts.chunks[0][1..]
        .iter_mut()
        .for_each(|page| page.set_body(vec![0]));
    assert_same_rows(&parts.assemble(), &file, "no runs");
}

#[test]
fn a_column_of_nulls_whose_levels_claim_values() {
    let nulls: ArrayRef = Arc::new(NullArray::new(100));
    let batch = RecordBatch::try_from_iter_with_nullable([("n", nulls, true)]);
    let file = write::file(&batch.unwrap(), pages_of(50));
    let mut parts = Parts::of(&file);
    let all_present = vec![2, 0, 0, 0, 50 << 1, 1];
    parts.chunks[0]
        .iter_mut()
        .for_each(|page| page.set_body(all_present.clone()));
    assert_same_rows(&parts.assemble(), &file, "no values");
}
