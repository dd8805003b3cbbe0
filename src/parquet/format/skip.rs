//! Passing over Thrift values, which is most of the work of opening a file with many columns.
//!
//! Each function takes where a value starts and returns where it ends, as one number that stays in
//! a register. A failure is a number past the end of the bytes, which every function passes on.

use super::thrift::{
    BINARY, DOUBLE, FALSE, I8, I16, I32, I64, LIST, MAP, SET, STRUCT, TRUE, UUID, read_varint,
};

pub(super) const TOO_DEEP: usize = usize::MAX;
pub(super) const UNKNOWN_TYPE: usize = usize::MAX - 1;
const TRUNCATED: usize = usize::MAX - 2;

#[inline(always)]
pub(super) fn field(bytes: &[u8], mut at: usize, kind: u8, depth: u32) -> usize {
    if matches!(kind, I16 | I32 | I64) {
        varint(bytes, at)
    } else if kind == BINARY {
        read_varint(bytes, &mut at).map_or(TRUNCATED, |len| at + len.min(u32::MAX.into()) as usize)
    } else if kind == STRUCT {
        fields(bytes, at, depth)
    } else if kind == LIST {
        list(bytes, at, depth)
    } else if matches!(kind, TRUE | FALSE) {
        at
    } else {
        rare(bytes, at, kind, depth)
    }
}

#[inline(always)]
fn varint(bytes: &[u8], mut at: usize) -> usize {
    while bytes.get(at).is_some_and(|&byte| byte >= 0x80) {
        at += 1;
    }
    at + 1
}

fn fields(bytes: &[u8], mut at: usize, depth: u32) -> usize {
    if depth == 0 {
        return TOO_DEEP;
    }
    while let Some(&head) = bytes.get(at) {
        at += 1;
        if head < 0x10 || head & 0xf == 0 {
            if head & 0xf == 0 {
                return at;
            }
            at = varint(bytes, at);
        }
        at = field(bytes, at, head & 0xf, depth - 1);
    }
    at.max(TRUNCATED)
}

#[inline(always)]
fn list(bytes: &[u8], mut at: usize, depth: u32) -> usize {
    let Some(&head) = bytes.get(at) else {
        return TRUNCATED;
    };
    at += 1;
    let count = match head >> 4 {
        15 => read_varint(bytes, &mut at),
        short => Some(short.into()),
    };
    count.map_or(TRUNCATED, |count| {
        elements(bytes, at, count, [head & 0xf; 2], depth)
    })
}

/// Their two `kinds` take turns. Unlike a field, an element always takes a byte, so no count can
/// make the loop idle.
#[inline(never)]
fn elements(bytes: &[u8], mut at: usize, count: u64, kinds: [u8; 2], depth: u32) -> usize {
    if depth == 0 {
        return TOO_DEEP;
    }
    for index in 0..count {
        if at >= bytes.len() {
            return at.max(TRUNCATED);
        }
        at = field(bytes, at, kinds[index as usize % 2].max(I8), depth - 1);
    }
    at
}

#[cold]
fn rare(bytes: &[u8], mut at: usize, kind: u8, depth: u32) -> usize {
    match kind {
        I8 => at + 1,
        DOUBLE => at + 8,
        UUID => at + 16,
        SET => list(bytes, at, depth),
        MAP => match (read_varint(bytes, &mut at), bytes.get(at)) {
            (Some(0), _) => at,
            (Some(count), Some(kinds)) => elements(
                bytes,
                at + 1,
                count.saturating_mul(2),
                [kinds >> 4, kinds & 0xf],
                depth,
            ),
            _ => TRUNCATED,
        },
        _ => UNKNOWN_TYPE,
    }
}
