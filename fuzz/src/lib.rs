//! What the five targets for stored bitmaps share.
//!
//! rowsift must accept exactly the bytes that the tests' model accepts, and then give the model's
//! answer to every call, on every kernel.

#[path = "../../tests/bitmaps/model/mod.rs"]
pub mod model;

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use rowsift::{Format, Selection};

use self::model::encode::{Encoder, Runs, wrap};
use self::model::{Set, Stretch, check, decode::decode};

/// Defines the target for a [`Format`].
#[macro_export]
macro_rules! format_target {
    ($format:ident) => {
        libfuzzer_sys::fuzz_target!(|input: &[u8]| {
            $crate::parse_then_use(input, rowsift::Format::$format);
        });
        libfuzzer_sys::fuzz_mutator!(|room: &mut [u8], len: usize, most: usize, seed: u32| {
            $crate::generate(&mut room[..most], rowsift::Format::$format, seed)
                .unwrap_or_else(|| libfuzzer_sys::fuzzer_mutate(room, len, most))
        });
    };
}

/// `input` is a seed for the calls that are made, and then a bitmap. After an even seed, the bitmap
/// is still to be given its CRC or its Z85, which mutation would seldom get past.
pub fn parse_then_use(input: &[u8], format: Format) {
    let [seed, rest @ ..] = input else {
        return;
    };
    let random = &mut SmallRng::seed_from_u64((*seed).into());
    let bytes = if seed % 2 == 0 {
        wrap(rest, format)
    } else {
        rest.to_vec()
    };
    let expected = decode(&bytes, format);
    rowsift::for_each_kernel(|| {
        check::bitmap(&bytes, format, expected.as_ref(), random);
        if let (Some(set), 0..64) = (&expected, seed) {
            let selection = Selection::from_bitmap(&bytes, format).unwrap();
            let moved = set.slice((*seed).into(), u64::MAX);
            let other = Selection::from_ranges(moved.ranges()).unwrap();
            check::algebra((&selection, set), (&other, &moved));
            let unlike = Set::from_recipe(&recipe(random)[..1], u32::MAX.into());
            let other = Selection::from_ranges(unlike.ranges()).unwrap();
            check::algebra((&other, &unlike), (&selection, set));
        }
    });
}

fn recipe(random: &mut SmallRng) -> [Stretch; 3] {
    let mut recipe: [Stretch; 3] = random.random();
    let smaller = random.random_range(0..8);
    recipe
        .iter_mut()
        .for_each(|[.., count, _]| *count >>= smaller);
    recipe
}

/// Now and then writes a new, valid input for mutation to start from, and returns its length.
pub fn generate(room: &mut [u8], format: Format, seed: u32) -> Option<usize> {
    let random = &mut SmallRng::seed_from_u64(seed.into());
    if !random.random_ratio(1, 100) {
        return None;
    }
    let recipe = recipe(random);
    let narrow = format == Format::Roaring32 || random.random();
    let most = if narrow { u32::MAX.into() } else { u64::MAX };
    let set = Set::from_recipe(&recipe[..random.random_range(1..=3)], most);
    let (seed, runs) = (random.random::<u8>(), Runs::Sometimes);
    let content = Encoder { runs, random }.content(&set, format);
    let bitmap = if seed % 2 == 0 {
        content
    } else {
        wrap(&content, format)
    };
    let input = [&[seed], &bitmap[..]].concat();
    room.get_mut(..input.len())?.copy_from_slice(&input);
    Some(input.len())
}
