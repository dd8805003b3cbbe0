//! From the ranges that are wanted to the fewer and longer ones that are read, and back.

use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;

use crate::error::Result;
use crate::memory::Budget;
use crate::parquet::file::{ReadRequest, Storage};

const SMALL_BUFFER: usize = 64 << 10;

/// A range inside the file that is not empty.
#[derive(Clone)]
pub(super) struct Request {
    pub(super) range: Range<u64>,
    /// The bytes just before the range, which are in hand and go at the start of the result. A
    /// request that has any overlaps no other.
    pub(super) prefix: Bytes,
    /// Whether it may be needed long after its neighbours. It then gets a buffer of its own, so that
    /// it does not keep all theirs alive.
    pub(super) is_lasting: bool,
}

impl From<Range<u64>> for Request {
    fn from(range: Range<u64>) -> Self {
        Self {
            range,
            prefix: Bytes::new(),
            is_lasting: false,
        }
    }
}

impl Request {
    pub(super) fn len(&self) -> usize {
        (self.range.end - self.range.start) as usize
    }

    pub(super) fn first_offset(&self) -> u64 {
        self.range.start - self.prefix.len() as u64
    }
}

/// How freely neighbours are joined.
#[derive(Clone, Copy)]
pub(super) struct Joining {
    pub(super) widest_gap: usize,
    /// The sum of all gaps.
    pub(super) spare: usize,
    /// A joined range is freed only with the last of its pages, so it must not be too long.
    pub(super) longest: usize,
}

pub(super) struct Merged<'a> {
    wanted: &'a [Request],
    /// Ascending and disjoint.
    pub(super) reads: Vec<Request>,
    /// For each of `wanted`, the read that holds it.
    holders: Vec<usize>,
}

impl<'a> Merged<'a> {
    pub(super) fn new(wanted: &'a [Request], mut joining: Joining) -> Self {
        let mut order = Vec::from_iter(0..wanted.len());
        order.sort_by_key(|&index| wanted[index].first_offset());
        let (mut reads, mut holders) = (Vec::<Request>::new(), vec![0; wanted.len()]);
        for index in order {
            let next = &wanted[index];
            match reads.last_mut() {
                Some(last) if joining.joins(last, next) => {
                    last.range.end = last.range.end.max(next.range.end);
                }
                _ => reads.push(next.clone()),
            }
            holders[index] = reads.len() - 1;
        }
        Self {
            wanted,
            reads,
            holders,
        }
    }

    pub(super) fn bytes(&self) -> u64 {
        self.reads.iter().map(|read| read.len() as u64).sum()
    }

    /// Makes at most one call to the source, and returns the bytes of each wanted range.
    pub(super) fn read(&self, storage: &Storage, budget: &Arc<Budget>) -> Result<Vec<Bytes>> {
        if let Storage::Memory(file) = storage {
            let slice = |r: &Request| file.slice(r.first_offset() as usize..r.range.end as usize);
            return Ok(self.wanted.iter().map(slice).collect());
        }
        let buffers = self.reads.iter();
        let buffers = buffers.map(|read| budget.buffer(read.prefix.len() + read.len()));
        let mut buffers = buffers.collect::<Result<Vec<_>>>()?;
        let requests = self.reads.iter().zip(&mut buffers).map(|(read, buffer)| {
            let (held, buffer) = buffer.as_mut().split_at_mut(read.prefix.len());
            held.copy_from_slice(&read.prefix);
            let offset = read.range.start;
            ReadRequest { offset, buffer }
        });
        if !self.reads.is_empty() {
            storage.read(&mut Vec::from_iter(requests))?;
        }
        let filled = Vec::from_iter(buffers.into_iter().map(|buffer| buffer.freeze()));
        let part = |(request, &holder): (&Request, &usize)| {
            let start = (request.first_offset() - self.reads[holder].first_offset()) as usize;
            let len = request.prefix.len() + request.len();
            let part = filled[holder].slice(start..start + len);
            if !request.is_lasting || filled[holder].len() <= SMALL_BUFFER.max(4 * len) {
                return Ok(part);
            }
            budget.copy_of(&part)
        };
        self.wanted.iter().zip(&self.holders).map(part).collect()
    }
}

impl Joining {
    fn joins(&mut self, last: &Request, next: &Request) -> bool {
        let Some(gap) = next.range.start.checked_sub(last.range.end) else {
            return true;
        };
        let joins = next.prefix.is_empty()
            && gap <= self.widest_gap.min(self.spare) as u64
            && next.range.end - last.range.start <= self.longest as u64;
        self.spare -= if joins { gap as usize } else { 0 };
        joins
    }
}
