//! The top-level fields of a file or of a read, and the room that it takes to go through them.

use std::ops::Deref;
use std::sync::OnceLock;

use arrow_schema::SchemaRef;
use corosensei::stack::DefaultStack;

use super::field::Field;
use crate::error::{Error, Result};
use crate::memory::{Charge, headroom};

/// Fields this deep are walked on the caller's stack.
const SHALLOW: usize = 12;
/// More than any walk takes for a level, even in a build that is not optimized.
const LEVEL_STACK: usize = 16 << 10;
/// More than any walk allocates for a field in small pieces.
const FIELD_HEAP: usize = 1536;

#[derive(Debug)]
pub(crate) struct Tree {
    fields: Vec<Field>,
    /// At every level.
    count: usize,
    depth: usize,
    /// Those of metadata included.
    name_bytes: usize,
    /// Made by the first export, and shared by every later one.
    pub(crate) arrow: OnceLock<(SchemaRef, Charge)>,
}

impl Tree {
    pub(crate) fn new(fields: Vec<Field>) -> Self {
        let (mut count, mut depth, mut name_bytes) = (0, 0, 0);
        let mut open = vec![fields.iter()];
        while let Some(siblings) = open.last_mut() {
            let Some(field) = siblings.next() else {
                depth = depth.max(open.len());
                open.pop();
                continue;
            };
            count += 1;
            name_bytes +=
                field.name.len() + field.form.as_ref().map_or(0, |form| form.heap_bytes());
            if field.stored.is_none() {
                open.push(field.children().iter());
            }
        }
        Self {
            fields,
            count,
            depth,
            name_bytes,
            arrow: OnceLock::new(),
        }
    }

    /// The number of fields at every level.
    pub(crate) fn count(&self) -> usize {
        self.count
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.count * size_of::<Field>() + self.name_bytes
    }

    /// Runs `walk`, which may recurse once for each level, and allocate a little for each field.
    ///
    /// A host may call with as little as 64 KiB of stack left, so a deep tree is walked on a stack
    /// of its own. A JVM checks the stack it is called on: `walk` must not call the host.
    pub(crate) fn walk<T>(&self, walk: impl FnOnce() -> Result<T>) -> Result<T> {
        let heap = self.count * FIELD_HEAP + 3 * self.name_bytes;
        headroom::check_if_large(heap)?;
        if self.depth <= SHALLOW {
            return walk();
        }
        let bytes = self.depth * LEVEL_STACK;
        headroom::check(bytes + heap)?;
        let stack = DefaultStack::new(bytes).map_err(|_| Error::out_of_memory(bytes))?;
        corosensei::on_stack(stack, walk)
    }
}

impl Deref for Tree {
    type Target = [Field];

    fn deref(&self) -> &[Field] {
        &self.fields
    }
}
