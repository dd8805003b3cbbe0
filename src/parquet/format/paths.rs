//! Each column's path as the file spells it, by which a column chunk says what it holds.

use std::ops::Range;

use super::thrift::{Parsed, ThriftReader};
use crate::error::Result;
use crate::memory::try_reserve;

/// A column or a group: where its name lies in the footer, and the group that it is in.
pub(super) struct PathStep {
    pub(super) name: Range<u32>,
    pub(super) parent: u32,
}

#[derive(Default)]
pub(super) struct Paths {
    /// The root is the first.
    groups: Vec<PathStep>,
    columns: Vec<PathStep>,
}

impl Paths {
    pub(super) fn add_group(&mut self, step: PathStep) -> Result<u32> {
        push(&mut self.groups, step).map(|index| index as u32)
    }

    pub(super) fn add_column(&mut self, step: PathStep) -> Result<usize> {
        push(&mut self.columns, step)
    }

    pub(super) fn columns(&self) -> usize {
        self.columns.len()
    }

    pub(super) fn heap_bytes(&self) -> usize {
        (self.groups.capacity() + self.columns.capacity()) * size_of::<PathStep>()
    }

    /// The names that lead to a column, last first.
    pub(super) fn upwards<'a>(
        &'a self,
        column: usize,
        footer: &'a [u8],
    ) -> impl Iterator<Item = &'a [u8]> {
        let parent =
            |step: &&PathStep| (step.parent > 0).then(|| &self.groups[step.parent as usize]);
        std::iter::successors(Some(&self.columns[column]), parent)
            .map(|step| &footer[step.name.start as usize..step.name.end as usize])
    }
}

/// Puts the names of a chunk's `path_in_schema` in `names`, last first. One that is too long for any
/// column is left empty.
pub(super) fn read_upwards<'a>(
    reader: &mut ThriftReader<'a>,
    names: &mut Vec<&'a [u8]>,
) -> Parsed<()> {
    let (count, _) = reader.list()?;
    if count <= crate::parquet::limits::SCHEMA_DEPTH {
        for _ in 0..count {
            names.push(reader.binary()?);
        }
    }
    names.reverse();
    Ok(())
}

fn push(steps: &mut Vec<PathStep>, step: PathStep) -> Result<usize> {
    try_reserve(steps, 1)?;
    steps.push(step);
    Ok(steps.len() - 1)
}
