//! Where a literal lies among a column's keys, by exact value.

use std::cmp::Ordering;

use arrow_buffer::i256;
use num_bigint::{BigInt, Sign};

use super::coding::{Coding, FloatBits};
use super::key_set::{Cut, Key};
use crate::filter::Value;

/// With a scale past this, a literal is above every value of any column, or nearer to 0 than all.
const FARTHEST_SCALE: i32 = 1000;

/// The places below and above the keys that equal a literal, or `None` if it is of the wrong kind. A
/// number of the column stands for itself divided by `10^scale`.
pub(super) fn around(literal: &Value, coding: Coding, scale: i32) -> Option<[Cut; 2]> {
    Some(match (coding, literal) {
        (Coding::Bytes, Value::Bytes(bytes)) => [
            below_bytes(bytes),
            Cut::Below([bytes, &[0][..]].concat().into()),
        ],
        (Coding::Boolean, &Value::Boolean(flag)) => {
            [0, 1].map(|step| coding.below(i256::from(i32::from(flag) + step)))
        }
        (Coding::Bytes | Coding::Boolean | Coding::Opaque, _)
        | (_, Value::Bytes(_) | Value::Boolean(_)) => {
            return None;
        }
        (Coding::Float(float), _) => among_floats(literal, float),
        _ => among_integers(literal, coding, scale),
    })
}

/// The places below and above the keys that start with `prefix`.
pub(super) fn around_prefix(prefix: &[u8]) -> [Cut; 2] {
    let above = prefix.iter().rposition(|&byte| byte < 0xff).map(|last| {
        let mut next = Key::from(&prefix[..=last]);
        next[last] += 1;
        next
    });
    [below_bytes(prefix), above.map_or(Cut::End, Cut::Below)]
}

fn below_bytes(bytes: &[u8]) -> Cut {
    match bytes {
        [] => Cut::Start,
        _ => Cut::Below(bytes.into()),
    }
}

fn among_integers(literal: &Value, coding: Coding, scale: i32) -> [Cut; 2] {
    if let &Value::Number(integer, own) = literal
        && let shift @ 0..=18 = scale.saturating_sub(own)
    {
        let number = i128::from(integer) * 10_i128.pow(shift as u32);
        return [number, number + 1].map(|number| coding.below(i256::from_i128(number)));
    }
    let Some((top, bottom)) = fraction(literal) else {
        let is_lowest = matches!(literal, Value::Float(f64::NEG_INFINITY));
        return [(); 2].map(|()| if is_lowest { Cut::Start } else { Cut::End });
    };
    let top = top * BigInt::from(10).pow(scale as u32);
    let (whole, rest) = (&top / &bottom, (top % bottom).sign());
    let ceiling = &whole + i32::from(rest == Sign::Plus);
    let above_floor = whole + i32::from(rest != Sign::Minus);
    [ceiling, above_floor].map(|number| {
        let (bytes, is_negative) = (number.to_signed_bytes_le(), number.sign() == Sign::Minus);
        let mut wide = [if is_negative { 0xff } else { 0 }; 32];
        match wide.get_mut(..bytes.len()) {
            Some(low) => low.copy_from_slice(&bytes),
            None if is_negative => return Cut::Start,
            None => return Cut::End,
        }
        coding.below(i256::from_le_bytes(wide))
    })
}

fn among_floats(literal: &Value, float: FloatBits) -> [Cut; 2] {
    let below = |ordinal: u64| Coding::Float(float).below(i256::from_i128(ordinal.into()));
    let (nearest, error) = nearest_float(literal);
    if nearest.is_nan() {
        return [below(float.first_nan()), Cut::End];
    }
    [Ordering::Equal, Ordering::Greater].map(|least| {
        let (mut low, mut high) = (0, float.first_nan());
        while low < high {
            let middle = low.midpoint(high);
            let order = float
                .value(middle)
                .partial_cmp(&nearest)
                .expect("neither is NaN");
            match order.then(error) >= least {
                true => high = middle,
                false => low = middle + 1,
            }
        }
        below(low)
    })
}

/// The float that is nearest to a number, and how it compares with that.
fn nearest_float(literal: &Value) -> (f64, Ordering) {
    let (digits, scale) = match literal {
        &Value::Float(float) => return (float, Ordering::Equal),
        _ => decimal(literal).expect("it is a number"),
    };
    let nearest: f64 = format!("{digits}e{}", -scale)
        .parse()
        .expect("that is a float's form");
    let error = match (fraction(&Value::Float(nearest)), fraction(literal)) {
        (Some((top, bottom)), Some((own_top, own_bottom))) => {
            (top * own_bottom).cmp(&(own_top * bottom))
        }
        _ => nearest.total_cmp(&0.0),
    };
    (nearest, error)
}

fn decimal(literal: &Value) -> Option<(BigInt, i32)> {
    let (digits, scale) = match literal {
        &Value::Number(integer, scale) => (integer.into(), scale),
        Value::WideNumber(bytes, scale) => (BigInt::from_signed_bytes_le(bytes), *scale),
        _ => return None,
    };
    Some((digits, scale.clamp(-FARTHEST_SCALE, FARTHEST_SCALE)))
}

/// A finite number as a fraction whose bottom is positive.
fn fraction(literal: &Value) -> Option<(BigInt, BigInt)> {
    let (digits, base, exponent) = match literal {
        Value::Float(float) if float.is_finite() => {
            let (biased, low) = (
                (float.to_bits() >> 52 & 0x7ff) as i32,
                float.to_bits() & ((1 << 52) - 1),
            );
            let digits = BigInt::from(low | u64::from(biased > 0) << 52);
            (
                if *float < 0.0 { -digits } else { digits },
                2,
                biased.max(1) - 1075,
            )
        }
        _ => decimal(literal).map(|(digits, scale)| (digits, 10, -scale))?,
    };
    let power = BigInt::from(base).pow(exponent.unsigned_abs());
    Some(match exponent {
        0.. => (digits * power, 1.into()),
        _ => (digits, power),
    })
}
