//! Finds PLAIN byte arrays, each of which follows its 32-bit length.
//!
//! Going from one length to the next waits for a load every time. So several chains are followed
//! at once, all but the first from a guess at where a length lies. A guess counts only once the
//! chain before it has landed on it exactly, so a wrong one costs time and nothing else.

use super::blocks::Blocks;

/// The bytes of a length.
pub(crate) const PREFIX: usize = 4;
const CHAINS: usize = 4;
/// About how many bytes each chain covers in a round.
const STRIDE: usize = 4096;
/// Longer values are too few to gain, and make a guess slow.
const LONGEST_MEAN: usize = 128;
/// How far a guess is looked for, and the longest length that it takes for one.
const SEARCH: usize = 255;
const MOST_HOPS: usize = (STRIDE + SEARCH) / PREFIX + 1;

/// Follows the lengths from `at` on, and appends where each value starts until `starts` has `count`
/// or a length is not in `bytes`. Returns where the next length lies, which may be past `bytes`.
///
/// `starts` has room for `count`. `mean` is about the distance between two lengths.
#[inline(always)]
pub(super) fn follow_lengths(
    _: impl Blocks,
    bytes: &[u8],
    mut at: usize,
    mean: usize,
    count: usize,
    starts: &mut Vec<u32>,
) -> usize {
    let mut misses = 0;
    while mean <= LONGEST_MEAN
        && misses < 4
        && (count - starts.len()) * mean >= 2 * STRIDE
        && at + CHAINS * STRIDE + PREFIX <= bytes.len()
    {
        let (next, is_hit) = round(bytes, at, count, starts);
        (at, misses) = (next, if is_hit { 0 } else { misses + 1 });
    }
    while starts.len() < count
        && let Some(len) = length(bytes, at)
    {
        starts.push((at + PREFIX) as u32);
        at += PREFIX + len;
    }
    at
}

/// The longest value, where `gap` bytes lie between one and the start of the next.
#[inline(always)]
pub(super) fn longest_span(_: impl Blocks, starts: &[u32], gap: u32) -> usize {
    let mut widest = gap;
    for (start, next) in starts.iter().zip(&starts[1..]) {
        widest = widest.max(next.wrapping_sub(*start));
    }
    (widest - gap) as usize
}

#[inline(always)]
fn length(bytes: &[u8], at: usize) -> Option<usize> {
    let prefix = bytes.get(at..at + PREFIX)?.first_chunk()?;
    Some(u32::from_le_bytes(*prefix) as usize)
}

/// The first place from `from` on that starts three short lengths in a row.
#[inline(always)]
fn guess(bytes: &[u8], from: usize) -> usize {
    let hop = |at: usize| {
        length(bytes, at)
            .filter(|&len| len <= SEARCH)
            .map(|len| at + PREFIX + len)
    };
    let mut places = from..from + SEARCH;
    places
        .find(|&at| hop(at).and_then(hop).and_then(hop).is_some())
        .unwrap_or(from)
}

/// Follows every chain to the start of the next. Returns how far the true ones got, and whether
/// all were true.
#[inline(always)]
fn round(bytes: &[u8], first: usize, count: usize, starts: &mut Vec<u32>) -> (usize, bool) {
    let mut ends = [first + CHAINS * STRIDE; CHAINS];
    let mut places = [first; CHAINS];
    for chain in 1..CHAINS {
        places[chain] = guess(bytes, first + chain * STRIDE);
        ends[chain - 1] = places[chain];
    }
    assert!(ends.iter().all(|end| end + PREFIX <= bytes.len()));
    let mut found = [[std::mem::MaybeUninit::<u32>::uninit(); MOST_HOPS]; CHAINS];
    let mut hop = |chain: usize, hops: usize, at: &mut usize| {
        // SAFETY: a chain hops only while it is before its end, and a whole length follows any end.
        let len = unsafe { bytes.as_ptr().add(*at).cast::<u32>().read_unaligned() };
        found[chain][hops].write((*at + PREFIX) as u32);
        *at += PREFIX + u32::from_le(len) as usize;
    };
    let mut together = 0;
    while (0..CHAINS).all(|chain| places[chain] < ends[chain]) {
        (0..CHAINS).for_each(|chain| hop(chain, together, &mut places[chain]));
        together += 1;
    }
    let mut hops = [together; CHAINS];
    for chain in 0..CHAINS {
        while places[chain] < ends[chain] {
            hop(chain, hops[chain], &mut places[chain]);
            hops[chain] += 1;
        }
    }
    for chain in 0..CHAINS {
        // SAFETY: each hop wrote the next of them.
        let found =
            unsafe { std::slice::from_raw_parts(found[chain].as_ptr().cast::<u32>(), hops[chain]) };
        let (wanted, rest) = found.split_at(found.len().min(count - starts.len()));
        starts.extend_from_slice(wanted);
        if let Some(&next) = rest.first() {
            return (next as usize - PREFIX, true);
        } else if places[chain] != ends[chain] && chain + 1 < CHAINS {
            return (places[chain], false);
        }
    }
    (places[CHAINS - 1], true)
}
