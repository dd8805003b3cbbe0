//! Z85: five characters for each four bytes.
//!
//! Delta pads its bytes to a multiple of four. The `z85` crate, which Delta's Rust kernel reads with,
//! shortens the last group instead: each leading `#` stands for a byte fewer. No whole group starts so.

use crate::error::{Error, Result};

const ALPHABET: &[u8; 85] =
    b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#";

const DIGITS: [Option<u8>; 256] = {
    let (mut digits, mut digit) = ([None; 256], 0);
    while digit < ALPHABET.len() {
        digits[ALPHABET[digit] as usize] = Some(digit as u8);
        digit += 1;
    }
    digits
};

pub(super) fn decode(text: &[u8]) -> Result<Vec<u8>> {
    let (groups, []) = text.as_chunks::<5>() else {
        return Err(Error::corrupt(format_args!(
            "Z85 text comes in fives, and this has {} characters",
            text.len()
        )));
    };
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(groups.len() * 4).map_err(|error| {
        Error::limit_exceeded(format_args!(
            "the decoded text does not fit in memory: {error}"
        ))
    })?;
    for (index, group) in groups.iter().enumerate() {
        let missing = match group {
            _ if index + 1 < groups.len() => 0,
            [b'#', b'#', b'#', ..] => 3,
            [b'#', b'#', ..] => 2,
            [b'#', ..] => 1,
            _ => 0,
        };
        let value = group[missing..].iter().try_fold(0u32, |value, &character| {
            let digit = DIGITS[usize::from(character)]?;
            value.checked_mul(85)?.checked_add(digit.into())
        });
        let value = value.filter(|&value| value <= u32::MAX >> (8 * missing));
        let value = value.ok_or_else(|| {
            Error::corrupt(format_args!(
                "\"{}\" at character {} is not Z85",
                group.escape_ascii(),
                index * 5
            ))
        })?;
        bytes.extend((value << (8 * missing)).to_be_bytes());
        bytes.truncate(bytes.len() - missing);
    }
    Ok(bytes)
}
