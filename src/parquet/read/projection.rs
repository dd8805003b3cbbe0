//! From the caller's names and ids to the fields of a read, and the stored columns under them.

use std::collections::HashMap;
use std::sync::Arc;

use super::finder::Finder;
use super::options::{Int96, ParquetOptions};
use crate::columnar::{DataType, Field, Physical, TimeUnit, Tree};
use crate::error::{Error, Result};
use crate::parquet::leaf::Leaf;

pub(super) struct Projection {
    /// The position column, if there is one, is last.
    pub(super) fields: Arc<Tree>,
    /// In the order of `fields`.
    pub(super) leaves: Vec<Arc<Leaf>>,
    pub(super) has_positions: bool,
}

impl Projection {
    pub(super) fn new(file: &Arc<Tree>, options: &ParquetOptions) -> Result<Self> {
        file.walk(|| {
            let is_retyped =
                options.strings_as_binary || options.dictionaries || options.int96 != Int96::Nanos;
            let has_positions = options.position_column.is_some();
            let fields = match options.projection.is_some() || is_retyped || has_positions {
                true => Arc::new(Tree::new(Self::choose(file, options)?)),
                false => Arc::clone(file),
            };
            let leaves = Leaf::under(&fields[..fields.len() - usize::from(has_positions)]);
            Ok(Self {
                fields,
                leaves,
                has_positions,
            })
        })
    }

    fn choose(file: &[Field], options: &ParquetOptions) -> Result<Vec<Field>> {
        let mut fields = match &options.projection {
            Some(entries) => {
                let (mut finder, mut root) = (Finder::new(file, entries), Chosen::default());
                for entry in entries {
                    root.add(&finder.find(entry)?);
                }
                root.fields(file)
            }
            None => file.to_vec(),
        };
        retype(&mut fields, options);
        if let Some(name) = &options.position_column {
            fields.push(position_field(name, &fields)?);
        }
        Ok(fields)
    }

    /// The fields that come from the file.
    pub(super) fn stored_fields(&self) -> &[Field] {
        &self.fields[..self.fields.len() - usize::from(self.has_positions)]
    }

    /// The most rows in a batch. Decoders bound their own memory; this bounds the positions'.
    pub(super) fn most_rows(&self, batch_size: usize, memory_limit: usize) -> usize {
        let fitting = if self.has_positions {
            memory_limit / 64
        } else {
            usize::MAX
        };
        batch_size.min(fitting).clamp(1, 1 << 30)
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.leaves.len() * size_of::<Leaf>() + self.fields.heap_bytes()
    }
}

fn position_field(name: &str, others: &[Field]) -> Result<Field> {
    if name.contains('\0') {
        return Err(Error::invalid_argument(
            "the position column's name holds a NUL",
        ));
    } else if others.iter().any(|field| *field.name == *name) {
        return Err(Error::invalid_argument(format_args!(
            "the position column's name, `{name}`, is that of a projected column"
        )));
    }
    Ok(Field {
        name: name.into(),
        id: None,
        nullable: false,
        data_type: DataType::Int {
            bits: 64,
            signed: false,
        },
        stored: None,
    })
}

/// Gives the leaves under `fields` the types that the options ask for.
fn retype(fields: &mut [Field], options: &ParquetOptions) {
    let timestamp = |unit| DataType::Timestamp { unit, utc: false };
    for field in fields {
        retype(field.children_mut(), options);
        if let (Some(stored), DataType::Utf8 | DataType::Binary) =
            (&mut field.stored, &field.data_type)
        {
            stored.is_coded = options.dictionaries && stored.physical == Physical::ByteArray;
        }
        let physical = field.stored.map(|stored| stored.physical);
        field.data_type = match (&field.data_type, physical, options.int96) {
            (DataType::Utf8, ..) if options.strings_as_binary => DataType::Binary,
            (DataType::Null, ..) => continue,
            (_, Some(Physical::Int96), Int96::Micros) => timestamp(TimeUnit::Micros),
            (_, Some(Physical::Int96), Int96::Millis) => timestamp(TimeUnit::Millis),
            (_, Some(Physical::Int96), Int96::Raw) => DataType::FixedBinary(12),
            _ => continue,
        };
    }
}

/// The parts of a field that were asked for.
#[derive(Default)]
struct Chosen {
    is_whole: bool,
    /// By their indices, in the order in which they were first named.
    children: Vec<(usize, Chosen)>,
    /// The place of each but the first, so that a chain of only children needs no table.
    places: HashMap<usize, usize>,
}

impl Chosen {
    fn add(&mut self, route: &[usize]) {
        route
            .iter()
            .fold(self, |parent, &index| parent.child(index))
            .is_whole = true;
    }

    fn child(&mut self, index: usize) -> &mut Self {
        let place = self.place(index).unwrap_or_else(|| {
            if self.children.is_empty() {
                self.children.reserve_exact(1);
            } else {
                self.places.insert(index, self.children.len());
            }
            self.children.push((index, Self::default()));
            self.children.len() - 1
        });
        &mut self.children[place].1
    }

    fn place(&self, index: usize) -> Option<usize> {
        match self.children.first() {
            Some(&(first, _)) if first == index => Some(0),
            _ => self.places.get(&index).copied(),
        }
    }

    fn fields(&self, all: &[Field]) -> Vec<Field> {
        let children = self.children.iter();
        children
            .map(|(index, parts)| parts.field(&all[*index]))
            .collect()
    }

    fn field(&self, whole: &Field) -> Field {
        let child = |index: usize| match self.place(index) {
            Some(place) => self.children[place].1.field(&whole.children()[index]),
            None => whole.children()[index].clone(),
        };
        let data_type = match &whole.data_type {
            DataType::Struct(all) if !self.is_whole => DataType::Struct(self.fields(all)),
            DataType::List(_) if !self.is_whole => DataType::List(Box::new(child(0))),
            DataType::Map(_) if !self.is_whole => DataType::Map(Box::new([child(0), child(1)])),
            other => other.clone(),
        };
        Field {
            name: whole.name.clone(),
            data_type,
            ..*whole
        }
    }
}
