//! And, or and and-not: the walk over two selections' keys.
//!
//! A container that has no partner is copied or dropped. [`Pairs`] combines the rest.

use super::builder::BITSET_BYTES;
use super::pair::Pairs;
use super::set::Selection;
use super::store::Store;
use crate::bitmap::Keyed;
use crate::error::Result;

impl Selection {
    /// The positions that are in both selections.
    ///
    /// # Errors
    /// [`LimitExceeded`](crate::ErrorKind::LimitExceeded) if memory runs out.
    pub fn and(&self, other: &Self) -> Result<Self> {
        combine(self, other, (false, false), Pairs::and)
    }

    /// The positions that are in either selection.
    ///
    /// # Errors
    /// [`LimitExceeded`](crate::ErrorKind::LimitExceeded) if memory runs out.
    pub fn or(&self, other: &Self) -> Result<Self> {
        combine(self, other, (true, true), Pairs::or)
    }

    /// The positions that are in this selection and not in `other`.
    ///
    /// # Errors
    /// [`LimitExceeded`](crate::ErrorKind::LimitExceeded) if memory runs out.
    pub fn and_not(&self, other: &Self) -> Result<Self> {
        combine(self, other, (true, false), Pairs::and_not)
    }
}

/// `keeps_left` and `keeps_right` say whether a position that only that side has is in the result.
fn combine(
    left: &Selection,
    right: &Selection,
    (keeps_left, keeps_right): (bool, bool),
    operation: impl Fn(&mut Pairs, Keyed<'_>, Keyed<'_>) -> Result<()>,
) -> Result<Selection> {
    if keeps_left && right.cardinality() == 0 {
        return Ok(left.clone());
    }
    let mut pairs = Pairs::default();
    let (left, right) = (&*left.0, &*right.0);
    // Nearly always room enough. Growing to it would copy the result several times.
    let as_bitsets = |side: &Store| side.entries.len() as u64 * BITSET_BYTES as u64;
    let limit = |side: &Store| as_bitsets(side).min(side.cardinality().saturating_mul(2));
    let most = match (keeps_left, keeps_right) {
        (true, true) => as_bitsets(left).max(as_bitsets(right)),
        (true, false) => limit(left),
        _ => limit(left).min(limit(right)),
    };
    let both = left.data.len() + right.data.len();
    pairs.builder.reserve(0, most.min(both as u64) as usize)?;
    let (mut at_left, mut at_right) = (0, 0);
    loop {
        match (left.get(at_left), right.get(at_right)) {
            (Some(one), Some(other)) if one.key == other.key => {
                operation(&mut pairs, one, other)?;
                at_left += 1;
                at_right += 1;
            }
            (Some(one), other) if other.is_none_or(|other| one.key < other.key) => match other {
                _ if keeps_left => {
                    pairs.builder.push(one)?;
                    at_left += 1;
                }
                Some(other) => at_left = left.find_position(at_left, other.key << 16),
                None => break,
            },
            (_, Some(other)) if keeps_right => {
                pairs.builder.push(other)?;
                at_right += 1;
            }
            (Some(one), Some(_)) => at_right = right.find_position(at_right, one.key << 16),
            _ => break,
        }
    }
    Ok(pairs.builder.finish())
}
