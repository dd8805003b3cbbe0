//! What one column must hold for a row to pass.

use arrow_buffer::i256;

use super::coding::{Coding, number_of};
use super::column::Column;
use super::cut::{around, around_prefix};
use super::key_set::{Cut, Key, KeySet};
use crate::error::{Error, Result};
use crate::filter::{self, Op, Value};

/// The most consecutive numbers that are looked up one by one.
const LONGEST_STRETCH: i64 = 16;

/// It is true or it is not: NOT has been pushed down into it, so unknown is as good as false.
pub(super) struct Test {
    /// Its place among the filter's columns.
    pub(super) column: usize,
    pub(super) keys: KeySet,
    pub(super) passes_null: bool,
}

impl Test {
    pub(super) fn bind(
        test: &filter::Test,
        is_negated: bool,
        index: usize,
        column: &Column,
    ) -> Result<Self> {
        let stretch = |literal: &Value| {
            let cuts = match (test.op, literal, column.coding) {
                (Op::StartsWith, Value::Bytes(prefix), Coding::Bytes) => {
                    Some(around_prefix(prefix))
                }
                // A column of nothing but nulls has no type to be wrong about.
                (.., Coding::Opaque) if !column.is_group => Some([Cut::End, Cut::End]),
                _ => around(literal, column.coding, column.scale),
            };
            let [below, above] = cuts.ok_or_else(|| {
                Error::invalid_argument(format_args!(
                    "it holds {}, and cannot be compared with {}",
                    column.kind(),
                    literal.kind()
                ))
            })?;
            Ok(match test.op {
                Op::Lt => [Cut::Start, below],
                Op::Le => [Cut::Start, above],
                Op::Gt => [above, Cut::End],
                Op::Ge => [below, Cut::End],
                _ => [below, above],
            })
        };
        let mut keys = KeySet::covering(
            test.literals
                .iter()
                .map(stretch)
                .collect::<Result<Vec<_>>>()?,
        );
        keys.starts_inside ^= is_negated ^ (test.op == Op::Ne);
        Ok(Self {
            column: index,
            keys,
            passes_null: test.op == Op::IsNull && !is_negated,
        })
    }

    /// The AND or the OR of tests of one column, of which there is at least one.
    pub(super) fn merge(mut tests: Vec<Self>, is_and: bool) -> Self {
        if tests.len() == 1 {
            return tests.remove(0);
        }
        let needed = if is_and { tests.len() } else { 1 };
        Self {
            column: tests[0].column,
            passes_null: tests.iter().filter(|test| test.passes_null).count() >= needed,
            keys: KeySet::shared_by(tests.into_iter().map(|test| test.keys), needed),
        }
    }

    /// Whether it asks more of a value than that it is there.
    pub(super) fn needs_values(&self) -> bool {
        !self.keys.edges.is_empty()
    }

    /// Every value that passes, as it is stored, if they are single values or short stretches.
    pub(super) fn points(&self, coding: Coding) -> Option<Vec<Key>> {
        let (stretches, []) = self.keys.edges.as_chunks() else {
            return None;
        };
        let mut points = Vec::new();
        if self.keys.starts_inside {
            return None;
        }
        for [first, end] in stretches {
            if coding == Coding::Bytes {
                (end.strip_suffix(&[0]) == Some(first)).then(|| points.push(first.clone()))?;
                continue;
            }
            let first = number_of(first);
            let len = number_of(end)
                .checked_sub(first)
                .filter(|len| *len <= i256::from(LONGEST_STRETCH))?;
            for step in 0..len.as_i128() {
                points.push(coding.stored(first + i256::from_i128(step))?);
            }
        }
        Some(points)
    }
}
