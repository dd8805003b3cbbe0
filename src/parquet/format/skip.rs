//! Passing over Thrift values, which is most of the work of opening a file with many columns.
//!
//! Each function takes where a value starts and returns where it ends, as one number that stays in
//! a register. A failure is a number past the end of the bytes, which every function passes on.

use super::wire::{
    BINARY, DOUBLE, FALSE, I8, I16, I32, I64, LIST, MAP, SET, STRUCT, TRUE, UUID, read_varint,
};

pub(super) const TOO_DEEP: usize = usize::MAX;
pub(super) const UNKNOWN_TYPE: usize = usize::MAX - 1;
const TRUNCATED: usize = usize::MAX - 2;

// What a field's first byte announces. Testing flags, most common first, compiles to branches that
// predict well, where matching on the type compiles to an indirect jump that is twice as slow.
const IS_NUMBER: u8 = 1;
const IS_BINARY: u8 = 1 << 1;
const IS_END: u8 = 1 << 2;
const IS_LIST: u8 = 1 << 3;
const IS_STRUCT: u8 = 1 << 4;
const IS_FLAG: u8 = 1 << 5;

/// No flag is set for a rare type, or if the field's id follows.
static HEADS: [u8; 256] = {
    let mut heads = [0; 256];
    let mut head = 0;
    while head < 256 {
        heads[head] = match head as u8 & 0xf {
            0 => IS_END,
            _ if head >> 4 == 0 => 0,
            I16 | I32 | I64 => IS_NUMBER,
            BINARY => IS_BINARY,
            LIST => IS_LIST,
            STRUCT => IS_STRUCT,
            TRUE | FALSE => IS_FLAG,
            _ => 0,
        };
        head += 1;
    }
    heads
};

#[inline(never)]
pub(super) fn field(bytes: &[u8], mut at: usize, kind: u8, depth: u32) -> usize {
    match kind {
        TRUE | FALSE => at,
        I8 => at + 1,
        I16 | I32 | I64 => varint(bytes, at),
        DOUBLE => at + 8,
        UUID => at + 16,
        BINARY => binary(bytes, at),
        STRUCT => fields(bytes, at, depth),
        LIST | SET => list(bytes, at, depth),
        MAP => match (read_varint(bytes, &mut at), bytes.get(at)) {
            (Some(0), _) => at,
            (Some(count), Some(kinds)) => repeated(bytes, at + 1, count, depth, |at, depth| {
                let value = element(bytes, at, kinds >> 4, depth);
                if value < bytes.len() {
                    element(bytes, value, kinds & 0xf, depth)
                } else {
                    value.max(TRUNCATED)
                }
            }),
            _ => TRUNCATED,
        },
        _ => UNKNOWN_TYPE,
    }
}

#[inline(always)]
fn varint(bytes: &[u8], mut at: usize) -> usize {
    // Unrolled, each length has a branch of its own to be predicted by.
    if let Some(&[first, second, third]) = bytes.get(at..at + 3) {
        match (first < 0x80, second < 0x80, third < 0x80) {
            (true, ..) => return at + 1,
            (_, true, _) => return at + 2,
            (.., true) => return at + 3,
            _ => at += 3,
        }
    }
    while bytes.get(at).is_some_and(|&byte| byte >= 0x80) {
        at += 1;
    }
    at + 1
}

#[inline(always)]
fn binary(bytes: &[u8], mut at: usize) -> usize {
    read_varint(bytes, &mut at).map_or(TRUNCATED, |len| at + len.min(u32::MAX.into()) as usize)
}

/// A struct directly inside another takes no call.
fn fields(bytes: &[u8], mut at: usize, outer_depth: u32) -> usize {
    let Some(mut depth) = outer_depth.checked_sub(1) else {
        return TOO_DEEP;
    };
    while let Some(&head) = bytes.get(at) {
        let flags = HEADS[usize::from(head)];
        at += 1;
        if flags & IS_NUMBER != 0 {
            at = varint(bytes, at);
        } else if flags & IS_BINARY != 0 {
            at = binary(bytes, at);
        } else if flags & IS_END != 0 {
            depth += 1;
            if depth == outer_depth {
                return at;
            }
        } else if flags & IS_LIST != 0 {
            at = list(bytes, at, depth);
        } else if flags & IS_STRUCT != 0 && depth > 0 {
            depth -= 1;
        } else if flags & IS_FLAG == 0 {
            let value = if head >> 4 == 0 {
                varint(bytes, at)
            } else {
                at
            };
            at = field(bytes, value, head & 0xf, depth);
        }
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
        15 => read_varint(bytes, &mut at).unwrap_or(u64::MAX),
        short => short.into(),
    };
    let flags = HEADS[usize::from(head | 0xf0)];
    if flags & IS_NUMBER != 0 {
        repeated(bytes, at, count, depth, |at, _| varint(bytes, at))
    } else if flags & IS_BINARY != 0 {
        repeated(bytes, at, count, depth, |at, _| binary(bytes, at))
    } else if flags & IS_STRUCT != 0 {
        repeated(bytes, at, count, depth, |at, depth| {
            fields(bytes, at, depth)
        })
    } else {
        repeated(bytes, at, count, depth, |at, depth| {
            element(bytes, at, head & 0xf, depth)
        })
    }
}

/// Unlike a field, an element always takes a byte, so no count can make a loop idle.
fn element(bytes: &[u8], at: usize, kind: u8, depth: u32) -> usize {
    field(bytes, at, kind.max(I8), depth)
}

#[inline(always)]
fn repeated(
    bytes: &[u8],
    mut at: usize,
    count: u64,
    depth: u32,
    one: impl Fn(usize, u32) -> usize,
) -> usize {
    if depth == 0 {
        return TOO_DEEP;
    }
    for _ in 0..count {
        if at >= bytes.len() {
            return at.max(TRUNCATED);
        }
        at = one(at, depth - 1);
    }
    at
}
