//! Makes a set of any density out of a few arbitrary bytes, close to where the formats have seams.

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use super::Set;

/// A place, a distance from it, a run length, a gap length, a number of runs and a seed.
pub type Stretch = [u8; 6];

const PLACES: [u64; 8] = [0, 0, 1 << 16, 3 << 16, 1 << 31, 1 << 32, 1 << 63, u64::MAX];
/// A stretch ends once it has covered this many positions.
const LONGEST: u64 = 3 << 16;

/// From 1 to 2^17, and more often small.
fn length(byte: u8) -> u64 {
    const POWERS: [u8; 16] = [0, 0, 0, 1, 1, 2, 2, 3, 3, 4, 5, 6, 8, 11, 14, 16];
    (16 + u64::from(byte % 16)) << POWERS[usize::from(byte / 16)] >> 4
}

impl Set {
    /// The union of `stretches`, without the positions above `most`.
    pub fn from_recipe(stretches: &[Stretch], most: u64) -> Self {
        let mut bounds = Vec::new();
        for &[place, distance, run, gap, count, seed] in stretches {
            let mut random = SmallRng::seed_from_u64(seed.into());
            let mut vary = |length: u64| match seed % 2 {
                0 => length,
                _ => random.random_range(1..2 * length),
            };
            let (anchor, distance) = (PLACES[usize::from(place % 8)], length(distance) - 1);
            let start = match place / 8 % 2 {
                0 => anchor.min(most).saturating_sub(distance),
                _ => anchor.saturating_add(distance).min(most),
            };
            let mut covered = 0;
            for _ in 0..=u64::from(count).pow(2) / 2 {
                if covered > LONGEST.min(most - start) {
                    break;
                }
                let (first, run) = (start + covered, vary(length(run)));
                bounds.push((first, first.saturating_add(run - 1).min(most)));
                covered += run + vary(length(gap));
            }
        }
        bounds.into_iter().collect()
    }
}
