//! Random filters, and the rows that pass them by SQL's three values, one row at a time.

use std::cmp::Ordering;

use arrow::datatypes::{DataType, Field, Fields, TimeUnit, i256};
use rand::Rng;
use rand::rngs::StdRng;
use rowsift::{Filter, Literal, Op};

use super::generate::one_of;
use super::model::{Table, Value};

#[derive(Clone, Debug)]
enum Scalar {
    Flag(bool),
    /// Digits, and their scale.
    Number(i256, i32),
    Float(f64),
    Bytes(Vec<u8>),
}

impl Scalar {
    fn of(value: &Value, kind: &DataType) -> Option<Self> {
        use DataType::*;
        let Value::Leaf(bytes) = value else {
            return None;
        };
        let number = |scale: i32| {
            let is_negative = !kind.is_unsigned_integer() && bytes[bytes.len() - 1] > 127;
            let mut wide = [if is_negative { 0xff } else { 0 }; 32];
            wide[..bytes.len()].copy_from_slice(bytes);
            Self::Number(i256::from_le_bytes(wide), scale)
        };
        Some(match kind {
            Boolean => Self::Flag(bytes[0] == 1),
            Utf8 | Binary | FixedSizeBinary(_) => Self::Bytes(bytes.clone()),
            Float16 => Self::Float(half::f16::from_le_bytes(bytes[..].try_into().ok()?).to_f64()),
            Float32 => Self::Float(f32::from_le_bytes(bytes[..].try_into().ok()?).into()),
            Float64 => Self::Float(f64::from_le_bytes(bytes[..].try_into().ok()?)),
            &(Decimal128(_, scale) | Decimal256(_, scale)) => number(scale.into()),
            Time32(unit) | Time64(unit) | Timestamp(unit, _) => match unit {
                TimeUnit::Millisecond => number(3),
                TimeUnit::Microsecond => number(6),
                _ => number(9),
            },
            _ => number(0),
        })
    }

    /// Both are of one column.
    fn compare(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Flag(one), Self::Flag(other)) => one.cmp(other),
            (Self::Number(one, _), Self::Number(other, _)) => one.cmp(other),
            (Self::Float(one), Self::Float(other)) => one
                .partial_cmp(other)
                .unwrap_or(one.is_nan().cmp(&other.is_nan())),
            (Self::Bytes(one), Self::Bytes(other)) => one.cmp(other),
            _ => unreachable!("a column has one type"),
        }
    }

    /// Itself, or something close that may be in no row.
    fn near(self, rng: &mut StdRng) -> Self {
        match self {
            same if rng.random_bool(0.6) => same,
            Self::Flag(flag) => Self::Flag(!flag),
            Self::Number(digits, scale) => {
                Self::Number(digits + i256::from(rng.random_range(-300..300)), scale)
            }
            Self::Float(float) => Self::Float(one_of(
                rng,
                &[float.next_up(), 0.0, -0.0, f64::NAN, f64::INFINITY],
            )),
            Self::Bytes(bytes) => Self::Bytes(bytes[..rng.random_range(0..=bytes.len())].into()),
        }
    }
}

/// A filter, its text, and its value for each row.
pub struct Predicate {
    pub filter: Filter,
    pub text: String,
    pub values: Vec<Option<bool>>,
}

impl Predicate {
    pub fn random(rng: &mut StdRng, table: &Table, depth: usize) -> Self {
        let choice = if depth == 0 {
            0
        } else {
            rng.random_range(0..6)
        };
        if choice == 0 {
            return Self::test(rng, &table.fields, &Vec::from_iter(&table.rows), &[]);
        }
        let one = Self::random(rng, table, depth - 1);
        if choice == 1 {
            return Self {
                filter: one.filter.not().unwrap(),
                text: format!("NOT {}", one.text),
                values: Vec::from_iter(one.values.iter().map(|value| value.map(|value| !value))),
            };
        }
        let (other, is_or) = (Self::random(rng, table, depth - 1), choice % 2 == 0);
        let join = |pair: (&Option<bool>, &Option<bool>)| match [*pair.0, *pair.1] {
            both if both.contains(&Some(is_or)) => Some(is_or),
            [one, other] => one.and(other),
        };
        Self {
            filter: if is_or { Filter::or } else { Filter::and }(&one.filter, &other.filter)
                .unwrap(),
            text: format!(
                "({} {} {})",
                one.text,
                if is_or { "OR" } else { "AND" },
                other.text
            ),
            values: one.values.iter().zip(&other.values).map(join).collect(),
        }
    }

    /// A test of one of `fields`, or of something in it. `rows` are structs of them, or nulls.
    fn test(rng: &mut StdRng, fields: &Fields, rows: &[&Value], above: &[&str]) -> Self {
        let index = rng.random_range(0..fields.len());
        let field: &Field = &fields[index];
        let cells = Vec::from_iter(
            rows.iter()
                .map(|row| row.children().get(index).unwrap_or(&Value::Null)),
        );
        let path = [above, &[field.name()]].concat();
        if let DataType::Struct(inner) = field.data_type()
            && rng.random_bool(0.8)
        {
            return Self::test(rng, inner, &cells, &path);
        }
        let scalars = Vec::from_iter(cells.iter().map(|cell| Scalar::of(cell, field.data_type())));
        let present = Vec::from_iter(scalars.iter().flatten());
        let op = match present.first() {
            None => Op::IsNull,
            Some(Scalar::Bytes(_)) if rng.random_bool(0.2) => Op::StartsWith,
            _ => one_of(
                rng,
                &[
                    Op::Eq,
                    Op::Eq,
                    Op::Ne,
                    Op::Lt,
                    Op::Le,
                    Op::Gt,
                    Op::Ge,
                    Op::In,
                    Op::IsNull,
                ],
            ),
        };
        let count = match op {
            Op::IsNull => 0,
            Op::In => one_of(rng, &[0, 3, 40]),
            _ => 1,
        };
        let given = Vec::from_iter((0..count).map(|_| one_of(rng, &present).clone().near(rng)));
        let passes = |value: &Scalar| {
            given.iter().any(
                |literal| match (op, value.compare(literal), value, literal) {
                    (Op::StartsWith, _, Scalar::Bytes(value), Scalar::Bytes(prefix)) => {
                        value.starts_with(prefix)
                    }
                    (Op::Ne, order, ..) => order.is_ne(),
                    (Op::Lt, order, ..) => order.is_lt(),
                    (Op::Le, order, ..) => order.is_le(),
                    (Op::Gt, order, ..) => order.is_gt(),
                    (Op::Ge, order, ..) => order.is_ge(),
                    (_, order, ..) => order.is_eq(),
                },
            )
        };
        let wide = Vec::from_iter(given.iter().map(|scalar| match scalar {
            Scalar::Number(digits, _) => digits.to_le_bytes(),
            _ => [0; 32],
        }));
        let literals = given
            .iter()
            .zip(&wide)
            .map(|(scalar, bytes)| match *scalar {
                Scalar::Flag(flag) => Literal::Boolean(flag),
                Scalar::Number(digits, scale) => match digits.to_i128().map(i64::try_from) {
                    Some(Ok(integer)) => Literal::Number { integer, scale },
                    _ => Literal::WideNumber { bytes, scale },
                },
                Scalar::Float(float) => Literal::Float(float),
                Scalar::Bytes(ref bytes) => Literal::Bytes(bytes),
            });
        Self {
            filter: Filter::test(&path, op, &Vec::from_iter(literals)).unwrap(),
            text: format!("{path:?}: {} {op:?} {given:?}", field.data_type()),
            values: match op {
                Op::IsNull => cells
                    .iter()
                    .map(|cell| Some(**cell == Value::Null))
                    .collect(),
                _ => scalars
                    .iter()
                    .map(|scalar| scalar.as_ref().map(passes))
                    .collect(),
            },
        }
    }
}
