//! From Parquet's flat list of schema elements to a tree of fields, legacy lists and maps included.
//!
//! The tree is built from its leaves up, with no recursion.

use std::sync::Arc;

use super::logical::Annotation;
use super::paths::{PathStep, Paths};
use super::thrift::{BINARY, I32, Parsed, STRUCT, ThriftReader, invalid, required};
use crate::columnar::{DataType, Field, Physical, StoredColumn, Tree};
use crate::memory::headroom;
use crate::memory::try_reserve;
use crate::parquet::limits;

pub(super) struct Schema {
    pub(super) fields: Arc<Tree>,
    pub(super) paths: Paths,
}

const OPTIONAL: i32 = 1;
const REPEATED: i32 = 2;
/// The most that an element's fields take, but for its name.
const ELEMENT_BYTES: usize = 3 * size_of::<Field>() + 128;

struct Element<'a> {
    name: &'a [u8],
    /// Where the name ends in the footer.
    name_end: usize,
    id: Option<i32>,
    repetition: i32,
    annotation: Annotation,
    /// `None` for a group.
    physical: Option<Physical>,
    children: usize,
}

/// An element, and what its children have become so far.
struct Node<'a> {
    element: Element<'a>,
    /// Its number among the groups, or among the columns.
    number: usize,
    missing_children: usize,
    has_repeated_child: bool,
    fields: Vec<Field>,
    /// In place of `fields`, if it is a list or a map.
    collection: Option<DataType>,
}

pub(super) fn parse(reader: &mut ThriftReader<'_>) -> Parsed<Schema> {
    let count = reader.structs()? as u64;
    let count = limits::within(count, limits::SCHEMA_ELEMENTS, "schema elements")?;
    let mut headroom = headroom::Meter::lazy();
    let (mut paths, mut open) = (Paths::default(), Vec::<Node<'_>>::new());
    // Groups make room for their children, so together they may announce no more than there are.
    let mut announced = 1;
    for left in (0..count).rev() {
        let mut element = Element::parse(reader)?;
        // A name that is not UTF-8 takes three times its bytes, and twice that while it is mended.
        headroom.announce(ELEMENT_BYTES + 6 * element.name.len(), 0)?;
        limits::within(open.len() as u64, limits::SCHEMA_DEPTH, "levels of nesting")?;
        announced += element.children;
        if announced > count {
            break;
        }
        let step = PathStep {
            name: (element.name_end - element.name.len()) as u32..element.name_end as u32,
            parent: open.last().map_or(0, |parent| parent.number as u32),
        };
        let number = match (open.last_mut(), element.physical) {
            (Some(parent), Some(physical)) => {
                let column = paths.add_column(step)?;
                // Most are plain columns, which a wide table has thousands of.
                if element.repetition != REPEATED && parent.missing_children > 1 {
                    parent.missing_children -= 1;
                    parent.push(element.leaf(column, physical))?;
                    continue;
                }
                column
            }
            (parent, _) => {
                // The root is a struct and so are a map's entries, whatever they are marked as.
                if parent.is_none_or(|parent| parent.element.has_entries(&element)) {
                    element.annotation = Annotation::None;
                }
                paths.add_group(step)? as usize
            }
        };
        open.push(Node::new(element, number));
        while let Some(child) = open.pop_if(|node| node.missing_children == 0) {
            let Some(parent) = open.last_mut() else {
                // Other readers ignore elements that are outside the root.
                (0..left).try_for_each(|_| reader.skip(STRUCT))?;
                let fields = Arc::new(Tree::new(child.fields));
                return Ok(Schema { fields, paths });
            };
            parent.adopt(child)?;
        }
    }
    invalid("a group in the schema lacks some of its children")
}

impl<'a> Element<'a> {
    fn parse(reader: &mut ThriftReader<'a>) -> Parsed<Self> {
        let mut numbers = [None; 10];
        let (mut name, mut logical) = (None, Annotation::None);
        reader.fields(|reader, id, kind| {
            match (id, kind) {
                (4, BINARY) => name = Some((reader.binary()?, reader.position())),
                (1..=9, I32) => numbers[id as usize] = Some(reader.i32()?),
                (10, STRUCT) => logical = Annotation::parse(reader)?,
                _ => reader.skip(kind)?,
            }
            Ok(())
        })?;
        let [
            _,
            physical,
            width,
            repetition,
            _,
            children,
            converted,
            scale,
            precision,
            id,
        ] = numbers;
        let repetition @ 0..=2 = repetition.unwrap_or(0) else {
            return invalid("a schema element has a bad repetition");
        };
        let children = children.unwrap_or(0).max(0);
        let physical = physical.filter(|_| children == 0);
        let annotation = match (logical, converted) {
            (Annotation::None | Annotation::Unknown, Some(code)) => {
                Annotation::from_converted(code, precision.unwrap_or(0), scale.unwrap_or(0))
            }
            _ => logical,
        };
        let (name, name_end) = required(name, "name")?;
        Ok(Self {
            name,
            name_end,
            physical: physical
                .map(|code| Physical::from_code(code, width))
                .transpose()?,
            children: children as usize,
            id,
            repetition,
            annotation,
        })
    }

    #[inline(always)]
    fn field(&self, data_type: DataType, stored: Option<StoredColumn>) -> Field {
        Field {
            name: match str::from_utf8(self.name) {
                Ok(name) => name.into(),
                Err(_) => String::from_utf8_lossy(self.name).into(),
            },
            id: self.id,
            nullable: self.repetition == OPTIONAL,
            form: None,
            data_type,
            stored,
        }
    }

    #[inline(always)]
    fn leaf(&self, column: usize, physical: Physical) -> Field {
        self.field(
            self.annotation.data_type(physical),
            Some(StoredColumn {
                column,
                physical,
                is_coded: false,
                meaning: self.annotation.meaning(physical),
            }),
        )
    }

    /// Whether this is marked as `collection`, and holds nothing but repeats of `child`.
    fn repeats(&self, child: &Self, collection: Annotation) -> bool {
        self.annotation == collection && self.children == 1 && child.repetition == REPEATED
    }

    fn has_entries(&self, child: &Self) -> bool {
        self.repeats(child, Annotation::Map) && matches!(child.children, 1 | 2)
    }
}

impl<'a> Node<'a> {
    fn new(element: Element<'a>, number: usize) -> Self {
        Self {
            missing_children: element.children,
            has_repeated_child: false,
            fields: Vec::new(),
            collection: None,
            element,
            number,
        }
    }

    /// Takes a finished child.
    fn adopt(&mut self, mut child: Self) -> Parsed<()> {
        self.missing_children -= 1;
        self.has_repeated_child |= child.element.repetition == REPEATED;
        if self.element.repeats(&child.element, Annotation::List) {
            let element = match child.is_element_of(&self.element) {
                true => child.occurrence(),
                false => child.fields.pop(),
            };
            self.collection = element.map(list_of);
        } else if self.element.has_entries(&child.element) {
            self.collection = map_of(child.fields);
        } else if let Some(mut field) = child.occurrence() {
            // One that repeats outside a list or a map is a list that is never null.
            if child.element.repetition == REPEATED {
                field = child
                    .element
                    .field(list_of(Field { id: None, ..field }), None);
            }
            self.push(field)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn push(&mut self, field: Field) -> Parsed<()> {
        try_reserve(&mut self.fields, 1 + self.missing_children)?;
        self.fields.push(field);
        Ok(())
    }

    /// Older writers left out the middle group of a list, so that what repeats is the element. These
    /// are the format's rules for telling.
    fn is_element_of(&self, list: &Element<'_>) -> bool {
        let name = self.element.name;
        self.element.children != 1
            || self.has_repeated_child
            || name == b"array"
            || name.strip_suffix(b"_tuple") == Some(list.name)
    }

    /// One occurrence of the element. A group with no column under it holds no data, and has none.
    fn occurrence(&mut self) -> Option<Field> {
        if let Some(physical) = self.element.physical {
            return Some(self.element.leaf(self.number, physical));
        }
        let fields = std::mem::take(&mut self.fields);
        let data_type = self.collection.take().or_else(|| struct_of(fields))?;
        Some(self.element.field(data_type, None))
    }
}

/// A map with no values is a list of its keys.
fn map_of(entry: Vec<Field>) -> Option<DataType> {
    match <[Field; 2]>::try_from(entry) {
        Ok([key, value]) => Some(DataType::Map(Box::new([
            named("key", key),
            named("value", value),
        ]))),
        Err(mut keys) => keys.pop().map(list_of),
    }
}

fn named(name: &str, field: Field) -> Field {
    let name = if *field.name == *name {
        field.name
    } else {
        Arc::from(name)
    };
    Field { name, ..field }
}

fn list_of(element: Field) -> DataType {
    DataType::List(Box::new(named("element", element)))
}

fn struct_of(fields: Vec<Field>) -> Option<DataType> {
    (!fields.is_empty()).then_some(DataType::Struct(fields))
}
