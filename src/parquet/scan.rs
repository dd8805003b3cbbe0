//! The read of one row group: a feed and a decoder for each stored column, and the rounds in which
//! the first fetch what the second lack.

use std::sync::{Arc, Mutex};

use super::budget::{Lease, lock};
use super::column::{Decoder, Finished, Window};
use super::context::ReadContext;
use super::fetch::{Feed, Fetcher};
use super::page::Slot;
use super::workers::{Helping, Task, Workers};
use crate::error::Result;

/// What a column takes before it has read anything, and what each of its levels adds.
const COLUMN_BYTES: usize = size_of::<Feed>() + size_of::<Lane>();
const LEVEL_BYTES: usize = 96;

pub(super) struct Scan {
    reader: Arc<ReadContext>,
    /// They stay on the caller's thread.
    feeds: Vec<Feed>,
    lanes: Arc<[Mutex<Lane>]>,
    _lease: Lease,
}

struct Lane {
    decoder: Decoder,
    finished: Option<Finished>,
}

impl Scan {
    pub(super) fn new(reader: &Arc<ReadContext>, feeds: Vec<Feed>) -> Result<Self> {
        let mut lease = reader.budget.lease();
        let levels = feeds
            .iter()
            .flat_map(|feed| feed.chunk.leaf.highest)
            .map(usize::from);
        lease.grow(feeds.len() * COLUMN_BYTES + levels.sum::<usize>() * LEVEL_BYTES)?;
        // A batch takes at most an eighth of the limit, and up to twice that as it ends. Half of that is shared out by size.
        let half = (reader.budget.limit() / 16) as f64;
        let size = |feed: &Feed| feed.stored.uncompressed_bytes as f64 + 1.0;
        let total: f64 = feeds.iter().map(size).sum();
        let lane = |feed: &Feed| {
            let allowance = half / feeds.len() as f64 + half * size(feed) / total;
            Mutex::new(Lane {
                decoder: Decoder::new(&feed.chunk, (allowance as usize).min(1 << 30)),
                finished: None,
            })
        };
        Ok(Self {
            reader: Arc::clone(reader),
            lanes: feeds.iter().map(lane).collect(),
            feeds,
            _lease: lease,
        })
    }

    /// Passes over `rows` selected rows, after which `next` is the first.
    pub(super) fn skip(&mut self, rows: u64, next: u64) -> Result<()> {
        self.feeds.iter_mut().for_each(|feed| feed.seek(next));
        self.lanes
            .iter()
            .try_for_each(|lane| lock(lane).decoder.skip(rows, next))
    }

    pub(super) fn pages_skipped(&self, is_over: bool) -> u64 {
        self.feeds
            .iter()
            .map(|feed| feed.pages_skipped(is_over))
            .sum()
    }

    /// Every column's part of a batch. It shortens `window` if that does not fit in memory.
    pub(super) fn read(
        &mut self,
        window: &mut Window,
        fetcher: &mut Fetcher,
        workers: Option<&Workers>,
    ) -> Result<Vec<Finished>> {
        if fetcher.policy.column_by_column {
            self.gather_each(window, fetcher)?;
        } else {
            self.gather_together(window, fetcher, workers)?;
        }
        let rows = window.rows;
        let finish = move |lane: &mut Lane, _: Helping<'_>| {
            lane.finished = Some(lane.decoder.finish(rows)?);
            Ok(())
        };
        run(&self.lanes, workers, finish, || Ok(()))?;
        Ok(self
            .lanes
            .iter()
            .filter_map(|lane| lock(lane).finished.take())
            .collect())
    }

    fn gather_each(&mut self, window: &mut Window, fetcher: &mut Fetcher) -> Result<()> {
        let room = fetcher.policy.read_ahead / self.feeds.len().max(1);
        for (feed, lane) in self.feeds.iter_mut().zip(&*self.lanes) {
            let decoder = &mut lock(lane).decoder;
            while !decoder.has(*window) {
                if decoder.is_starved(*window) {
                    feed.claim_needed()?;
                    fetcher.round(std::slice::from_mut(feed), room)?;
                    slots(feed, None)
                        .into_iter()
                        .for_each(|slot| decoder.push(slot));
                }
                decoder.advance(*window, Helping::default())?;
                shorten(window, decoder, &self.reader);
            }
        }
        Ok(())
    }

    /// With workers, the read-ahead is two halves: one is fetched while the other is decoded.
    fn gather_together(
        &mut self,
        window: &mut Window,
        fetcher: &mut Fetcher,
        workers: Option<&Workers>,
    ) -> Result<()> {
        let read_ahead = fetcher.policy.read_ahead;
        let most = if workers.is_some() {
            read_ahead / 2
        } else {
            read_ahead
        };
        let room = |lanes: &[Mutex<Lane>]| {
            read_ahead.saturating_sub(
                lanes
                    .iter()
                    .map(|lane| lock(lane).decoder.queued_bytes)
                    .sum(),
            )
        };
        let all = |lanes: &[Mutex<Lane>], test: &dyn Fn(&Decoder) -> bool| {
            lanes.iter().all(|lane| test(&lock(lane).decoder))
        };
        while !all(&self.lanes, &|decoder| decoder.has(*window)) {
            // Fetching waits until no column can go on, when the most read-ahead is free.
            if all(&self.lanes, &|decoder| {
                decoder.has(*window) || decoder.is_starved(*window)
            }) {
                for (feed, lane) in self.feeds.iter_mut().zip(&*self.lanes) {
                    if lock(lane).decoder.is_starved(*window) {
                        feed.claim_needed()?;
                    }
                }
                fetcher.round(&mut self.feeds, room(&self.lanes).min(most))?;
                let fetched = self
                    .feeds
                    .iter_mut()
                    .map(|feed| slots(feed, workers))
                    .collect();
                self.hand_over(fetched);
            }
            let tops_up = workers.is_some() && most > 0 && room(&self.lanes) >= most;
            let (rows, mut fetched) = (*window, Vec::new());
            let advance =
                move |lane: &mut Lane, helping: Helping<'_>| lane.decoder.advance(rows, helping);
            run(&self.lanes, workers, advance, || {
                if tops_up {
                    fetcher.round(&mut self.feeds, most)?;
                    fetched.extend(self.feeds.iter_mut().map(|feed| slots(feed, workers)));
                }
                Ok(())
            })?;
            self.hand_over(fetched);
            for lane in &*self.lanes {
                shorten(window, &lock(lane).decoder, &self.reader);
            }
        }
        Ok(())
    }

    fn hand_over(&self, fetched: Vec<Vec<Arc<Slot>>>) {
        for (lane, slots) in self.lanes.iter().zip(fetched) {
            let decoder = &mut lock(lane).decoder;
            slots.into_iter().for_each(|slot| decoder.push(slot));
        }
    }
}

/// The pages that a feed has fetched, which workers may decode from now on.
fn slots(feed: &mut Feed, workers: Option<&Workers>) -> Vec<Arc<Slot>> {
    let chunk = Arc::clone(&feed.chunk);
    let slots = Vec::from_iter(feed.take_ready().map(|fetched| Slot::new(fetched, &chunk)));
    for slot in &slots {
        if let (Some(workers), Some(rows)) = (workers, &slot.rows) {
            workers.offer(rows.start, slot.decoded_bytes, Arc::<Slot>::downgrade(slot));
        }
    }
    slots
}

/// Ends the window where a full column stopped.
fn shorten(window: &mut Window, decoder: &Decoder, reader: &ReadContext) {
    if let Some(end) = decoder.full_at().filter(|&end| end <= window.last) {
        let first = reader.selection.rank(window.first);
        *window = Window::new(&reader.selection, first..reader.selection.rank(end));
    }
}

/// Takes one step in every lane.
fn run(
    lanes: &Arc<[Mutex<Lane>]>,
    workers: Option<&Workers>,
    step: impl Fn(&mut Lane, Helping<'_>) -> Result<()> + Send + Sync + 'static,
    meanwhile: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let Some(workers) = workers else {
        meanwhile()?;
        return lanes
            .iter()
            .try_for_each(|lane| step(&mut lock(lane), Helping::default()));
    };
    let shared = Arc::clone(lanes);
    let task: Task = Arc::new(move |index, helping| step(&mut lock(&shared[index]), helping));
    workers.run(lanes.len(), task, meanwhile)
}
