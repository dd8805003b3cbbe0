//! From the caller's names and ids to the fields of a read, and the stored columns under them.

use std::collections::HashMap;
use std::sync::Arc;

use super::finder::Finder;
use super::options::ParquetOptions;
use super::retype::{check_restored, is_retyped, retype};
use crate::columnar::{DataType, Field, Layout, Tree, has_fixed_lists};
use crate::error::{Error, Result};
use crate::parquet::file::ParquetFile;
use crate::parquet::leaf::Leaf;

pub(super) struct Projection {
    /// The position column, if there is one, is last.
    pub(super) fields: Arc<Tree>,
    /// In the order of `fields`.
    pub(super) leaves: Vec<Arc<Leaf>>,
    pub(super) has_positions: bool,
    /// What a row's lists of a fixed size take, if there are any.
    pub(super) padded_bytes: Option<usize>,
}

impl Projection {
    pub(super) fn new(file: &ParquetFile, options: &ParquetOptions) -> Result<Self> {
        let all = match options.restore_types {
            true => file.restored_fields()?,
            false => file.fields(),
        };
        all.walk(|| {
            let has_positions = options.position_column.is_some();
            let fields = match options.projection.is_some() || is_retyped(options) || has_positions
            {
                true => Arc::new(Tree::new(Self::choose(all, options)?)),
                false => Arc::clone(all),
            };
            let restored = || fields.iter().filter(|_| options.restore_types);
            restored().try_for_each(check_restored)?;
            let padded = restored().filter(|field| has_fixed_lists(field));
            Ok(Self {
                leaves: Leaf::under(&fields[..fields.len() - usize::from(has_positions)]),
                padded_bytes: padded.map(padded_bytes).reduce(usize::saturating_add),
                fields,
                has_positions,
            })
        })
    }

    /// Has coded fields read as their values, so that the rows of any two batches go together.
    pub(super) fn without_codes(mut self) -> Self {
        for leaf in &mut self.leaves {
            Arc::get_mut(leaf).expect("it is not shared yet").is_coded = false;
        }
        self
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

    /// The most rows in a batch. Decoders bound their own memory; this bounds what is added later.
    pub(super) fn most_rows(&self, batch_size: usize, memory_limit: usize) -> usize {
        let added =
            (self.padded_bytes.unwrap_or(0)).saturating_add(8 * usize::from(self.has_positions));
        let fitting = (memory_limit / 8).checked_div(added).unwrap_or(usize::MAX);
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
        form: None,
    })
}

/// The most bytes that padding adds to a value of `field`, outside lists that vary in length.
fn padded_bytes(field: &Field) -> usize {
    let inner = field
        .children()
        .iter()
        .map(padded_bytes)
        .fold(0, usize::saturating_add);
    match field.layout() {
        Layout::FixedList(size) => inner.saturating_mul(*size),
        _ if field.is_repeated() => 4,
        _ => inner.max(field.data_type.width().unwrap_or(4)),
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
        let mut field = Field {
            name: whole.name.clone(),
            form: whole.form.clone(),
            data_type,
            ..*whole
        };
        if !self.is_whole {
            field.forget_extension();
        }
        field
    }
}
