//! Reads a filter as Java's `Filter` encodes it: each operator after its operands.

use super::encoded::{Encoded, garbled};
use crate::error::Result;
use crate::memory::headroom;
use crate::{Filter, Literal, Op};

/// The constants of Java's `Filter`. Any other code is an [`Op`]'s.
const NOT: u8 = 100;
const AND: u8 = 101;
const OR: u8 = 102;

pub(super) fn decode(bytes: &[u8]) -> Result<Filter> {
    // An operator of one byte becomes a node.
    headroom::check_if_large(bytes.len().saturating_mul(32))?;
    let (mut encoded, mut operands) = (Encoded(bytes), Vec::<Filter>::new());
    while let Some(code) = encoded.code() {
        let mut operand = || operands.pop().ok_or_else(garbled);
        let filter = match code {
            NOT => operand()?.not(),
            AND => operand().and_then(|right| operand()?.and(&right)),
            OR => operand().and_then(|right| operand()?.or(&right)),
            _ => {
                let path: Result<Vec<_>> = (0..encoded.number()?).map(|_| encoded.name()).collect();
                let literals: Result<Vec<_>> = (0..encoded.number()?)
                    .map(|_| literal(&mut encoded))
                    .collect();
                Filter::test(&path?, Op::from_code(code.into())?, &literals?)
            }
        };
        operands.push(filter?);
    }
    operands.pop().ok_or_else(garbled)
}

/// The codes are the constants of Java's `Literal`.
fn literal<'a>(encoded: &mut Encoded<'a>) -> Result<Literal<'a>> {
    Ok(match encoded.code() {
        Some(1) => Literal::Boolean(encoded.number()? != 0),
        Some(2) => Literal::Number {
            scale: encoded.number()? as i32,
            integer: encoded.number()?.cast_signed(),
        },
        Some(3) => Literal::WideNumber {
            scale: encoded.number()? as i32,
            bytes: encoded.bytes()?,
        },
        Some(4) => Literal::Float(f64::from_bits(encoded.number()?)),
        Some(5) => Literal::Bytes(encoded.bytes()?),
        _ => return Err(garbled()),
    })
}
