//! The stored columns under a tree of fields, and the levels that their places in it give them.

use std::sync::Arc;

use crate::columnar::{DataType, Field, Physical, StoredColumn};
use crate::error::Error;

/// A message holds no more of a path than this, so neither does a leaf.
const LONGEST_PATH: usize = 200;

/// A stored column, and what it takes to read it alone.
pub(crate) struct Leaf {
    pub(super) column: usize,
    pub(super) physical: Physical,
    pub(super) data_type: DataType,
    pub(super) nullable: bool,
    pub(super) is_coded: bool,
    /// The highest repetition level, then the highest definition level.
    pub(super) highest: [u8; 2],
    /// The definition level from which an entry is a value or a null, and not an empty list.
    pub(super) slot_level: usize,
    /// The path of the group that it is in, which its siblings share.
    parent: Arc<str>,
    name: Arc<str>,
}

impl Leaf {
    /// The stored columns under `fields`, in their order.
    pub(super) fn under(fields: &[Field]) -> Vec<Arc<Self>> {
        let mut leaves = Vec::new();
        collect_leaves(fields, Depth::default(), &Arc::default(), &mut leaves);
        leaves
    }

    /// The first stored column under the last of `path`, each of which is a child of the one before.
    pub(super) fn first_under(path: &[&Field]) -> Arc<Self> {
        let below = std::iter::successors(path.last().copied(), |field| field.children().first());
        let (mut depth, mut parent) = (Depth::default(), Arc::<str>::default());
        for field in path.iter().copied().chain(below.skip(1)) {
            depth = depth.inside(field);
            match field.stored {
                Some(stored) => return Self::new(field, stored, depth, &parent),
                None => parent = joined(&parent, &field.name).into(),
            }
        }
        unreachable!("a group with no column is left out of the schema")
    }

    fn new(field: &Field, stored: StoredColumn, depth: Depth, parent: &Arc<str>) -> Arc<Self> {
        Arc::new(Self {
            column: stored.column,
            physical: stored.physical,
            data_type: field.data_type.clone(),
            nullable: field.nullable,
            is_coded: stored.is_coded,
            highest: [depth.repetition, depth.definition].map(|level| level as u8),
            slot_level: depth.slot_level,
            parent: Arc::clone(parent),
            name: Arc::clone(&field.name),
        })
    }

    /// The bytes that a value, a null or an empty list takes in a batch, but for a varying length.
    pub(super) fn entry_bytes(&self) -> usize {
        let widest = self.physical.width().max(self.data_type.width());
        widest.unwrap_or(4).max(1) + 4 * usize::from(self.highest[0])
    }

    /// Whether its type has no value but null.
    pub(super) fn is_null(&self) -> bool {
        matches!(self.data_type, DataType::Null)
    }

    /// Says which column a failure came from.
    pub(super) fn in_column(&self, error: Error) -> Error {
        error.within(format_args!(
            "column `{}`",
            joined(&self.parent, &self.name)
        ))
    }
}

fn collect_leaves(fields: &[Field], above: Depth, parent: &Arc<str>, leaves: &mut Vec<Arc<Leaf>>) {
    for field in fields {
        let depth = above.inside(field);
        match field.stored {
            Some(stored) => leaves.push(Leaf::new(field, stored, depth, parent)),
            None => {
                let path = joined(parent, &field.name).into();
                collect_leaves(field.children(), depth, &path, leaves);
            }
        }
    }
}

fn joined(parent: &str, name: &str) -> String {
    let dot = if parent.is_empty() { "" } else { "." };
    let path = parent.chars().chain(dot.chars()).chain(name.chars());
    path.take(LONGEST_PATH).collect()
}

/// The levels that the fields above a field add up to.
#[derive(Clone, Copy, Default)]
pub(super) struct Depth {
    pub(super) repetition: usize,
    pub(super) definition: usize,
    /// The definition level of the nearest list's elements.
    pub(super) slot_level: usize,
}

impl Depth {
    /// The definition level at which `field` is not null.
    pub(super) fn valid_level(self, field: &Field) -> usize {
        self.definition + usize::from(field.nullable)
    }

    /// The depth of the children of `field`, or of its value if it has none.
    pub(super) fn inside(self, field: &Field) -> Self {
        let definition = self.valid_level(field);
        match field.is_repeated() {
            true => Self {
                repetition: self.repetition + 1,
                definition: definition + 1,
                slot_level: definition + 1,
            },
            false => Self { definition, ..self },
        }
    }
}
