//! A source that writes down every request, and fails on demand.

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::{self, ThreadId};
use std::{io, mem};

use bytes::Bytes;
use rowsift::{ParquetFile, ReadRequest, Source};

use super::parts::footer;

pub const REFUSAL: &str = "the token has expired";

/// Clones share one log, so a test keeps one and gives another away.
#[derive(Clone)]
pub struct Recorder {
    file: Bytes,
    log: Arc<Mutex<Log>>,
}

#[derive(Default)]
struct Log {
    calls: Vec<Vec<Range<u64>>>,
    threads: Vec<ThreadId>,
    calls_before_failure: Option<usize>,
}

impl Recorder {
    pub fn new(file: &Bytes) -> Self {
        Self {
            file: file.clone(),
            log: Arc::default(),
        }
    }

    /// Opens `file` through a recorder, from its bare footer, so that no index comes with that.
    pub fn open(file: &Bytes) -> (ParquetFile, Self) {
        let recorder = Self::new(file);
        let file = ParquetFile::open_with_footer(Arc::new(recorder.clone()), footer(file));
        (file.unwrap(), recorder)
    }

    /// The ranges of each call since this was last asked.
    pub fn take_calls(&self) -> Vec<Vec<Range<u64>>> {
        mem::take(&mut self.log().calls)
    }

    pub fn threads(&self) -> Vec<ThreadId> {
        self.log().threads.clone()
    }

    /// Makes one call fail, after `calls` more have succeeded.
    pub fn fail_after(&self, calls: usize) {
        self.log().calls_before_failure = Some(calls);
    }

    /// How many clones are alive, this one included.
    pub fn owners(&self) -> usize {
        Arc::strong_count(&self.log)
    }

    fn log(&self) -> MutexGuard<'_, Log> {
        self.log.lock().unwrap()
    }
}

impl Source for Recorder {
    fn size(&self) -> u64 {
        self.file.len() as u64
    }

    fn read(&self, requests: &mut [ReadRequest<'_>]) -> io::Result<()> {
        let range = |r: &ReadRequest<'_>| r.offset..r.offset + r.buffer.len() as u64;
        let ranges: Vec<_> = requests.iter().map(range).collect();
        let ordered = ranges.windows(2).all(|pair| pair[0].end <= pair[1].start);
        assert!(ordered, "requests ascend and are disjoint: {ranges:?}");
        assert!(!ranges.is_empty() && ranges.iter().all(|range| !range.is_empty()));
        let mut log = self.log();
        log.threads.push(thread::current().id());
        log.calls.push(ranges);
        let countdown = log.calls_before_failure;
        log.calls_before_failure = countdown.and_then(|calls| calls.checked_sub(1));
        if countdown == Some(0) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, REFUSAL));
        }
        for request in requests {
            let bytes = &self.file[request.offset as usize..][..request.buffer.len()];
            request.buffer.copy_from_slice(bytes);
        }
        Ok(())
    }
}
