//! Filters, and the selection of the rows that pass one.

use std::mem::MaybeUninit;

use libc::c_char;

use super::file::rowsift_parquet_file;
use super::options::{given_or_default, rowsift_parquet_options};
use crate::c::arguments::{names, release, shared, slice};
use crate::c::bitmaps::rowsift_selection;
use crate::c::status::{make, rowsift_error, rowsift_status};
use crate::error::{Error, Result};
use crate::filter::{Filter, Literal, Op};
use crate::memory::try_reserve;
use crate::parquet::Precision;

/// An immutable predicate, which any number of threads may use at once. It keeps its operands alive.
///
/// It follows SQL: a test of a null is unknown, and so is its negation. One of over 2,000,000 tests,
/// literals and operators, or 256 MiB of names and literals, is LIMIT_EXCEEDED.
pub struct rowsift_filter(Filter);

/// A value that a column is compared with. Only the members that its kind names are read.
///
/// Any of the three kinds of number suits any column of numbers, dates, times or timestamps, and
/// compares by exact value. A date is a number of days; a time or a timestamp is a number of seconds.
#[repr(C)]
pub struct rowsift_literal {
    /// A ROWSIFT_LITERAL_ value.
    pub kind: u32,
    /// How many digits follow the point. It may be negative.
    pub scale: i32,
    /// A boolean, or a number's digits.
    pub integer: i64,
    /// A float.
    pub real: f64,
    /// A string, a binary, or a wide number's digits.
    pub bytes: *const u8,
    /// The length of `bytes`.
    pub len: usize,
}

/// `integer`, which is true unless it is 0.
pub const ROWSIFT_LITERAL_BOOLEAN: u32 = 1;
/// `integer` / 10^`scale`.
pub const ROWSIFT_LITERAL_NUMBER: u32 = 2;
/// Up to 256 `bytes` of little-endian two's complement / 10^`scale`.
pub const ROWSIFT_LITERAL_WIDE_NUMBER: u32 = 3;
/// `real`. NaN equals NaN and is above every number, and -0.0 equals 0.0.
pub const ROWSIFT_LITERAL_FLOAT: u32 = 4;
/// `bytes`, for strings and binaries, which compare unsigned.
pub const ROWSIFT_LITERAL_BYTES: u32 = 5;

/// Equal to the one literal.
pub const ROWSIFT_OP_EQ: u32 = 1;
/// Not equal to it.
pub const ROWSIFT_OP_NE: u32 = 2;
/// Below it.
pub const ROWSIFT_OP_LT: u32 = 3;
/// Below it or equal.
pub const ROWSIFT_OP_LE: u32 = 4;
/// Above it.
pub const ROWSIFT_OP_GT: u32 = 5;
/// Above it or equal.
pub const ROWSIFT_OP_GE: u32 = 6;
/// Equal to any of the literals, of which there may be none.
pub const ROWSIFT_OP_IN: u32 = 7;
/// Null. It takes no literal, and suits a struct, a list or a map too.
pub const ROWSIFT_OP_IS_NULL: u32 = 8;
/// Starts with the one literal's bytes.
pub const ROWSIFT_OP_STARTS_WITH: u32 = 9;

/// Exactly the rows that pass.
pub const ROWSIFT_SELECT_EXACT: u32 = 0;
/// Those, and all others that the file's metadata cannot rule out. No data page is read.
pub const ROWSIFT_SELECT_PAGES: u32 = 1;

// The header needs the numbers spelled out.
const _: () = {
    assert!(ROWSIFT_OP_EQ == Op::Eq as u32 && ROWSIFT_OP_NE == Op::Ne as u32);
    assert!(ROWSIFT_OP_LT == Op::Lt as u32 && ROWSIFT_OP_LE == Op::Le as u32);
    assert!(ROWSIFT_OP_GT == Op::Gt as u32 && ROWSIFT_OP_GE == Op::Ge as u32);
    assert!(ROWSIFT_OP_IN == Op::In as u32 && ROWSIFT_OP_IS_NULL == Op::IsNull as u32);
    assert!(ROWSIFT_OP_STARTS_WITH == Op::StartsWith as u32);
    assert!(ROWSIFT_SELECT_EXACT == Precision::Exact as u32);
    assert!(ROWSIFT_SELECT_PAGES == Precision::Pages as u32);
};

/// # Safety
/// The members that its kind names are set, and its bytes live for `'a`. The others need not be set,
/// so no reference is made to the whole.
unsafe fn literal<'a>(raw: *const rowsift_literal) -> Result<Literal<'a>> {
    // SAFETY: the caller's promise.
    unsafe {
        let bytes = || slice((*raw).bytes, (*raw).len, "literals[i].bytes");
        Ok(match (*raw).kind {
            ROWSIFT_LITERAL_BOOLEAN => Literal::Boolean((*raw).integer != 0),
            ROWSIFT_LITERAL_NUMBER => Literal::Number {
                integer: (*raw).integer,
                scale: (*raw).scale,
            },
            ROWSIFT_LITERAL_WIDE_NUMBER => Literal::WideNumber {
                bytes: bytes()?,
                scale: (*raw).scale,
            },
            ROWSIFT_LITERAL_FLOAT => Literal::Float((*raw).real),
            ROWSIFT_LITERAL_BYTES => Literal::Bytes(bytes()?),
            kind => {
                return Err(Error::invalid_argument(format_args!(
                    "{kind} is not a kind of literal"
                )));
            }
        })
    }
}

/// Makes a test of the column that the `depth` UTF-8 names lead to, through structs only. `op` is a
/// ROWSIFT_OP_ value, and the `count` literals are copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_filter_test(
    path: *const *const c_char,
    depth: usize,
    op: u32,
    literals: *const rowsift_literal,
    count: usize,
    out: *mut *mut rowsift_filter,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        make(out, error, || {
            let (path, op) = (names(path, depth)?, Op::from_code(op)?);
            let given = slice(
                literals.cast::<MaybeUninit<rowsift_literal>>(),
                count,
                "literals",
            )?;
            Filter::check_parts(count)?;
            let mut all = Vec::new();
            try_reserve(&mut all, count)?;
            for raw in given {
                let in_column =
                    |error: Error| error.within(format_args!("column `{}`", path.join(".")));
                all.push(literal(raw.as_ptr()).map_err(in_column)?);
            }
            Filter::test(&path, op, &all).map(rowsift_filter)
        })
    }
}

/// Makes a filter that is true where both are. `right` is tested only for the rows that `left` leaves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_filter_and(
    left: *const rowsift_filter,
    right: *const rowsift_filter,
    out: *mut *mut rowsift_filter,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        make(out, error, || {
            let (left, right) = (shared(left, "left")?, shared(right, "right")?);
            left.0.and(&right.0).map(rowsift_filter)
        })
    }
}

/// Makes a filter that is true where either is. `right` is tested only for the rows that `left` leaves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_filter_or(
    left: *const rowsift_filter,
    right: *const rowsift_filter,
    out: *mut *mut rowsift_filter,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        make(out, error, || {
            let (left, right) = (shared(left, "left")?, shared(right, "right")?);
            left.0.or(&right.0).map(rowsift_filter)
        })
    }
}

/// Makes a filter that is true where `filter` is false, and unknown where that is unknown.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_filter_not(
    filter: *const rowsift_filter,
    out: *mut *mut rowsift_filter,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        make(out, error, || {
            shared(filter, "filter")?.0.not().map(rowsift_filter)
        })
    }
}

/// Releases a filter. Those that were made from it do not need it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_filter_release(filter: *mut rowsift_filter) {
    // SAFETY: the header's rules.
    unsafe { release(filter) }
}

/// Selects the rows of `include` less `exclude` for which the filter is true. NULLs mean what they
/// mean to a reader, and `precision` is a ROWSIFT_SELECT_ value.
///
/// It works on the caller's thread, under the options that say how a file is read: the split, the
/// cache, memory, fetching, checksums and the offset index. An unknown column, one under a list or a
/// map, or a literal of the wrong kind for its column is INVALID_ARGUMENT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_file_select(
    file: *const rowsift_parquet_file,
    filter: *const rowsift_filter,
    include: *const rowsift_selection,
    exclude: *const rowsift_selection,
    options: *const rowsift_parquet_options,
    precision: u32,
    out: *mut *mut rowsift_selection,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        make(out, error, || {
            let (file, filter) = (&shared(file, "file")?.0, &shared(filter, "filter")?.0);
            let [include, exclude] = [include, exclude].map(|given| Some(&given.as_ref()?.0));
            let (options, precision) =
                (given_or_default(options), Precision::from_code(precision)?);
            file.select(filter, include, exclude, &options, precision)
                .map(rowsift_selection)
        })
    }
}
