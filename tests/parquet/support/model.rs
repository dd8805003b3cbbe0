//! Rows as plain values, so that selecting and projecting them is too simple to get wrong.

use std::fmt;
use std::sync::Arc;

use arrow::array::{Array, AsArray, RecordBatchReader, StructArray};
use arrow::datatypes::{DataType, Field, FieldRef, Fields};
use bytes::Bytes;
use parquet::arrow::arrow_reader::{ArrowReaderOptions, ParquetRecordBatchReaderBuilder};

/// A value of any type. A map is a list of two-field structs.
#[derive(Clone, PartialEq)]
pub enum Value {
    Null,
    /// The bytes that Arrow stores, so that floats compare bit for bit.
    Leaf(Vec<u8>),
    List(Vec<Value>),
    Struct(Vec<Value>),
}

impl Value {
    /// A leaf as a signed little-endian integer.
    pub fn integer(&self) -> Option<i128> {
        let Self::Leaf(bytes) = self else { return None };
        let mut wide = [if *bytes.last()? > 127 { 0xff } else { 0 }; 16];
        wide.get_mut(..bytes.len())?.copy_from_slice(bytes);
        Some(i128::from_le_bytes(wide))
    }

    /// The fields of a struct, or the elements of a list.
    pub fn children(&self) -> &[Value] {
        match self {
            Self::List(children) | Self::Struct(children) => children,
            _ => &[],
        }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Leaf(bytes) => {
                f.write_str("x")?;
                bytes.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
            }
            Self::List(elements) => write!(f, "{elements:?}"),
            Self::Struct(fields) => write!(f, "struct{fields:?}"),
        }
    }
}

/// Every value of an array.
pub fn values(array: &dyn Array) -> Vec<Value> {
    let leaf = |bytes: &[u8]| Value::Leaf(bytes.to_vec());
    let lists = |offsets: &[i32], elements: &dyn Array| {
        let elements = values(elements);
        let list = |ends: &[i32]| elements[ends[0] as usize..ends[1] as usize].to_vec();
        offsets.windows(2).map(list).map(Value::List).collect()
    };
    let rows = 0..array.len();
    let mut all: Vec<Value> = match array.data_type() {
        DataType::Null => return vec![Value::Null; array.len()],
        DataType::Boolean => {
            let bits = array.as_boolean().values().iter();
            bits.map(|bit| leaf(&[u8::from(bit)])).collect()
        }
        DataType::Utf8 => {
            let strings = array.as_string::<i32>();
            rows.map(|i| leaf(strings.value(i).as_bytes())).collect()
        }
        DataType::Binary => rows
            .map(|i| leaf(array.as_binary::<i32>().value(i)))
            .collect(),
        DataType::FixedSizeBinary(_) => rows
            .map(|i| leaf(array.as_fixed_size_binary().value(i)))
            .collect(),
        DataType::Dictionary(..) => {
            let array = array.as_dictionary::<arrow::datatypes::Int32Type>();
            let entries = values(array.values());
            let entry = |code: Option<usize>| code.map_or(Value::Null, |at| entries[at].clone());
            array.keys_iter().map(entry).collect()
        }
        DataType::List(_) => {
            let array = array.as_list::<i32>();
            lists(array.value_offsets(), array.values())
        }
        DataType::Map(..) => lists(array.as_map().value_offsets(), array.as_map().entries()),
        DataType::Struct(_) => {
            let columns = array.as_struct().columns().iter();
            let mut columns: Vec<_> = columns.map(|column| values(column).into_iter()).collect();
            rows.map(|_| Value::Struct(columns.iter_mut().flat_map(Iterator::next).collect()))
                .collect()
        }
        other => {
            let width = other.primitive_width().expect("any other type is fixed");
            let data = array.to_data();
            let bytes = &data.buffers()[0][data.offset() * width..];
            bytes.chunks(width).take(array.len()).map(leaf).collect()
        }
    };
    for (row, value) in all.iter_mut().enumerate() {
        if array.is_null(row) {
            *value = Value::Null;
        }
    }
    all
}

/// Rows, each a [`Value::Struct`], and their schema.
#[derive(Clone, Debug)]
pub struct Table {
    pub fields: Fields,
    pub rows: Vec<Value>,
}

impl Table {
    /// A whole file, as the `parquet` crate reads it.
    pub fn of(file: &Bytes) -> Self {
        let options = ArrowReaderOptions::new().with_skip_arrow_metadata(true);
        let builder = ParquetRecordBatchReaderBuilder::try_new_with_options(file.clone(), options);
        let reader = builder.unwrap().build().unwrap();
        let fields = reader.schema().fields().clone();
        let rows = reader.flat_map(|batch| values(&StructArray::from(batch.unwrap())));
        Self {
            fields,
            rows: rows.collect(),
        }
    }

    pub fn take(&self, positions: &[u64]) -> Self {
        let rows = positions.iter().map(|&row| self.rows[row as usize].clone());
        Self {
            fields: self.fields.clone(),
            rows: rows.collect(),
        }
    }

    /// Keeps the fields at `paths`, in order of first mention. A map keeps its keys.
    pub fn project(&self, paths: &[Vec<String>]) -> Self {
        let paths: Vec<&[String]> = paths.iter().map(Vec::as_slice).collect();
        let root = Field::new_struct("", self.fields.clone(), false);
        let (root, pick) = pick_fields(&root, &paths);
        let DataType::Struct(fields) = root.data_type().clone() else {
            unreachable!("projection keeps the kind of a field")
        };
        let rows = self.rows.iter().map(|row| pick.apply(row)).collect();
        Self { fields, rows }
    }

    /// Appends a position column.
    pub fn with_positions(mut self, name: &str, positions: &[u64]) -> Self {
        let field = Arc::new(Field::new(name, DataType::UInt64, false));
        self.fields = self.fields.iter().cloned().chain([field]).collect();
        for (row, position) in self.rows.iter_mut().zip(positions) {
            if let Value::Struct(columns) = row {
                columns.push(Value::Leaf(position.to_le_bytes().to_vec()));
            }
        }
        self
    }

    /// The values of an integer column.
    pub fn integers(&self, column: usize) -> Vec<Option<i128>> {
        let cells = self.rows.iter().map(|row| &row.children()[column]);
        cells.map(Value::integer).collect()
    }

    /// The values of a column of positions or row numbers.
    pub fn numbers(&self, column: usize) -> Vec<u64> {
        let integers = self.integers(column).into_iter();
        integers.map(|number| number.unwrap() as u64).collect()
    }

    /// Panics at the first difference in types or values.
    #[track_caller]
    pub fn assert_is(&self, expected: &Self, case: impl fmt::Display) {
        assert_eq!(shape(&self.fields), shape(&expected.fields), "{case}");
        for (row, (actual, wanted)) in self.rows.iter().zip(&expected.rows).enumerate() {
            let cells = actual.children().iter().zip(wanted.children());
            for (field, (actual, wanted)) in self.fields.iter().zip(cells) {
                assert_eq!(actual, wanted, "row {row} of {}; {case}", field.name());
            }
        }
        assert_eq!(self.rows.len(), expected.rows.len(), "row count; {case}");
    }
}

/// Names, types and nullability, without the names that writers give to the insides of collections.
pub fn shape(fields: &Fields) -> String {
    let named = fields.iter().map(|f| format!("{}: {}", f.name(), kind(f)));
    named.collect::<Vec<_>>().join(", ")
}

fn kind(field: &Field) -> String {
    let inner = || {
        let kinds = steps(field).into_iter().map(|(_, child)| kind(child));
        kinds.collect::<Vec<_>>().join(", ")
    };
    let name = match field.data_type() {
        DataType::Struct(fields) => format!("struct<{}>", shape(fields)),
        DataType::List(_) => format!("list<{}>", inner()),
        DataType::Map(..) => format!("map<{}>", inner()),
        DataType::Dictionary(_, entries) => entries.to_string(),
        leaf => leaf.to_string(),
    };
    name + if field.is_nullable() { "?" } else { "" }
}

/// The fields one step below this one, with the names that a column path gives them.
pub fn steps(field: &Field) -> Vec<(&str, &FieldRef)> {
    match field.data_type() {
        DataType::Struct(fields) => fields.iter().map(|f| (f.name().as_str(), f)).collect(),
        DataType::List(element) => vec![("element", element)],
        DataType::Map(entries, _) => {
            let entries = steps(entries).into_iter().map(|(_, field)| field);
            ["key", "value"].into_iter().zip(entries).collect()
        }
        _ => Vec::new(),
    }
}

/// Which parts of a value a projection keeps.
enum Pick {
    Whole,
    Fields(Vec<(usize, Pick)>),
    Elements(Box<Pick>),
}

impl Pick {
    fn apply(&self, value: &Value) -> Value {
        let children = value.children();
        match self {
            _ if *value == Value::Null => Value::Null,
            Self::Whole => value.clone(),
            Self::Elements(pick) => Value::List(children.iter().map(|e| pick.apply(e)).collect()),
            Self::Fields(picks) => {
                let picked = picks.iter().map(|(i, pick)| pick.apply(&children[*i]));
                Value::Struct(picked.collect())
            }
        }
    }
}

fn pick(field: &Field, paths: &[&[String]]) -> (Field, Pick) {
    if paths.is_empty() || paths.iter().any(|path| path.is_empty()) {
        return (field.clone(), Pick::Whole);
    }
    let below = |index: usize| {
        let (name, child) = steps(field)[index];
        pick(child, &tails(paths, name))
    };
    let (data_type, element) = match field.data_type() {
        DataType::List(_) => {
            let (element, pick) = below(0);
            (DataType::List(Arc::new(element)), pick)
        }
        DataType::Map(..) => {
            let ((key, keys), (value, values)) = (below(0), below(1));
            let entries = Field::new_struct("entries", vec![key, value], false);
            let pick = Pick::Fields(vec![(0, keys), (1, values)]);
            (DataType::Map(Arc::new(entries), false), pick)
        }
        _ => return pick_fields(field, paths),
    };
    let field = field.clone().with_data_type(data_type);
    (field, Pick::Elements(Box::new(element)))
}

fn pick_fields(parent: &Field, paths: &[&[String]]) -> (Field, Pick) {
    let children = steps(parent);
    let (mut fields, mut picks) = (Vec::new(), Vec::new());
    for path in paths {
        let index = children.iter().position(|(name, _)| *name == path[0]);
        let index = index.expect("the path names a field");
        if picks.iter().all(|(picked, _)| *picked != index) {
            let (field, pick) = pick(children[index].1, &tails(paths, &path[0]));
            fields.push(field);
            picks.push((index, pick));
        }
    }
    let data_type = DataType::Struct(fields.into());
    let field = parent.clone().with_data_type(data_type);
    (field, Pick::Fields(picks))
}

fn tails<'a>(paths: &[&'a [String]], head: &str) -> Vec<&'a [String]> {
    let below = paths.iter().filter(|path| path[0] == head);
    below.map(|path| &path[1..]).collect()
}
