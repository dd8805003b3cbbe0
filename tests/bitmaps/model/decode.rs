//! Reads the five formats a field at a time. `None` means that the bytes are not valid.

use rowsift::Format;

use super::{MAGIC_32, MAGIC_64, MAGIC_NATIVE, MAGIC_SIZED, Set, Z85};

pub fn decode(bytes: &[u8], format: Format) -> Option<Set> {
    let content = match format {
        Format::DeletionVector => open_record(bytes)?,
        Format::DeltaInline => from_z85(bytes)?,
        _ => bytes.to_vec(),
    };
    let mut decoder = Decoder::new(&content, format);
    match format {
        Format::Roaring32 => decoder.roaring32(0)?,
        Format::Roaring64 => decoder.roaring64()?,
        Format::Roaring64JavaLegacy => decoder.java_legacy()?,
        _ => match (decoder.take()?, format) {
            (MAGIC_64, _) => decoder.roaring64()?,
            (MAGIC_32, Format::DeletionVector) => decoder.roaring32(0)?,
            (MAGIC_NATIVE, _) => decoder.sized(u32::from_le_bytes)?,
            (MAGIC_SIZED, Format::DeltaInline) => decoder.sized(u32::from_be_bytes)?,
            _ => return None,
        },
    }
    decoder.end()?;
    Some(decoder.bounds.into_iter().collect())
}

fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

fn open_record(bytes: &[u8]) -> Option<Vec<u8>> {
    let (&length, rest) = bytes.split_first_chunk()?;
    let (content, rest) = rest.split_at_checked(u32::from_be_bytes(length) as usize)?;
    require(rest.starts_with(&crc32fast::hash(content).to_be_bytes()))?;
    Some(content.to_vec())
}

fn from_z85(text: &[u8]) -> Option<Vec<u8>> {
    require(text.len().is_multiple_of(5))?;
    let mut digits = [None; 256];
    for (digit, &character) in (0u64..).zip(Z85) {
        digits[usize::from(character)] = Some(digit);
    }
    let mut bytes = Vec::new();
    for (index, group) in text.chunks(5).enumerate() {
        let marks = group.iter().take(3).take_while(|&&mark| mark == b'#');
        let short = if 5 * index + 5 == text.len() {
            marks.count()
        } else {
            0
        };
        let mut value = 0;
        for &character in &group[short..] {
            value = value * 85 + digits[usize::from(character)]?;
        }
        require(value < 256u64.pow(4 - short as u32))?;
        bytes.extend(&value.to_be_bytes()[4 + short..]);
    }
    Some(bytes)
}

struct Decoder<'a> {
    rest: &'a [u8],
    format: Format,
    bounds: Vec<(u64, u64)>,
}

impl<'a> Decoder<'a> {
    fn new(rest: &'a [u8], format: Format) -> Self {
        let bounds = Vec::new();
        Self {
            rest,
            format,
            bounds,
        }
    }

    fn end(&self) -> Option<()> {
        require(match self.format {
            Format::DeletionVector => true,
            Format::DeltaInline => self.rest.iter().all(|&byte| byte == 0),
            _ => self.rest.is_empty(),
        })
    }

    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.rest.split_off(..N)?.try_into().ok()
    }

    fn short(&mut self) -> Option<u64> {
        Some(u16::from_le_bytes(self.take()?).into())
    }

    fn list<T>(&mut self, count: u64, read: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..count).map(|_| read(self)).collect()
    }

    fn roaring32(&mut self, bucket: u32) -> Option<()> {
        let size = self.rest.len();
        let (count, flags) = match (self.short()?, self.short()?) {
            (12346, 0) => (u32::from_le_bytes(self.take()?).into(), Vec::new()),
            (12347, less) => (less + 1, self.list(less / 8 + 1, Self::take::<1>)?),
            _ => return None,
        };
        let containers = self.list(count, |from| Some((from.short()?, from.short()? + 1)))?;
        require(containers.is_sorted_by(|one, next| one.0 < next.0))?;
        let has_offsets = flags.is_empty() || count >= 4;
        let offsets = self.list(if has_offsets { count } else { 0 }, Self::take)?;
        let is_vector = matches!(self.format, Format::DeletionVector | Format::DeltaInline);
        for (index, (key, cardinality)) in containers.into_iter().enumerate() {
            let here = (size - self.rest.len()) as u32;
            require(is_vector || !has_offsets || u32::from_le_bytes(offsets[index]) == here)?;
            let is_runs = !flags.is_empty() && flags[index / 8][0] >> (index % 8) & 1 == 1;
            let runs = self.container(is_runs, cardinality)?;
            require(runs.is_sorted_by(|one, next| one.1 < next.0))?;
            require(runs.iter().all(|run| run.1 < 65536))?;
            let held: u64 = runs.iter().map(|(a, b)| b - a + 1).sum();
            require(held == cardinality || is_runs && self.format == Format::DeletionVector)?;
            let base = u64::from(bucket) << 32 | key << 16;
            self.bounds
                .extend(runs.iter().map(|(a, b)| (base + a, base + b)));
        }
        Some(())
    }

    fn container(&mut self, is_runs: bool, cardinality: u64) -> Option<Vec<(u64, u64)>> {
        if is_runs {
            let count = self.short()?;
            let run = |from: &mut Self| Some((from.short()?, from.short()?));
            let runs = self.list(count, run)?.into_iter();
            return Some(runs.map(|(first, extra)| (first, first + extra)).collect());
        }
        if cardinality <= 4096 {
            return self.list(cardinality, |from| from.short().map(|value| (value, value)));
        }
        let mut runs = Vec::new();
        for start in (0..65536).step_by(8) {
            match self.take()? {
                [0] => {}
                [0xff] => runs.push((start, start + 7)),
                [byte] => {
                    let bits = (0..8).filter(|bit| byte >> bit & 1 == 1);
                    runs.extend(bits.map(|bit| (start + bit, start + bit)));
                }
            }
        }
        Some(runs)
    }

    /// Reads `count` buckets, whose keys must ascend when they are ranked by `rank`.
    fn buckets(&mut self, count: u64, key: fn([u8; 4]) -> u32, rank: fn(u32) -> i64) -> Option<()> {
        let ranks = self.list(count, |from| {
            let key = key(from.take()?);
            from.roaring32(key).map(|()| rank(key))
        })?;
        require(ranks.is_sorted_by(|one, next| one < next))
    }

    fn roaring64(&mut self) -> Option<()> {
        let count = u64::from_le_bytes(self.take()?);
        self.buckets(count, u32::from_le_bytes, i64::from)
    }

    fn java_legacy(&mut self) -> Option<()> {
        let rank = match self.take()? {
            [0] => i64::from,
            [1] => |key: u32| key.cast_signed().into(),
            _ => return None,
        };
        let count = u32::from_be_bytes(self.take()?);
        self.buckets(count.into(), u32::from_be_bytes, rank)
    }

    fn sized(&mut self, number: fn([u8; 4]) -> u32) -> Option<()> {
        for key in 0..number(self.take()?) {
            let size = number(self.take()?) as usize;
            let (bucket, later) = self.rest.split_at_checked(size)?;
            self.rest = bucket;
            self.roaring32(key)?;
            self.end()?;
            self.rest = later;
        }
        Some(())
    }
}
