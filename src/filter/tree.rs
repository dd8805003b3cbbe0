//! A filter: tests of columns, joined by AND, OR and NOT.
//!
//! A filter shares its operands, so joining two takes constant time. Nothing recurses through one.

use std::fmt;
use std::sync::Arc;

use super::literal::{Literal, Value};
use crate::error::{Error, Result};
use crate::memory::{Charge, headroom};

/// The most tests, literals and operators in a filter, and the most bytes in its names and literals.
/// An operand counts each time that it is used.
const MOST_PARTS: usize = 2_000_000;
const MOST_BYTES: usize = 256 << 20;

/// How a column is tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Op {
    /// Equal to the literal.
    Eq = 1,
    /// Not equal to it.
    Ne,
    /// Below it.
    Lt,
    /// Below it or equal.
    Le,
    /// Above it.
    Gt,
    /// Above it or equal.
    Ge,
    /// Equal to any of the literals, of which there may be none.
    In,
    /// Null. It takes no literal, and suits a struct, a list or a map too.
    IsNull,
    /// Starts with the literal's bytes.
    StartsWith,
}

impl Op {
    pub(crate) fn from_code(code: u32) -> Result<Self> {
        use Op::{Eq, Ge, Gt, In, IsNull, Le, Lt, Ne, StartsWith};
        let all = [Eq, Ne, Lt, Le, Gt, Ge, In, IsNull, StartsWith];
        let op = all.into_iter().find(|&op| op as u32 == code);
        op.ok_or_else(|| Error::invalid_argument(format_args!("{code} is not an operator")))
    }
}

/// A predicate that [`ParquetFile::select`](crate::ParquetFile::select) turns into a selection. It is
/// immutable, cloning is cheap, and threads may share it.
///
/// It follows SQL: a test of a null is unknown, and so is its negation. Making one fails with
/// [`LimitExceeded`](crate::ErrorKind::LimitExceeded) past 2,000,000 tests, literals and operators,
/// or 256 MiB of names and literals.
///
/// ```
/// use rowsift::{Filter, Literal, Op};
///
/// let is_cheap = Filter::test(&["price"], Op::Lt, &[Literal::Number { integer: 999, scale: 2 }])?;
/// let is_near = Filter::test(&["buyer", "city"], Op::In, &["Oslo".into(), "Bergen".into()])?;
/// let filter = is_cheap.and(&is_near.not()?)?;
/// # Ok::<(), rowsift::Error>(())
/// ```
#[derive(Clone)]
pub struct Filter(Arc<Node>);

struct Node {
    operator: Operator,
    operands: Vec<Filter>,
    parts: usize,
    bytes: usize,
    _charge: Charge,
}

pub(crate) enum Operator {
    Test(Test),
    Not,
    And,
    Or,
}

pub(crate) struct Test {
    pub(crate) path: Vec<String>,
    pub(crate) op: Op,
    pub(crate) literals: Vec<Value>,
}

impl Filter {
    /// A test of the column that these names lead to, through structs only.
    ///
    /// # Errors
    /// [`InvalidArgument`](crate::ErrorKind::InvalidArgument) for an empty path, or literals that do
    /// not suit `op`. Whether they suit the column is seen when a file is selected from.
    pub fn test(path: &[&str], op: Op, literals: &[Literal<'_>]) -> Result<Self> {
        if path.is_empty() {
            return Err(Error::invalid_argument("a column's path is empty"));
        }
        let parts = path.len().saturating_add(literals.len());
        let lens =
            (path.iter().map(|name| name.len())).chain(literals.iter().map(Literal::heap_bytes));
        let bytes = lens.take(MOST_PARTS).fold(0, usize::saturating_add);
        check_size(parts, bytes)?;
        let heap = bytes + parts * size_of::<Value>();
        headroom::check_if_large(2 * heap)?;
        let values = check_literals(op, literals)
            .and_then(|()| literals.iter().map(|literal| literal.to_value()).collect())
            .map_err(|error| error.within(format_args!("column `{}`", path.join("."))))?;
        let test = Test {
            path: path.iter().map(|&name| name.to_owned()).collect(),
            op,
            literals: values,
        };
        Ok(Self(Arc::new(Node {
            operator: Operator::Test(test),
            operands: Vec::new(),
            parts,
            bytes,
            _charge: Charge::new(size_of::<Node>() + heap),
        })))
    }

    /// True where both are. This one is tested first, and `other` only for the rows that it leaves.
    pub fn and(&self, other: &Self) -> Result<Self> {
        Self::join(Operator::And, vec![self.clone(), other.clone()])
    }

    /// True where either is. This one is tested first, and `other` only for the rows that it leaves.
    pub fn or(&self, other: &Self) -> Result<Self> {
        Self::join(Operator::Or, vec![self.clone(), other.clone()])
    }

    /// True where this is false, and unknown where it is unknown.
    pub fn not(&self) -> Result<Self> {
        Self::join(Operator::Not, vec![self.clone()])
    }

    /// Refuses this many literals before they are copied.
    pub(crate) fn check_parts(parts: usize) -> Result<()> {
        check_size(parts, 0)
    }

    pub(crate) fn operator(&self) -> &Operator {
        &self.0.operator
    }

    pub(crate) fn operands(&self) -> &[Self] {
        &self.0.operands
    }

    /// Its tests, literals and operators, and the bytes of its names and literals.
    pub(crate) fn size(&self) -> (usize, usize) {
        (self.0.parts, self.0.bytes)
    }

    fn join(operator: Operator, operands: Vec<Self>) -> Result<Self> {
        let parts = 1 + operands.iter().map(|it| it.0.parts).sum::<usize>();
        let bytes = operands.iter().map(|it| it.0.bytes).sum();
        check_size(parts, bytes)?;
        Ok(Self(Arc::new(Node {
            _charge: Charge::new(size_of::<Node>() + size_of_val(&operands[..])),
            operator,
            operands,
            parts,
            bytes,
        })))
    }
}

fn check_literals(op: Op, literals: &[Literal<'_>]) -> Result<()> {
    let wanted = match (op, literals) {
        (Op::In, _) | (Op::IsNull, []) | (Op::StartsWith, [Literal::Bytes(_)]) => return Ok(()),
        (Op::IsNull, _) => "no literal",
        (Op::StartsWith, _) => "one literal of bytes",
        (_, [_]) => return Ok(()),
        _ => "one literal",
    };
    Err(Error::invalid_argument(format_args!(
        "{op:?} takes {wanted}"
    )))
}

fn check_size(parts: usize, bytes: usize) -> Result<()> {
    let (size, what, most) = match () {
        () if parts > MOST_PARTS => (parts, "tests, literals and operators", MOST_PARTS),
        () if bytes > MOST_BYTES => (bytes, "bytes of names and literals", MOST_BYTES),
        () => return Ok(()),
    };
    Err(Error::limit_exceeded(format_args!(
        "a filter of {size} {what} is past the limit of {most}"
    )))
}

impl Drop for Node {
    fn drop(&mut self) {
        while let Some(operand) = self.operands.pop() {
            if let Some(mut node) = Arc::into_inner(operand.0) {
                self.operands.append(&mut node.operands);
            }
        }
    }
}

impl fmt::Debug for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Filter")
            .field("parts", &self.0.parts)
            .finish_non_exhaustive()
    }
}
