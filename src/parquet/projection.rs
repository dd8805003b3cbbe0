//! From the caller's names and ids to the fields of a read, and the stored columns under them.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::options::Projected;
use super::{DataType, Field, Int96, ParquetOptions, Physical, TimeUnit};
use crate::error::{Error, Result};

/// A message holds no more of a path than this, so neither does a leaf.
const LONGEST_PATH: usize = 200;

pub(super) struct Projection {
    /// The position column, if there is one, is last.
    pub(super) fields: Arc<[Field]>,
    /// In the order of `fields`.
    pub(super) leaves: Vec<Arc<Leaf>>,
    pub(super) has_positions: bool,
}

/// A stored column, and what it takes to read it alone.
pub(super) struct Leaf {
    pub(super) column: usize,
    pub(super) physical: Physical,
    pub(super) data_type: DataType,
    pub(super) nullable: bool,
    /// The highest repetition level, then the highest definition level.
    pub(super) highest: [u8; 2],
    /// The definition level from which an entry is a value or a null, and not an empty list.
    pub(super) slot_level: usize,
    path: String,
}

impl Leaf {
    /// The bytes that a value, a null or an empty list takes in a batch, but for a varying length.
    pub(super) fn entry_bytes(&self) -> usize {
        let widest = self.physical.width().max(self.data_type.width());
        widest.unwrap_or(4).max(1) + 4 * usize::from(self.highest[0])
    }

    /// Says which column a failure came from.
    pub(super) fn in_column(&self, error: Error) -> Error {
        error.within(format_args!("column `{}`", self.path))
    }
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

impl Projection {
    pub(super) fn new(file: &[Field], options: &ParquetOptions) -> Result<Self> {
        let mut fields = match &options.projection {
            Some(entries) => {
                let (mut finder, mut root) = (Finder::new(file), Chosen::default());
                for entry in entries {
                    root.add(&finder.find(entry)?);
                }
                root.fields(file)
            }
            None => file.to_vec(),
        };
        let mut leaves = Vec::new();
        for field in &mut fields {
            collect_leaves(field, Depth::default(), "", options, &mut leaves);
        }
        if let Some(name) = &options.position_column {
            fields.push(position_field(name, &fields)?);
        }
        Ok(Self {
            fields: fields.into(),
            leaves,
            has_positions: options.position_column.is_some(),
        })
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
        self.leaves.len() * (size_of::<Leaf>() + size_of::<Field>())
    }
}

fn position_field(name: &str, others: &[Field]) -> Result<Field> {
    if name.contains('\0') {
        return Err(Error::invalid_argument(
            "the position column's name holds a NUL",
        ));
    } else if others.iter().any(|field| field.name == name) {
        return Err(Error::invalid_argument(format_args!(
            "the position column's name, `{name}`, is that of a projected column"
        )));
    }
    Ok(Field {
        name: name.to_owned(),
        id: None,
        nullable: false,
        data_type: DataType::Int {
            bits: 64,
            signed: false,
        },
        stored: None,
    })
}

/// Gives the leaves under `field` the types that the options ask for, and lists them.
fn collect_leaves(
    field: &mut Field,
    above: Depth,
    parent: &str,
    options: &ParquetOptions,
    leaves: &mut Vec<Arc<Leaf>>,
) {
    let dot = if parent.is_empty() { "" } else { "." };
    let path = parent.chars().chain(dot.chars()).chain(field.name.chars());
    let path: String = path.take(LONGEST_PATH).collect();
    let depth = above.inside(field);
    let Some(stored) = field.stored else {
        for child in field.children_mut() {
            collect_leaves(child, depth, &path, options, leaves);
        }
        return;
    };
    let timestamp = |unit| DataType::Timestamp { unit, utc: false };
    field.data_type = match (&field.data_type, stored.physical, options.int96) {
        (DataType::Utf8, ..) if options.strings_as_binary => DataType::Binary,
        (DataType::Null, ..) => DataType::Null,
        (_, Physical::Int96, Int96::Micros) => timestamp(TimeUnit::Micros),
        (_, Physical::Int96, Int96::Millis) => timestamp(TimeUnit::Millis),
        (_, Physical::Int96, Int96::Raw) => DataType::FixedBinary(12),
        (other, ..) => other.clone(),
    };
    leaves.push(Arc::new(Leaf {
        column: stored.column,
        physical: stored.physical,
        data_type: field.data_type.clone(),
        nullable: field.nullable,
        highest: [depth.repetition, depth.definition].map(|level| level as u8),
        slot_level: depth.slot_level,
        path,
    }));
}

/// The parts of a field that were asked for.
#[derive(Default)]
struct Chosen {
    is_whole: bool,
    /// By a child's index: how many others were named before it, and its own parts.
    children: BTreeMap<usize, (usize, Chosen)>,
}

impl Chosen {
    fn add(&mut self, route: &[usize]) {
        let end = route.iter().fold(self, |parent, &index| {
            let turn = parent.children.len();
            &mut parent
                .children
                .entry(index)
                .or_insert((turn, Self::default()))
                .1
        });
        end.is_whole = true;
    }

    fn fields(&self, all: &[Field]) -> Vec<Field> {
        let mut chosen = Vec::from_iter(&self.children);
        chosen.sort_unstable_by_key(|(_, (turn, _))| turn);
        let fields = chosen.into_iter();
        fields
            .map(|(&index, (_, parts))| parts.field(&all[index]))
            .collect()
    }

    fn field(&self, whole: &Field) -> Field {
        let child = |index: usize| match self.children.get(&index) {
            Some((_, parts)) => parts.field(&whole.children()[index]),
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

/// Finds a field's route: the index of a child at each step from the root.
struct Finder<'a> {
    root: &'a [Field],
    /// Built on first use. `None` marks an id that several fields have.
    ids: Option<HashMap<i32, Option<Vec<usize>>>>,
}

impl<'a> Finder<'a> {
    fn new(root: &'a [Field]) -> Self {
        Self { root, ids: None }
    }

    fn find(&mut self, entry: &Projected) -> Result<Vec<usize>> {
        match entry {
            Projected::Path(path) => self.by_path(path),
            Projected::Id(id) => self.by_id(*id),
        }
    }

    fn by_path(&self, path: &[String]) -> Result<Vec<usize>> {
        if path.is_empty() {
            return Err(Error::invalid_argument("a column's path is empty"));
        }
        let mut fields = self.root;
        let step = |name: &String| {
            let mut found = fields.iter().enumerate().filter(|(_, f)| f.name == *name);
            let how_many = match (found.next(), found.next()) {
                (Some((index, field)), None) => {
                    fields = field.children();
                    return Ok(index);
                }
                (None, _) => "no",
                _ => "more than one",
            };
            let path = path.join(".");
            Err(Error::invalid_argument(format_args!(
                "the file has {how_many} column `{path}`"
            )))
        };
        path.iter().map(step).collect()
    }

    fn by_id(&mut self, id: i32) -> Result<Vec<usize>> {
        let ids = self.ids.get_or_insert_with(|| {
            let mut ids = HashMap::new();
            collect_ids(self.root, &mut Vec::new(), &mut ids);
            ids
        });
        let how_many = match ids.get(&id) {
            Some(Some(route)) => return Ok(route.clone()),
            Some(None) => "more than one",
            None => "no",
        };
        Err(Error::invalid_argument(format_args!(
            "the file has {how_many} field with the id {id}"
        )))
    }
}

fn collect_ids(
    fields: &[Field],
    route: &mut Vec<usize>,
    ids: &mut HashMap<i32, Option<Vec<usize>>>,
) {
    for (index, field) in fields.iter().enumerate() {
        route.push(index);
        if let Some(id) = field.id {
            let known = ids.entry(id).and_modify(|known| *known = None);
            known.or_insert_with(|| Some(route.clone()));
        }
        collect_ids(field.children(), route, ids);
        route.pop();
    }
}
