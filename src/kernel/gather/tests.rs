//! Every loop on every kernel, against the same work done on a `Vec<bool>`.

use rand::prelude::*;

use super::*;
use crate::kernel::level::for_each_kernel;

/// Runs `check` on masks of many lengths and densities that start anywhere in a word.
fn for_each_mask(mut check: impl FnMut(&mut StdRng, &[bool], BitSlice<'_>)) {
    for_each_kernel(|| {
        let rng = &mut StdRng::seed_from_u64(7);
        for len in [0, 1, 7, 63, 64, 65, 128, 200, 1777] {
            for density in [0.0, 0.002, 0.02, 0.3, 0.9, 0.995, 1.0] {
                let start = rng.random_range(0..130);
                let model = flags(rng, start + len + 9, density);
                let range = start..start + len;
                check(rng, &model[range.clone()], bits(&model).slice(range));
            }
        }
    });
}

fn flags(rng: &mut StdRng, len: usize, density: f64) -> Vec<bool> {
    (0..len).map(|_| rng.random_bool(density)).collect()
}

fn bits(flags: &[bool]) -> Bits {
    let word = |flags: &[bool]| {
        flags
            .iter()
            .rfold(0, |word, &flag| word << 1 | u64::from(flag))
    };
    Bits::from_words(flags.chunks(64).map(word).collect(), flags.len())
}

fn kept<T>(values: impl IntoIterator<Item = T>, mask: &[bool]) -> Vec<T> {
    let pairs = values.into_iter().zip(mask);
    pairs.filter(|pair| *pair.1).map(|pair| pair.0).collect()
}

fn random_bytes(rng: &mut StdRng, len: usize) -> Vec<u8> {
    (0..len).map(|_| rng.random()).collect()
}

/// Checks that `append` adds `expected` to bits that end anywhere in a word.
fn assert_appends(rng: &mut StdRng, expected: &[bool], append: impl FnOnce(&mut Bits)) {
    let len = rng.random_range(0..130);
    let before = flags(rng, len, 0.5);
    let mut out = bits(&before);
    append(&mut out);
    assert_eq!(out, bits(&[&before, expected].concat()));
}

#[test]
fn bits_are_counted_and_found() {
    for_each_mask(|_, model, mask| {
        let ones = kept(0.., model);
        assert_eq!(count(mask), ones.len());
        let after = |at| {
            ones.iter()
                .copied()
                .find(|&one| one >= at)
                .unwrap_or(model.len())
        };
        assert!((0..=model.len()).all(|at| mask.next_one(at) == after(at)));
        assert_eq!(mask.ones().collect::<Vec<_>>(), ones);
        let found: Vec<_> = (0..=ones.len()).map(|n| nth(mask, n)).collect();
        assert_eq!(found, [&ones[..], &[model.len()]].concat());
        let mut out = vec![0; model.len() + 64];
        let written = positions(mask, 5, &mut out);
        assert_eq!(out[..written], kept(5.., model));
    });
}

#[test]
fn masks_are_extracted_deposited_and_stretched() {
    for_each_mask(|rng, model, mask| {
        let source = flags(rng, model.len(), 0.6);
        let from = bits(&source);
        assert_appends(rng, model, |out| out.extend(mask));
        let extracted = kept(source.iter().copied(), model);
        assert_appends(rng, &extracted, |out| extract(from.all(), mask, out));
        let lead = flags(rng, 70, 0.5);
        let [left, right] = [&source[..], model].map(|all| bits(&[&lead, all, &lead].concat()));
        let [left, right] = [&left, &right].map(|all| all.slice(70..70 + model.len()));
        assert_appends(rng, &extracted, |out| extract(left, right, out));

        let (mut next, mut latest) = (source.iter(), false);
        let (mut deposited, mut stretched) = (Vec::new(), Vec::new());
        for &is_set in model {
            if is_set {
                latest = *next.next().unwrap();
            }
            deposited.push(is_set && latest);
            stretched.push(latest);
        }
        assert_appends(rng, &deposited, |out| deposit(from.all(), mask, out));
        assert_appends(rng, &stretched, |out| stretch(from.all(), mask, out));

        let before = |at: usize| source[..at].iter().filter(|&&flag| flag).count() as i32;
        let marks = kept(0.., model).into_iter().chain([model.len()]);
        let mut out = Vec::new();
        ranks(mask, from.all(), &mut out);
        assert_eq!(out, marks.map(before).collect::<Vec<_>>());
    });
}

#[test]
fn levels_become_masks() {
    for_each_mask(|rng, model, _| {
        let (levels, threshold) = (random_bytes(rng, model.len()), rng.random());
        let expected: Vec<_> = levels.iter().map(|&level| level > threshold).collect();
        assert_appends(rng, &expected, |out| above(&levels, threshold, out));
    });
}

#[test]
fn levels_of_every_width_are_unpacked() {
    for_each_mask(|rng, model, _| {
        for width in 1..=8 {
            let after = rng.random_range(0..70);
            let packed = random_bytes(rng, (model.len() * width).div_ceil(8) + after);
            let bit = |at: usize| packed[at / 8] >> (at % 8) & 1;
            let level = |at: usize| (0..width).map(|i| bit(at * width + i) << i).sum::<u8>();
            let mut out = vec![0; model.len() + 64];
            unpack_levels(&packed, width, model.len(), &mut out);
            let expected = Vec::from_iter((0..model.len()).map(level));
            assert_eq!(out[..model.len()], expected, "width {width}");
        }
    });
}

#[test]
fn indices_of_every_width_are_unpacked() {
    for_each_mask(|rng, model, mask| {
        for width in 1..=32usize {
            let first = rng.random_range(0..20);
            let packed = random_bytes(rng, ((first + model.len()) * width).div_ceil(8));
            let bit = |at: usize| u32::from(packed[at / 8] >> (at % 8) & 1);
            let index = |at: usize| (0..width).map(|i| bit(at * width + i) << i).sum::<u32>();
            let mut out = vec![0; model.len() + 64];
            let written = unpack(&packed, width, first, mask, &mut out);
            let all = (first..first + model.len()).map(index);
            assert_eq!(out[..written], kept(all, model), "width {width}");
        }
    });
}

#[test]
fn values_of_every_width_are_copied_and_spread() {
    for_each_mask(|rng, model, mask| {
        for width in [1, 2, 4, 7, 8, 12, 16, 33] {
            let values = random_bytes(rng, model.len() * width);
            let expected = kept(values.chunks(width), model).concat();
            let room = || MutableBuffer::new(expected.len() + SLACK);
            let (mut masked, mut indexed) = (room(), room());
            copy_masked(&values, width, mask, &mut masked);
            assert_eq!(masked[..], expected);
            assert!(copy_indexed(
                &values,
                width,
                &kept(0.., model),
                &mut indexed
            ));
            assert!(!copy_indexed(
                &values,
                width,
                &[model.len() as u32],
                &mut indexed
            ));
            assert_eq!(indexed[..], expected);

            masked.resize(values.len(), 0xee);
            spread(&mut masked, width, mask);
            let zeroed = |at: usize| if model[at / width] { values[at] } else { 0 };
            assert_eq!(
                masked[..],
                (0..values.len()).map(zeroed).collect::<Vec<_>>()
            );
        }
    });
}

#[test]
fn values_of_varying_length_are_copied_and_spread() {
    for_each_mask(|rng, model, mask| {
        for (longest, gap) in [(3, 4), (30, 0), (60, 4), (300, 4)] {
            let lens: Vec<u32> = model
                .iter()
                .map(|_| rng.random_range(0..=longest))
                .collect();
            let mut starts = vec![gap];
            lens.iter()
                .for_each(|len| starts.push(starts[starts.len() - 1] + len + gap));
            let data = random_bytes(rng, (starts[lens.len()] - gap) as usize);
            let value = |at: usize| &data[starts[at] as usize..][..lens[at] as usize];
            let expected = kept((0..lens.len()).map(value), model).concat();
            let spans = Spans {
                data: &data,
                starts: &starts,
                gap,
                longest: longest as usize,
            };
            let indices = kept(0.., model);
            assert_eq!(span_bytes(spans, &indices), expected.len());
            let most = lens.iter().max().map_or(0, |&len| len as usize);
            assert_eq!(longest_span(&starts, gap), most);

            let mut out = MutableBuffer::new(expected.len() + SLACK);
            let mut ends = Vec::with_capacity(lens.len() + 1);
            ends.push(0);
            copy_spans(spans, &indices, &mut ends, &mut out);
            assert_eq!(out[..], expected);
            ends.resize(lens.len() + 1, -1);
            spread_ends(&mut ends, mask);
            let end = |at: usize| kept(&lens[..at], model).into_iter().sum::<u32>() as i32;
            assert_eq!(ends, (0..=lens.len()).map(end).collect::<Vec<_>>());
        }
    });
}

#[test]
fn lengths_are_followed_whatever_the_values_look_like() {
    for_each_kernel(|| {
        let rng = &mut StdRng::seed_from_u64(11);
        // Zeros and small numbers in the values pass for lengths, and so make wrong guesses.
        for alphabet in [&b"abcdefgh"[..], &[0], &[0, 0, 0, 1, 4, 9]] {
            for longest in [0, 3, 20, 200, 9000] {
                let (mut bytes, mut model) = (Vec::new(), Vec::new());
                while bytes.len() < 90_000 {
                    let most = if rng.random_bool(0.99) {
                        longest.min(200)
                    } else {
                        longest
                    };
                    let len: u32 = rng.random_range(0..=most);
                    bytes.extend(len.to_le_bytes());
                    model.push(bytes.len() as u32);
                    bytes.extend((0..len).map(|_| alphabet.choose(rng).unwrap()));
                }
                model.push((bytes.len() + PREFIX) as u32);
                for count in [0, model.len() / 3, model.len() - 1, model.len() + 5] {
                    let (mut starts, found) = (Vec::new(), count.min(model.len() - 1));
                    let next = follow_lengths(&bytes, 0, 20, count, &mut starts);
                    assert_eq!(starts, model[..found]);
                    assert_eq!(next + PREFIX, model[found] as usize);
                }
            }
        }
    });
}
