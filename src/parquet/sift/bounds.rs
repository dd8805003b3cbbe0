//! What statistics prove about a test. Whatever is in doubt proves nothing.

use arrow_buffer::i256;

use super::coding::{Coding, key_of};
use super::column::Column;
use super::key_set::KeySet;
use super::test::Test;
use crate::parquet::format::Statistics;

/// No writer cuts a bound shorter than this without saying so.
const SHORTEST_CUT: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    None,
    Some,
    All,
}

impl Verdict {
    fn of(passes: bool) -> Self {
        if passes { Self::All } else { Self::None }
    }

    /// For the rows of both together.
    fn with(self, other: Self) -> Self {
        if self == other { self } else { Self::Some }
    }
}

/// Which of `rows` rows pass, as far as their statistics show.
pub(super) fn judge(
    test: &Test,
    column: &Column,
    statistics: &Statistics<'_>,
    rows: u64,
) -> Verdict {
    let of_nulls = Verdict::of(test.passes_null);
    // Those of the column under a group count that column's own nulls too.
    let nulls = statistics.nulls.filter(|_| !column.is_group);
    let has_bounds = statistics.bounds.or(statistics.signed_bounds).is_some();
    if column.leaf.is_null() && !column.is_group || nulls == Some(rows) && !has_bounds {
        return of_nulls;
    }
    let of_values = match test.needs_values() {
        true => judge_values(&test.keys, column, statistics).unwrap_or(Verdict::Some),
        false => Verdict::of(test.keys.starts_inside),
    };
    // Arrow C++ has left the nulls of a struct out of the count of the column under it.
    match column.valid_level == 0 || nulls == Some(0) && !column.is_nested {
        true => of_values,
        false => of_values.with(of_nulls),
    }
}

fn judge_values(keys: &KeySet, column: &Column, statistics: &Statistics<'_>) -> Option<Verdict> {
    let signed = statistics.signed_bounds.filter(|_| column.is_signed);
    let [min, max] = statistics.bounds.filter(|_| column.is_ordered).or(signed)?;
    let between = |low: usize, high: usize| match low == high {
        true => Verdict::of(keys.is_inside_after(low)),
        false => Verdict::Some,
    };
    if column.coding == Coding::Bytes {
        // A bound that was cut short should have been rounded up, and has not always been.
        let may_be_cut = statistics
            .is_max_exact
            .map_or(max.len() >= SHORTEST_CUT, |is_exact| !is_exact);
        let is_reached = |edge: &[u8]| edge <= max || may_be_cut && edge.starts_with(max);
        let high = keys.edges.partition_point(|edge| is_reached(edge));
        // Two empty bounds are how some writers say that they have none.
        return (min <= max && !max.is_empty()).then(|| between(keys.edges_through(min), high));
    }
    let (min, max) = (number(column, min)?, number(column, max)?);
    let edges_through = |number| keys.edges_through(&key_of(number));
    let verdict = between(edges_through(min), edges_through(max));
    let Coding::Float(float) = column.coding else {
        return (min <= max).then_some(verdict);
    };
    // Bounds leave NaN out, and with one among them say nothing. No edge lies between the zeros.
    let nan = i256::from_i128(float.first_nan().into());
    let of_nans = Verdict::of(keys.contains(&key_of(nan)));
    (min <= max && max < nan).then(|| match statistics.nans {
        Some(0) => verdict,
        _ => verdict.with(of_nans),
    })
}

/// The number of a bound, if it is a value of the column's type.
fn number(column: &Column, bound: &[u8]) -> Option<i256> {
    let number = column.coding.number(bound)?;
    let is_sound = match column.coding {
        // A narrow integer with stray high bits was compared with them.
        Coding::Integer { width, signed, .. } => {
            let bits = 8 * width as u32;
            Coding::Integer {
                width,
                bits,
                signed,
            }
            .number(bound)
                == Some(number)
        }
        Coding::BigEndian => column.leaf.physical.width() == Some(bound.len()),
        _ => true,
    };
    is_sound.then_some(number)
}
