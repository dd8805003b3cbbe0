//! A reader's own threads. They share each step of a batch with the caller, column by column, and
//! in between decode the pages that the read will reach first.
//!
//! They never touch the source, and they end with their reader.

#[allow(unsafe_code)]
mod spawn;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, Weak};
use std::thread;
use std::time::{Duration, Instant};

use self::spawn::Thread;
use crate::error::{Error, ErrorKind, Result};
use crate::memory::headroom;
use crate::panic::{self, lock};

/// How much may be prepared ahead for each thread.
const AHEAD_BYTES: usize = 2 << 20;
/// The address space that glibc asks for to give a thread a heap. Without one, each of its small
/// allocations takes a page.
const THREAD_SPACE: usize = 128 << 20;
const LINGER: Duration = Duration::from_micros(500);

/// Work that saves time later, and that nothing waits for.
pub(super) trait Ahead: Send + Sync {
    /// The result keeps `ticket` for as long as it waits to be used.
    fn prepare(&self, ticket: Ticket);
}

/// One part of a step, by its index.
pub(super) type Task = Arc<dyn Fn(usize, Helping<'_>) -> Result<()> + Send + Sync>;

pub(crate) struct Workers {
    pool: Arc<Pool>,
    threads: Vec<Thread>,
}

struct Pool {
    state: Mutex<Jobs>,
    /// Counted under the lock, and watched without it.
    changes: AtomicU64,
    changed: Condvar,
}

#[derive(Default)]
struct Jobs {
    task: Option<Task>,
    /// The parts that no thread has begun. The caller takes them from the front and the workers
    /// from the back, so a column tends to stay in one core's cache.
    parts: Range<usize>,
    unfinished: usize,
    /// The failure of the lowest part, so that it is the same on every run.
    failure: Option<(usize, Error)>,
    /// By row, then by arrival: the work, and the bytes of its result.
    ahead: BTreeMap<(u64, u64), (Weak<dyn Ahead>, usize)>,
    arrivals: u64,
    ahead_bytes: usize,
    most_ahead_bytes: usize,
    sleepers: usize,
    is_stopping: bool,
}

/// A share of the bytes that may be prepared ahead.
pub(super) struct Ticket(Arc<Pool>, usize);

/// Lets a thread that would have to wait do work ahead instead.
#[derive(Clone, Copy, Default)]
pub(super) struct Helping<'a>(Option<&'a Arc<Pool>>);

impl Helping<'_> {
    /// Returns once `is_waiting` is false, or once it is better to block.
    pub(super) fn help_while(self, mut is_waiting: impl FnMut() -> bool) {
        if let Some(pool) = self.0 {
            while is_waiting() && pool.work_ahead(lock(&pool.state)).is_ok() {}
            linger(is_waiting);
        }
    }
}

impl Workers {
    /// `threads` includes the caller's. If the system refuses a thread, the read goes on with fewer.
    pub(crate) fn start(threads: usize, memory_limit: usize) -> Self {
        let state = Jobs {
            most_ahead_bytes: (threads * AHEAD_BYTES).min(memory_limit / 8),
            ..Jobs::default()
        };
        let pool = Arc::new(Pool {
            state: Mutex::new(state),
            changes: AtomicU64::new(0),
            changed: Condvar::new(),
        });
        let spawn = |nth: usize| {
            headroom::check(nth * THREAD_SPACE).ok()?;
            let pool = Arc::clone(&pool);
            Thread::start(move || pool.work(Range::next_back, |state| state.is_stopping))
        };
        let threads = (1..threads).map_while(spawn).collect();
        Self { pool, threads }
    }

    /// Offers work that the read will need at `row`. Dropping it withdraws it.
    pub(super) fn offer(&self, row: u64, bytes: usize, work: Weak<dyn Ahead>) {
        let mut state = lock(&self.pool.state);
        // Work that the read did itself would pile up here if the workers lag.
        while let Some(first) = state.ahead.first_entry()
            && first.get().0.strong_count() == 0
        {
            first.remove();
        }
        if bytes <= state.most_ahead_bytes {
            state.arrivals += 1;
            let key = (row, state.arrivals);
            state.ahead.insert(key, (work, bytes));
            self.pool.wake(state);
        }
    }

    /// Runs every part of `task`. The caller joins in once it has done `meanwhile`.
    pub(super) fn run(
        &self,
        parts: usize,
        task: Task,
        meanwhile: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let mut state = lock(&self.pool.state);
        (state.task, state.parts, state.unfinished) = (Some(task), 0..parts, parts);
        self.pool.wake(state);
        let own = meanwhile();
        self.pool.work(Range::next, |state| state.unfinished == 0);
        let mut state = lock(&self.pool.state);
        let (_task, failure) = (state.task.take(), state.failure.take());
        drop(state);
        failure.map_or(own, |(_, error)| Err(error))
    }
}

impl Pool {
    fn work(
        self: &Arc<Self>,
        take: fn(&mut Range<usize>) -> Option<usize>,
        is_over: fn(&Jobs) -> bool,
    ) {
        let mut state = lock(&self.state);
        while !is_over(&state) {
            state = if let Some(part) = take(&mut state.parts) {
                self.run_part(state, part);
                lock(&self.state)
            } else {
                self.work_ahead(state)
                    .map_or_else(|idle| self.sleep(idle), |()| lock(&self.state))
            };
        }
    }

    fn run_part(self: &Arc<Self>, state: MutexGuard<'_, Jobs>, part: usize) {
        let task = state.task.clone().expect("it outlasts its parts");
        drop(state);
        let result = contained(move || task(part, Helping(Some(self))));
        let mut state = lock(&self.state);
        if let Err(error) = result
            && state
                .failure
                .as_ref()
                .is_none_or(|(other, _)| part < *other)
        {
            state.failure = Some((part, error));
        }
        state.unfinished -= 1;
        if state.unfinished == 0 {
            self.wake(state);
        }
    }

    /// Does the most urgent work ahead, or hands the lock back if there is none or no room for it.
    fn work_ahead<'a>(
        self: &Arc<Self>,
        mut state: MutexGuard<'a, Jobs>,
    ) -> std::result::Result<(), MutexGuard<'a, Jobs>> {
        let room = state.most_ahead_bytes - state.ahead_bytes;
        let first = state.ahead.first_entry();
        let is_ready =
            |(work, bytes): &(Weak<dyn Ahead>, usize)| *bytes <= room || work.strong_count() == 0;
        let Some((work, bytes)) = first
            .filter(|first| is_ready(first.get()))
            .map(|first| first.remove())
        else {
            return Err(state);
        };
        let bytes = bytes.min(room);
        state.ahead_bytes += bytes;
        drop(state);
        let ticket = Ticket(Arc::clone(self), bytes);
        // Whoever needs the result will meet the same panic, and report it.
        let _ = contained(move || {
            if let Some(work) = work.upgrade() {
                work.prepare(ticket);
            }
            Ok(())
        });
        Ok(())
    }

    fn sleep<'a>(&'a self, state: MutexGuard<'a, Jobs>) -> MutexGuard<'a, Jobs> {
        let seen = self.changes.load(Relaxed);
        let is_unchanged = || self.changes.load(Relaxed) == seen;
        drop(state);
        linger(is_unchanged);
        let mut state = lock(&self.state);
        state.sleepers += 1;
        let woken = self.changed.wait_while(state, |_| is_unchanged());
        let mut state = woken.unwrap_or_else(PoisonError::into_inner);
        state.sleepers -= 1;
        state
    }

    fn wake(&self, state: MutexGuard<'_, Jobs>) {
        self.changes.fetch_add(1, Relaxed);
        let has_sleepers = state.sleepers > 0;
        drop(state);
        if has_sleepers {
            self.changed.notify_all();
        }
    }
}

/// Stays awake for a wait that is likely to be short. Waking a thread takes about as long as a step
/// does, and the system tends to put it on the waker's own core.
fn linger(mut is_waiting: impl FnMut() -> bool) {
    let start = Instant::now();
    while is_waiting() && start.elapsed() < LINGER {
        thread::yield_now();
    }
}

fn contained(work: impl FnOnce() -> Result<()>) -> Result<()> {
    panic::catch(ErrorKind::Internal, "rowsift panicked", work)
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let mut state = lock(&self.0.state);
        state.ahead_bytes -= self.1;
        if !state.ahead.is_empty() {
            self.0.wake(state);
        }
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        let mut state = lock(&self.pool.state);
        state.is_stopping = true;
        self.pool.wake(state);
        self.threads.drain(..).for_each(Thread::join);
        // A task that a panic of the caller left here holds tickets, which hold this state.
        let _task = lock(&self.pool.state).task.take();
    }
}
