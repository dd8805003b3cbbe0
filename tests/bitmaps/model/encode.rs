//! Writes the five formats, choosing at random among all the ways that each allows.

use std::collections::BTreeMap;

use rand::Rng;
use rand::rngs::SmallRng;
use rowsift::Format;

use super::{MAGIC_32, MAGIC_64, MAGIC_NATIVE, MAGIC_SIZED, Set, Z85};

/// The firsts and lasts of each container, by key.
type Containers = BTreeMap<u16, Vec<(u16, u16)>>;
type Buckets = BTreeMap<u32, Containers>;

/// Which containers are written as runs.
#[derive(Clone, Copy, Debug)]
pub enum Runs {
    Never,
    Always,
    /// Some of them, with some runs cut into two that touch.
    Sometimes,
}

pub struct Encoder<'a> {
    pub runs: Runs,
    pub random: &'a mut SmallRng,
}

impl Encoder<'_> {
    /// `set` must fit in `format`.
    pub fn encode(&mut self, set: &Set, format: Format) -> Vec<u8> {
        let content = self.content(set, format);
        wrap(&content, format)
    }

    /// The bytes that [`wrap`] completes.
    pub fn content(&mut self, set: &Set, format: Format) -> Vec<u8> {
        let mut buckets = split(set);
        let highest = buckets.keys().last().copied().unwrap_or(0);
        let coin = self.random.random_bool(0.5);
        buckets.entry(0).or_default();
        match format {
            Format::Roaring32 => self.roaring32(&buckets[&0]),
            Format::Roaring64 => self.roaring64(buckets),
            Format::Roaring64JavaLegacy => self.java_legacy(buckets, coin),
            Format::DeletionVector if highest == 0 && coin => {
                [&MAGIC_32[..], &self.roaring32(&buckets[&0])].concat()
            }
            Format::DeltaInline if highest < 4 && coin => {
                self.sized(buckets, highest + 1, MAGIC_SIZED, u32::to_be_bytes)
            }
            _ if highest < 4 && self.random.random_bool(0.3) => {
                self.sized(buckets, highest + 1, MAGIC_NATIVE, u32::to_le_bytes)
            }
            _ => [&MAGIC_64[..], &self.roaring64(buckets)].concat(),
        }
    }

    fn roaring32(&mut self, containers: &Containers) -> Vec<u8> {
        let count = containers.len();
        let mut flags = vec![0u8; count.div_ceil(8)];
        let (mut descriptions, mut bodies) = (Vec::new(), Vec::new());
        for (index, (key, runs)) in containers.iter().enumerate() {
            let cardinality: usize = runs.iter().map(|&(a, b)| usize::from(b - a) + 1).sum();
            descriptions.extend(key.to_le_bytes());
            descriptions.extend(((cardinality - 1) as u16).to_le_bytes());
            let as_runs = match self.runs {
                Runs::Never => false,
                Runs::Always => true,
                Runs::Sometimes => self.random.random_bool(0.4),
            };
            flags[index / 8] |= u8::from(as_runs) << (index % 8);
            let values = runs.iter().flat_map(|&(first, last)| first..=last);
            bodies.push(if as_runs {
                self.run_container(runs)
            } else if cardinality <= 4096 {
                values.flat_map(u16::to_le_bytes).collect()
            } else {
                let mut bits = vec![0; 8192];
                values.for_each(|value| bits[usize::from(value / 8)] |= 1 << (value % 8));
                bits
            });
        }
        let has_runs = flags.iter().any(|&eight| eight != 0);
        let mut bytes = if has_runs {
            [
                &(12347 | (count as u32 - 1) << 16).to_le_bytes(),
                &flags[..],
            ]
            .concat()
        } else {
            [12346, count as u32].map(u32::to_le_bytes).concat()
        };
        bytes.extend(descriptions);
        if !has_runs || count >= 4 {
            let mut offset = bytes.len() + 4 * count;
            for body in &bodies {
                bytes.extend((offset as u32).to_le_bytes());
                offset += body.len();
            }
        }
        bytes.extend(bodies.concat());
        bytes
    }

    fn run_container(&mut self, runs: &[(u16, u16)]) -> Vec<u8> {
        let cuts = matches!(self.runs, Runs::Sometimes) && self.random.random_bool(0.3);
        let mut fields = vec![0];
        for &(mut first, last) in runs {
            if cuts && first < last && self.random.random_ratio(2, runs.len() as u32 + 1) {
                let cut = self.random.random_range(first..last);
                fields.extend([first, cut - first]);
                first = cut + 1;
            }
            fields.extend([first, last - first]);
        }
        fields[0] = (fields.len() / 2) as u16;
        fields.into_iter().flat_map(u16::to_le_bytes).collect()
    }

    /// Leaves empty buckets in or out, as real writers do.
    fn vary_empty_buckets(&mut self, buckets: &mut Buckets) {
        for key in [1, 2, 1 << 31, u32::MAX] {
            buckets.entry(key).or_default();
        }
        buckets.retain(|_, containers| !containers.is_empty() || self.random.random_bool(0.2));
    }

    fn roaring64(&mut self, mut buckets: Buckets) -> Vec<u8> {
        self.vary_empty_buckets(&mut buckets);
        let mut bytes = (buckets.len() as u64).to_le_bytes().to_vec();
        for (key, containers) in buckets {
            bytes.extend(key.to_le_bytes());
            bytes.extend(self.roaring32(&containers));
        }
        bytes
    }

    fn java_legacy(&mut self, mut buckets: Buckets, signed: bool) -> Vec<u8> {
        self.vary_empty_buckets(&mut buckets);
        let mut buckets = Vec::from_iter(buckets);
        if signed {
            buckets.sort_by_key(|(key, _)| key.cast_signed());
        }
        let mut bytes = vec![signed.into()];
        bytes.extend((buckets.len() as u32).to_be_bytes());
        for (key, containers) in buckets {
            bytes.extend(key.to_be_bytes());
            bytes.extend(self.roaring32(&containers));
        }
        bytes
    }

    fn sized(
        &mut self,
        mut buckets: Buckets,
        count: u32,
        magic: [u8; 4],
        number: fn(u32) -> [u8; 4],
    ) -> Vec<u8> {
        let mut bytes = [magic, number(count)].concat();
        for key in 0..count {
            let bitmap = self.roaring32(buckets.entry(key).or_default());
            bytes.extend(number(bitmap.len() as u32));
            bytes.extend(bitmap);
        }
        bytes
    }
}

fn split(set: &Set) -> Buckets {
    let mut buckets = Buckets::new();
    for range in set.ranges() {
        for key in range.first >> 16..=range.last >> 16 {
            let first = range.first.max(key << 16) as u16;
            let last = range.last.min(key << 16 | 0xffff) as u16;
            let bucket = buckets.entry((key >> 16) as u32).or_default();
            bucket.entry(key as u16).or_default().push((first, last));
        }
    }
    buckets
}

/// Adds a record's length and CRC, or turns the content into Z85. Other formats have no wrapping.
pub fn wrap(content: &[u8], format: Format) -> Vec<u8> {
    match format {
        Format::DeletionVector => {
            let (length, crc) = (content.len() as u32, crc32fast::hash(content));
            [&length.to_be_bytes(), content, &crc.to_be_bytes()].concat()
        }
        Format::DeltaInline => {
            let group = |bytes: &[u8]| {
                let padded = std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0));
                let value = u32::from_be_bytes(padded);
                [4, 3, 2, 1, 0].map(|power| Z85[(value / 85u32.pow(power) % 85) as usize])
            };
            content.chunks(4).flat_map(group).collect()
        }
        _ => content.to_vec(),
    }
}
