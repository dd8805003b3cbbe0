//! From Parquet's flat list of schema elements to a tree of fields, legacy lists and maps included.

use super::logical::Annotation;
use super::thrift::{BINARY, I32, Parsed, Reader, STRUCT, invalid, required};
use crate::error::{Error, Result};
use crate::parquet::budget::try_reserve;
use crate::parquet::field::Stored;
use crate::parquet::{DataType, Field, Physical, limits};

pub(super) struct Schema {
    pub(super) fields: Vec<Field>,
    /// The number of leaves.
    pub(super) columns: usize,
    pub(super) heap_bytes: usize,
}

const OPTIONAL: i32 = 1;
const REPEATED: i32 = 2;

struct Element<'a> {
    name: &'a [u8],
    id: Option<i32>,
    repetition: i32,
    annotation: Annotation,
    /// `None` for a group.
    physical: Option<Physical>,
    children: usize,
}

pub(super) fn parse(reader: &mut Reader<'_>) -> Parsed<Schema> {
    let count = reader.structs()? as u64;
    let count = limits::within(count, limits::SCHEMA_ELEMENTS, "schema elements")?;
    let mut elements = Vec::new();
    // How many children each open group still lacks. It bounds the depth before anything recurses.
    let mut open = vec![1];
    let mut heap_bytes = count * size_of::<Field>();
    for _ in 0..count {
        let element = Element::parse(reader)?;
        let Some(missing) = open.last_mut() else {
            return invalid("the schema has elements outside its root");
        };
        *missing -= 1;
        let depth = open.len() as u64 - 1;
        limits::within(depth, limits::SCHEMA_DEPTH, "levels of nesting")?;
        open.push(element.children);
        while open.pop_if(|missing| *missing == 0).is_some() {}
        heap_bytes += element.name.len();
        try_reserve(&mut elements, 1)?;
        elements.push(element);
    }
    if !open.is_empty() {
        return invalid("a group in the schema lacks some of its children");
    }
    let mut tree = Tree {
        rest: &elements[1..],
        columns: 0,
    };
    Ok(Schema {
        fields: tree.fields(&elements[0])?,
        columns: tree.columns,
        heap_bytes,
    })
}

impl<'a> Element<'a> {
    fn parse(reader: &mut Reader<'a>) -> Parsed<Self> {
        let mut numbers = [None; 10];
        let (mut name, mut logical) = (None, Annotation::None);
        reader.fields(|reader, id, kind| {
            match (id, kind) {
                (4, BINARY) => name = Some(reader.binary()?),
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
        let (children @ 0.., repetition @ 0..=2) = (children.unwrap_or(0), repetition.unwrap_or(0))
        else {
            return invalid("a schema element has a bad repetition or number of children");
        };
        let physical = physical.filter(|_| children == 0);
        let annotation = match (logical, converted) {
            (Annotation::None, Some(code)) => {
                Annotation::from_converted(code, precision.unwrap_or(0), scale.unwrap_or(0))
            }
            _ => logical,
        };
        Ok(Self {
            name: required(name, "name")?,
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
    fn field(&self, data_type: DataType, stored: Option<Stored>) -> Result<Field> {
        let name = str::from_utf8(self.name);
        let name = name.map_err(|_| Error::corrupt("a column's name is not UTF-8"))?;
        Ok(Field {
            name: name.to_owned(),
            id: self.id,
            nullable: self.repetition == OPTIONAL,
            data_type,
            stored,
        })
    }
}

/// Consumes elements whose counts of children are known to add up. A group with no leaf under it
/// holds no data, and becomes no field.
struct Tree<'a> {
    rest: &'a [Element<'a>],
    columns: usize,
}

impl<'a> Tree<'a> {
    fn next(&mut self) -> &'a Element<'a> {
        self.rest.split_off_first().expect("the counts add up")
    }

    fn fields(&mut self, group: &Element<'_>) -> Result<Vec<Field>> {
        let mut fields = Vec::new();
        try_reserve(&mut fields, group.children)?;
        for _ in 0..group.children {
            // Most are plain columns, which a wide table has thousands of.
            match self.rest[0]
                .physical
                .filter(|_| self.rest[0].repetition != REPEATED)
            {
                Some(physical) => {
                    let element = self.next();
                    fields.push(self.leaf(element, physical)?);
                }
                None => fields.extend(self.field()?),
            }
        }
        Ok(fields)
    }

    /// The next element. One that repeats outside a list or a map is a list that is never null.
    fn field(&mut self) -> Result<Option<Field>> {
        let element = self.next();
        match self.single(element)? {
            Some(one) if element.repetition == REPEATED => {
                let list = list_of(Field { id: None, ..one });
                element.field(list, None).map(Some)
            }
            field => Ok(field),
        }
    }

    #[inline(always)]
    fn leaf(&mut self, element: &Element<'_>, physical: Physical) -> Result<Field> {
        let column = self.columns;
        self.columns += 1;
        element.field(
            element.annotation.data_type(physical),
            Some(Stored { column, physical }),
        )
    }

    /// One occurrence of `element`.
    fn single(&mut self, element: &Element<'_>) -> Result<Option<Field>> {
        if let Some(physical) = element.physical {
            return self.leaf(element, physical).map(Some);
        }
        let repeated = self.rest.first();
        let repeated =
            repeated.filter(|child| element.children == 1 && child.repetition == REPEATED);
        let data_type = match (element.annotation, repeated.map(|child| child.children)) {
            (Annotation::List, Some(_)) => self.list(element)?,
            (Annotation::Map, Some(1 | 2)) => self.map()?,
            _ => struct_of(self.fields(element)?),
        };
        let field = data_type.map(|data_type| element.field(data_type, None));
        field.transpose()
    }

    /// Older writers left out the middle group of a list, so that what repeats is the element.
    fn list(&mut self, list: &Element<'_>) -> Result<Option<DataType>> {
        let repeated = self.next();
        let has_legacy_name =
            repeated.name == b"array" || repeated.name.strip_suffix(b"_tuple") == Some(list.name);
        let is_element =
            repeated.children != 1 || has_legacy_name && self.rest[0].repetition != REPEATED;
        let element = if is_element {
            self.single(repeated)?
        } else {
            self.field()?
        };
        Ok(element.map(list_of))
    }

    /// A map with no values is a list of its keys.
    fn map(&mut self) -> Result<Option<DataType>> {
        let entries = self.next();
        Ok(match <[Field; 2]>::try_from(self.fields(entries)?) {
            Ok([key, value]) => {
                let entry = [named("key", key), named("value", value)];
                Some(DataType::Map(Box::new(entry)))
            }
            Err(mut keys) => keys.pop().map(list_of),
        })
    }
}

fn named(name: &str, field: Field) -> Field {
    let name = name.to_owned();
    Field { name, ..field }
}

fn list_of(element: Field) -> DataType {
    DataType::List(Box::new(named("element", element)))
}

fn struct_of(fields: Vec<Field>) -> Option<DataType> {
    (!fields.is_empty()).then_some(DataType::Struct(fields))
}
