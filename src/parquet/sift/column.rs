//! A column that a filter names, bound to a file.

use std::sync::Arc;

use super::coding::Coding;
use crate::columnar::{DataType, Field, Meaning, Physical, TimeUnit};
use crate::error::{Error, Result};
use crate::parquet::format::Habits;
use crate::parquet::leaf::Leaf;

pub(super) struct Column {
    /// For a struct, a list or a map, the first stored column under it.
    pub(super) leaf: Arc<Leaf>,
    pub(super) coding: Coding,
    /// A number of its coding stands for itself divided by 10 to this power.
    pub(super) scale: i32,
    /// The definition level at which it is not null.
    pub(super) valid_level: usize,
    /// Whether it is a struct, a list or a map.
    pub(super) is_group: bool,
    /// Whether it is under a struct.
    pub(super) is_nested: bool,
    /// Whether bounds in the column's order are believed.
    pub(super) is_ordered: bool,
    /// Whether bounds that were compared as signed are.
    pub(super) is_signed: bool,
}

impl Column {
    /// `route` is the index of a child at each step from `root`, and `known_orders` is the footer's.
    pub(super) fn bind(
        root: &[Field],
        route: &[usize],
        known_orders: &[bool],
        habits: Habits,
    ) -> Result<Self> {
        let mut path = Vec::<&Field>::new();
        for &index in route {
            if path.last().is_some_and(|parent| parent.is_repeated()) {
                return Err(Error::invalid_argument(
                    "it is under a list or a map, which cannot be tested",
                ));
            }
            path.push(&path.last().map_or(root, |parent| parent.children())[index]);
        }
        let (field, leaf) = (path[path.len() - 1], Leaf::first_under(&path));
        let coding = (field.stored).map_or(Coding::Opaque, |stored| {
            Coding::of(&field.data_type, stored.physical)
        });
        let has_order = (field.stored).is_some_and(|stored| {
            !matches!(stored.meaning, Meaning::Unknown | Meaning::WideDecimal)
        });
        let is_well_ordered = match coding {
            Coding::Opaque | Coding::Int96 => false,
            Coding::BigEndian => !habits.misorders_decimals && leaf.physical != Physical::ByteArray,
            _ => true,
        };
        let is_signed = match coding {
            Coding::Boolean | Coding::Integer { signed: true, .. } => true,
            _ => matches!(field.data_type, DataType::Float32 | DataType::Float64),
        };
        Ok(Self {
            scale: match field.data_type {
                DataType::Decimal { scale, .. } => scale.into(),
                DataType::Time(unit) | DataType::Timestamp { unit, .. } => match unit {
                    TimeUnit::Millis => 3,
                    TimeUnit::Micros => 6,
                    TimeUnit::Nanos => 9,
                },
                _ => 0,
            },
            valid_level: path.iter().filter(|field| field.nullable).count(),
            is_group: field.stored.is_none(),
            is_nested: path.len() > 1,
            is_ordered: has_order
                && is_well_ordered
                && known_orders.get(leaf.column).copied().unwrap_or(is_signed),
            is_signed: has_order && is_signed,
            leaf,
            coding,
        })
    }

    /// What it holds, for a message.
    pub(super) fn kind(&self) -> &'static str {
        match self.coding {
            Coding::Opaque => "a struct, a list or a map",
            Coding::Boolean => "booleans",
            Coding::Bytes => "strings or binaries",
            _ => "numbers, dates or times",
        }
    }
}
