//! Which of a row group's chunks holds a column.
//!
//! Chunks should be in the order of the schema. But parquet-java finds them by path, and some of its
//! versions wrote them in any order. Arrow C++ goes by order alone, so paths may be wrong too.

use std::collections::HashMap;
use std::hash::BuildHasher;

use super::chunk::Chunk;
use super::paths::{self, Paths};
use super::thrift::ThriftReader;
use crate::error::{Error, Result};
use crate::memory::headroom;

pub(crate) struct Chunks<'a> {
    footer: &'a [u8],
    paths: &'a Paths,
    /// Where each chunk starts in the footer.
    starts: &'a [u32],
    /// The path of the chunk that was parsed last.
    path: Vec<&'a [u8]>,
    /// The start of each column's chunk, if it has one. Found once a chunk is out of place.
    by_column: Option<Vec<Option<u32>>>,
}

impl<'a> Chunks<'a> {
    pub(super) fn new(footer: &'a [u8], paths: &'a Paths, starts: &'a [u32]) -> Self {
        Self {
            footer,
            paths,
            starts,
            path: Vec::new(),
            by_column: None,
        }
    }

    pub(crate) fn get(&mut self, column: usize) -> Result<Chunk> {
        if let Some(&start) = self.starts.get(column) {
            let chunk = self.parse(start);
            if self
                .paths
                .upwards(column, self.footer)
                .eq(self.path.iter().copied())
            {
                return chunk;
            }
        }
        let by_column = self.by_column.take().map_or_else(|| self.match_up(), Ok)?;
        match self.by_column.insert(by_column)[column] {
            Some(start) => self.parse(start),
            None => Err(Error::corrupt(format_args!(
                "the row group lacks it: it has {} columns, and the schema has {}",
                self.starts.len(),
                self.paths.columns()
            ))),
        }
    }

    fn parse(&mut self, start: u32) -> Result<Chunk> {
        self.path.clear();
        let (chunk, path) = Chunk::parse(&mut ThriftReader::new(self.footer, start as usize))?;
        let read =
            |at| paths::read_upwards(&mut ThriftReader::new(self.footer, at), &mut self.path);
        if path.map(read).is_some_and(|read| read.is_err()) {
            self.path.clear();
        }
        chunk
    }

    /// Goes by path, unless there is a chunk for each column and some path is missing.
    fn match_up(&mut self) -> Result<Vec<Option<u32>>> {
        let columns = self.paths.columns();
        headroom::check_if_large(64 * self.starts.len() + 16 * columns)?;
        // The hashes are keyed at random, so no file can make two paths collide.
        let mut by_hash = HashMap::with_capacity(self.starts.len());
        for &start in self.starts {
            // A chunk that cannot be read fails only a read of its own column.
            drop(self.parse(start));
            by_hash.insert(by_hash.hasher().hash_one(&self.path), start);
        }
        let by_path = Vec::from_iter((0..columns).map(|column| {
            let path = Vec::from_iter(self.paths.upwards(column, self.footer));
            by_hash.remove(&by_hash.hasher().hash_one(path))
        }));
        Ok(
            match self.starts.len() == columns && by_path.contains(&None) {
                true => self.starts.iter().copied().map(Some).collect(),
                false => by_path,
            },
        )
    }
}
