//! Puts rowsift and the model through the same calls, and panics where they differ.

use rand::Rng;
use rand::rngs::SmallRng;
use rowsift::{ErrorKind, Format, Range, Selection, SelectionReader, bitmap_to_ranges};

use super::decode::decode;
use super::{Set, fits};

/// What buffers hold before a call, so that a slot which was not written is noticed.
const STALE: Range = Range { first: 7, last: 3 };

/// Like `assert_eq!`, but shows only the first difference.
#[track_caller]
pub fn same<T: PartialEq + std::fmt::Debug>(actual: &[T], expected: &[T]) {
    if actual != expected {
        let at = actual
            .iter()
            .zip(expected)
            .take_while(|(a, b)| a == b)
            .count();
        panic!(
            "item {at} is {:?}, not {:?}",
            actual.get(at),
            expected.get(at)
        );
    }
}

/// From 0 to 2^`bits`, with each magnitude as likely as another.
fn amount(random: &mut SmallRng, bits: u32) -> u64 {
    let most = 1 << random.random_range(0..=bits);
    random.random_range(0..=most)
}

/// A position at or near the edge of one of the set's ranges or containers.
fn place(set: &Set, random: &mut SmallRng) -> u64 {
    let index = random.random_range(0..=set.ranges().len());
    let range = set.ranges().get(index).copied().unwrap_or_default();
    let edges = [
        range.first,
        range.last,
        range.first & !0xffff,
        range.last | 0xffff,
    ];
    let edge = edges[random.random_range(0..edges.len())];
    match random.random_range(0..4) {
        0 => edge.wrapping_sub(amount(random, 17)),
        1 => edge.wrapping_add(amount(random, 17)),
        _ => edge.wrapping_add_signed(random.random_range(-1..=1)),
    }
}

/// Checks that `bytes` are refused if `expected` is `None`, and otherwise hold it.
pub fn bitmap(bytes: &[u8], format: Format, expected: Option<&Set>, random: &mut SmallRng) {
    let count = expected.map_or(64, |set| set.ranges().len());
    for room in [0, count, count + 40, random.random_range(0..=count)] {
        let mut out = vec![STALE; room + 1];
        match (bitmap_to_ranges(bytes, format, &mut out[..room]), expected) {
            (Ok(total), Some(set)) => {
                assert_eq!(total, count);
                same(&out[..room.min(count)], &set.ranges()[..room.min(count)]);
            }
            (Err(error), None) => assert_eq!(error.kind(), ErrorKind::Corrupt),
            (result, _) => panic!("the model disagrees with {result:?}"),
        }
        assert_eq!(out[room], STALE);
    }
    match (Selection::from_bitmap(bytes, format), expected) {
        (Ok(opened), Some(set)) => selection(&opened, set, random),
        (Err(error), None) => assert_eq!(error.kind(), ErrorKind::Corrupt),
        (result, _) => panic!("the model disagrees with {result:?}"),
    }
}

/// Checks that a selection holds exactly `set`.
pub fn holds(selection: &Selection, set: &Set) {
    assert_eq!(selection.cardinality(), set.cardinality());
    assert_eq!(
        (selection.first(), selection.last()),
        (set.first(), set.last())
    );
    let mut out = vec![STALE; set.ranges().len() + 1];
    let count = selection.reader().next_ranges(&mut out);
    same(&out[..count], set.ranges());
}

/// Checks all that a selection can do by itself.
pub fn selection(selection: &Selection, set: &Set, random: &mut SmallRng) {
    for _ in 0..16 {
        let position = place(set, random);
        assert_eq!(selection.contains(position), set.contains(position));
    }
    walk(selection, set, 24, random);
    let start = place(set, random);
    let len = place(set, random).wrapping_sub(start);
    holds(
        &selection.slice(start, len).unwrap(),
        &set.slice(start, len),
    );
    let format = [Format::Roaring32, Format::Roaring64][random.random_range(0..2)];
    match selection.serialize(format) {
        Ok(bytes) => same(decode(&bytes, format).unwrap().ranges(), set.ranges()),
        Err(error) => assert!(!fits(set, format), "{error}"),
    }
    holds(selection, set);
}

/// Checks and, or and and-not.
pub fn algebra(left: (&Selection, &Set), right: (&Selection, &Set)) {
    let model = |keep| left.1.combine(right.1, keep);
    holds(&left.0.and(right.0).unwrap(), &model(|a, b| a && b));
    holds(&left.0.or(right.0).unwrap(), &model(|a, b| a || b));
    holds(&left.0.and_not(right.0).unwrap(), &model(|a, b| a && !b));
}

/// Makes `calls` calls of every kind on one reader.
pub fn walk(selection: &Selection, set: &Set, calls: usize, random: &mut SmallRng) {
    let mut walk = Walk {
        reader: selection.reader(),
        set,
        at: 0,
    };
    for _ in 0..calls {
        let (size, start) = (amount(random, 12) as usize, place(set, random));
        match random.random_range(0..8) {
            0 | 1 => walk.positions(size),
            2 => walk.ranges(size),
            3 => walk.skip(size as u64),
            4 => walk.skip([amount(random, 18), u64::MAX][usize::from(size == 3)]),
            5 => walk.seek(start),
            6 => walk.offsets(start, amount(random, 17) as u32, size),
            _ => walk.mask(start, amount(random, 17) as u32),
        }
    }
}

/// A reader, and the position that it should stand at.
struct Walk<'a> {
    reader: SelectionReader,
    set: &'a Set,
    at: u128,
}

impl Walk<'_> {
    fn pass(&mut self, last: Option<u64>) {
        self.at = last.map_or(self.at, |last| u128::from(last) + 1);
    }

    fn positions(&mut self, room: usize) {
        let expected = Vec::from_iter(self.set.positions_from(self.at).take(room));
        let mut out = vec![STALE.first; room];
        let count = self.reader.next_positions(&mut out);
        same(&out[..count], &expected);
        self.pass(expected.last().copied());
    }

    fn ranges(&mut self, room: usize) {
        let expected = Vec::from_iter(self.set.ranges_from(self.at).take(room));
        let mut out = vec![STALE; room];
        let count = self.reader.next_ranges(&mut out);
        same(&out[..count], &expected);
        self.pass(expected.last().map(|range| range.last));
    }

    fn skip(&mut self, count: u64) {
        let mut passed = 0;
        for range in self.set.ranges_from(self.at) {
            let len = (range.last - range.first + 1).min(count - passed);
            self.at = u128::from(range.first) + u128::from(len);
            passed += len;
            if passed == count {
                break;
            }
        }
        assert_eq!(self.reader.skip(count), passed);
    }

    fn seek(&mut self, position: u64) {
        self.reader.seek(position);
        self.at = position.into();
    }

    fn offsets(&mut self, start: u64, len: u32, room: usize) {
        let window = self.set.slice(start, len.into());
        let mut out = vec![u32::MAX; room];
        let count = self.reader.window_offsets(start, len, &mut out);
        assert_eq!(count as u64, window.cardinality());
        if count <= room {
            let expected = window.positions_from(0).map(|offset| offset as u32);
            same(&out[..count], &Vec::from_iter(expected));
            self.at = u128::from(start) + u128::from(len);
        }
    }

    fn mask(&mut self, start: u64, len: u32) {
        let window = self.set.slice(start, len.into());
        let mut expected = vec![0; len.div_ceil(8) as usize];
        for offset in window.positions_from(0) {
            expected[offset as usize / 8] |= 1 << (offset % 8);
        }
        let mut out = vec![0xa5; expected.len()];
        let count = self.reader.window_mask(start, len, &mut out).unwrap();
        assert_eq!(count as u64, window.cardinality());
        same(&out, &expected);
        self.at = u128::from(start) + u128::from(len);
    }
}
