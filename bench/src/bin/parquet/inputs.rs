//! The files and selections that bench/python/write_inputs.py and Paimon wrote, and the filters.

use std::fs;
use std::path::PathBuf;

use arrow::array::BooleanBufferBuilder;
use arrow::buffer::BooleanBuffer;
use roaring::RoaringBitmap;

/// The rows of the usual files.
pub const ROWS: usize = 1_200_000;

pub struct Inputs {
    directory: PathBuf,
    filters: Vec<String>,
}

/// One selection, in the form that each reader starts from.
pub struct Rows {
    pub positions: Vec<usize>,
    /// A serialized Roaring bitmap.
    pub bitmap: Vec<u8>,
    pub mask: BooleanBuffer,
}

impl Rows {
    /// Ascending positions in a file of `file_rows` rows.
    pub fn new(positions: Vec<usize>, file_rows: usize) -> Self {
        let mut roaring = RoaringBitmap::from_iter(positions.iter().map(|&row| row as u32));
        roaring.optimize();
        let mut bitmap = Vec::new();
        roaring.serialize_into(&mut bitmap).unwrap();
        let mut mask = BooleanBufferBuilder::new(file_rows);
        mask.append_n(file_rows, false);
        positions.iter().for_each(|&row| mask.set_bit(row, true));
        Self {
            positions,
            bitmap,
            mask: mask.finish(),
        }
    }

    /// The same selection in each of `times` copies of the file.
    pub fn repeated(&self, times: usize) -> Self {
        let length = self.mask.len();
        let copy = |n| self.positions.iter().map(move |row| row + n * length);
        Self::new((0..times).flat_map(copy).collect(), times * length)
    }
}

impl Inputs {
    pub fn new(directory: PathBuf, filters: &[String]) -> Self {
        let filters = filters.to_vec();
        Self { directory, filters }
    }

    pub fn wants(&self, case: &str) -> bool {
        let holds = |filter: &String| filter.split(',').any(|word| case.contains(word));
        self.filters.iter().all(holds)
    }

    /// The wanted cases among `prefix/shape`, each with its shape.
    pub fn cases<'a>(&self, prefix: &str, shapes: &[&'a str]) -> Vec<(String, &'a str)> {
        let cases = shapes.iter().map(|&s| (format!("{prefix}/{s}"), s));
        cases.filter(|(case, _)| self.wants(case)).collect()
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.existing(&format!("{name}.parquet"))
    }

    pub fn rows(&self, shape: &str) -> Rows {
        let bytes = fs::read(self.existing(&format!("{shape}.positions"))).unwrap();
        let words = bytes.as_chunks().0.iter();
        let positions = words.map(|&word| u64::from_le_bytes(word) as usize);
        Rows::new(positions.collect(), ROWS)
    }

    /// Keeps a case's figures for the chart.
    pub fn record(&self, case: &str, figures: &[(&str, f64)]) {
        let path = self.directory.join(format!("results/{case}.tsv"));
        let lines = figures.iter().map(|(name, ms)| format!("{name}\t{ms}\n"));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, lines.collect::<String>()).unwrap();
    }

    fn existing(&self, name: &str) -> PathBuf {
        let path = self.directory.join(name);
        assert!(path.exists(), "no {path:?}: run `make parquet-inputs`");
        path
    }
}
