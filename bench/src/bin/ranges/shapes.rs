//! The bitmaps that are timed. CRoaring writes the generated ones.

use std::fs;
use std::path::PathBuf;

use croaring::{Bitmap, Portable};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use roaring::RoaringBitmap;

/// How many rows a generated bitmap chooses among, unless a table says otherwise.
pub const ROWS: u32 = 1_200_000;

/// Which rows are selected.
#[derive(Clone, Copy)]
pub enum Shape {
    /// The first `.0` of every `.1`.
    Periodic(u32, u32),
    /// Each one with this probability.
    Random(f64),
    /// The other standard shapes in turn, for 50,000 rows each.
    Mixed,
}

/// The shapes that the headline figure is the mean of.
pub const STANDARD: [(&str, Shape); 9] = [
    ("9 of every 10", Shape::Periodic(9, 10)),
    ("1 of every 10", Shape::Periodic(1, 10)),
    ("one run", Shape::Periodic(1, 1)),
    ("runs of 31", Shape::Periodic(31, 32)),
    ("runs of 256", Shape::Periodic(256, 257)),
    ("random 1%", Shape::Random(0.01)),
    ("random 50%", Shape::Random(0.5)),
    ("random 90%", Shape::Random(0.9)),
    ("mixed", Shape::Mixed),
];

/// Shapes between and beyond those, to show that none is slow.
pub const OTHERS: [(&str, Shape); 7] = [
    ("every other row", Shape::Periodic(1, 2)),
    ("3 of every 100", Shape::Periodic(3, 100)),
    ("random 0.01%", Shape::Random(0.0001)),
    ("random 0.1%", Shape::Random(0.001)),
    ("random 5%", Shape::Random(0.05)),
    ("random 99%", Shape::Random(0.99)),
    ("random 99.9%", Shape::Random(0.999)),
];

impl Shape {
    fn selects(self, row: u32, random: &mut SmallRng) -> bool {
        match self {
            Self::Periodic(hits, period) => row % period < hits,
            Self::Random(share) => random.random_bool(share),
            Self::Mixed => {
                let stretch = (row / 50_000) as usize % (STANDARD.len() - 1);
                STANDARD[stretch].1.selects(row, random)
            }
        }
    }

    /// A bitmap with no run containers, as a writer leaves it that does not optimize.
    fn build(self, seed: u64, rows: u32) -> Bitmap {
        let mut random = SmallRng::seed_from_u64(seed);
        (0..rows)
            .filter(|&row| self.selects(row, &mut random))
            .collect()
    }

    /// The stored bytes, with each container in its smallest form.
    pub fn stored(self, rows: u32) -> Vec<u8> {
        self.stored_from(1, rows)
    }

    /// Likewise, with other random choices for each `seed`.
    pub fn stored_from(self, seed: u64, rows: u32) -> Vec<u8> {
        let mut bitmap = self.build(seed, rows);
        bitmap.run_optimize();
        bitmap.serialize::<Portable>()
    }

    /// The stored bytes, with only arrays and bitsets.
    pub fn stored_without_runs(self, rows: u32) -> Vec<u8> {
        self.build(1, rows).serialize::<Portable>()
    }
}

/// Each real data set's name and bitmaps. There are none without `ROWSIFT_CORPUS`.
pub fn real() -> Vec<(String, Vec<Vec<u8>>)> {
    let Some(corpus) = std::env::var_os("ROWSIFT_CORPUS") else {
        eprintln!("SKIPPED: the real data sets, since ROWSIFT_CORPUS is not set");
        return Vec::new();
    };
    let files = fs::read_dir(PathBuf::from(corpus).join("real")).expect("the corpus has real/");
    let mut paths: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    paths.sort();
    let load = |path: PathBuf| {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        (name, split(&fs::read(path).unwrap()))
    };
    paths.into_iter().map(load).collect()
}

fn split(mut rest: &[u8]) -> Vec<Vec<u8>> {
    let mut bitmaps = Vec::new();
    while !rest.is_empty() {
        let start = rest;
        RoaringBitmap::deserialize_from(&mut rest).expect("a data set holds only bitmaps");
        bitmaps.push(start[..start.len() - rest.len()].to_vec());
    }
    bitmaps
}
