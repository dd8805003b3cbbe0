//! Every kernel against the `snap` crate, on its streams, on made-up ones and on damaged ones.

use rand::prelude::*;

use super::decompress;
use super::progress::{CUT_SHORT, OUTSIDE, Progress, TOO_LONG};
use crate::kernel::level::for_each_kernel;

/// A leading length of three bytes, and then `elements`.
fn stream(elements: &[u8], len: usize) -> Vec<u8> {
    let header = [len as u8 | 0x80, (len >> 7) as u8 | 0x80, (len >> 14) as u8];
    [&header, elements].concat()
}

const START: Progress = Progress {
    read: 3,
    written: 0,
};

/// The elements of a stream, decompressed in steps of random length.
fn ours(rng: &mut StdRng, elements: &[u8], len: usize) -> Option<Vec<u8>> {
    let input = stream(elements, len);
    let (mut out, mut at, mut kept) = (vec![0xee; len], START, Vec::new());
    while at.read < input.len() {
        let wanted = at.written + (1 << rng.random_range(0..15));
        at = decompress(&input, &mut out, at, wanted).ok()?;
        assert!(at.written >= wanted || at.read == input.len());
        kept.extend(&out[kept.len()..at.written]);
    }
    (kept.len() == len).then_some(kept)
}

fn theirs(elements: &[u8], len: usize) -> Option<Vec<u8>> {
    let input = stream(elements, len);
    snap::raw::Decoder::new().decompress_vec(&input).ok()
}

/// Elements of every kind, length and distance, which no one compressor writes.
fn made_up(rng: &mut StdRng, count: usize) -> (Vec<u8>, usize) {
    let (mut elements, mut written) = (Vec::new(), 0usize);
    for _ in 0..count {
        let farthest = *[8, 40, 2047, 65535].choose(rng).unwrap();
        let distance = rng.random_range(1..=farthest.min(written.max(1)));
        let [low, high, ..] = distance.to_le_bytes();
        let longest = *[16, 16, 64].choose(rng).unwrap();
        let mut len: usize = rng.random_range(1..=longest);
        match rng.random_range(0..4).min(written * 4) {
            0 => {
                match rng.random_range(0..5).max(usize::from(len > 60)) {
                    0 => elements.push((len as u8 - 1) << 2),
                    bytes => {
                        elements.push((59 + bytes as u8) << 2);
                        elements.extend(&(len - 1).to_le_bytes()[..bytes]);
                    }
                }
                elements.extend((0..len).map(|_| rng.random::<u8>()));
            }
            1 if distance < 2048 => {
                len = 4 + len % 8;
                elements.extend([high << 5 | (len as u8 - 4) << 2 | 1, low]);
            }
            3 => elements.extend([(len as u8 - 1) << 2 | 3, low, high, 0, 0]),
            _ => elements.extend([(len as u8 - 1) << 2 | 2, low, high]),
        }
        written += len;
    }
    (elements, written)
}

#[test]
fn compressed_bytes_come_back() {
    for_each_kernel(|| {
        let rng = &mut StdRng::seed_from_u64(1);
        for (count, bits) in [(0, 1), (3, 8), (40, 3), (9000, 1), (9000, 20), (9000, 64)] {
            let number = |_| (rng.random::<u64>() >> (64 - bits)).to_le_bytes();
            let bytes: Vec<u8> = (0..count).flat_map(number).collect();
            let stream = snap::raw::Encoder::new().compress_vec(&bytes).unwrap();
            let header = stream.iter().position(|byte| byte & 0x80 == 0).unwrap() + 1;
            assert_eq!(ours(rng, &stream[header..], bytes.len()), Some(bytes));
        }
    });
}

#[test]
fn any_stream_gives_what_snap_gives_or_fails_as_it_does() {
    for_each_kernel(|| {
        let rng = &mut StdRng::seed_from_u64(2);
        for count in (0..600).map(|round| round % 300) {
            let (mut elements, len) = made_up(rng, count);
            assert_eq!(
                ours(rng, &elements, len),
                Some(theirs(&elements, len).unwrap())
            );
            if let Some(byte) = elements.choose_mut(rng) {
                *byte = rng.random();
                let cut = elements.len() - rng.random_range(0..2);
                assert_eq!(
                    ours(rng, &elements[..cut], len),
                    theirs(&elements[..cut], len)
                );
            }
        }
    });
}

#[test]
fn every_kernel_names_the_same_damage() {
    for_each_kernel(|| {
        // A tag of 4 is a literal of two bytes, and one of 1 a copy of four.
        for (elements, len, expected) in [
            (&[4, 7, 7, 1, 2][..], 6, Ok(6)),
            (&[4, 7, 7], 6, Ok(2)),
            (&[], 6, Ok(0)),
            (&[4, 7], 6, Err(CUT_SHORT)),
            (&[4, 7, 7, 1], 6, Err(CUT_SHORT)),
            (&[4, 7, 7], 1, Err(TOO_LONG)),
            (&[4, 7, 7, 1, 2], 5, Err(TOO_LONG)),
            (&[4, 7, 7, 1, 3], 6, Err(OUTSIDE)),
            (&[4, 7, 7, 1, 0], 6, Err(OUTSIDE)),
        ] {
            let done = decompress(&stream(elements, len), &mut vec![0; len], START, usize::MAX);
            assert_eq!(done.map(|at| at.written), expected, "{elements:?}");
        }
    });
}
