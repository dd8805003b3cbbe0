//! One row group under one selection: a feed and a lane for each stored column, and the rounds in
//! which the first fetch what the second lack.

mod allowance;
mod lane;
mod slot;
mod workers;

use std::ops::Range;
use std::sync::{Arc, Mutex};

use self::allowance::{allowances, first_allowances};
use self::lane::Lane;
use self::slot::Slot;
pub(super) use self::workers::Workers;
use self::workers::{Helping, Task};
use super::column::{ColumnDecoder, Finished, Window};
use super::fetch::{Feed, Feeds, Fetcher};
use super::leaf::Leaf;
use super::plan::Belief;
use crate::error::{Error, Remedy, Result};
use crate::panic::lock;
use crate::selection::Selection;

/// The pages that a stripe leaves unfinished are opened again for the next. They may take this many
/// times the memory limit, which bounds the work that is done twice.
const MOST_REOPENED: usize = 16;

pub(super) struct Scan {
    selection: Selection,
    /// The ordinals in the selection of the rows that it has yet to return.
    left: Range<u64>,
    /// They stay on the caller's thread.
    feeds: Feeds,
    lanes: Arc<[Mutex<Lane>]>,
    /// From the first row of its row group that the read returned to the last.
    pub(super) returned: Range<u64>,
}

impl Scan {
    /// `feeds` were opened for `selection`, at its row of this ordinal.
    pub(super) fn new(feeds: Feeds, selection: Selection, ordinal: u64) -> Self {
        let limit = (feeds.each.first()).map_or(0, |feed| feed.chunk.budget().limit());
        let lanes = (feeds.each.iter()).zip(first_allowances(limit / 8, &feeds.each));
        let lanes = lanes.map(|(feed, allowance)| {
            let decoder = ColumnDecoder::new(&feed.chunk, &feed.stored, allowance);
            Mutex::new(Lane::new(decoder))
        });
        Self {
            left: ordinal..selection.rank(feeds.rows.end),
            lanes: lanes.collect(),
            returned: 0..0,
            selection,
            feeds,
        }
    }

    /// The positions of its row group.
    pub(super) fn rows(&self) -> &Range<u64> {
        &self.feeds.rows
    }

    /// How many selected rows it has yet to return.
    pub(super) fn rows_left(&self) -> u64 {
        self.left.end - self.left.start
    }

    /// The columns that it reads by an index, and what it has taken on the word of each.
    pub(super) fn into_beliefs(self) -> (Vec<Arc<Leaf>>, Vec<Belief>) {
        let believed = |feed: &Feed| {
            let belief = Belief {
                index: Arc::clone(feed.index()?),
                selection: self.selection.clone(),
                returned: self.returned.clone(),
            };
            Some((Arc::clone(feed.chunk.leaf()), belief))
        };
        self.feeds.each.iter().filter_map(believed).unzip()
    }

    /// Passes over fewer selected rows than it has left.
    pub(super) fn skip(&mut self, rows: u64) -> Result<()> {
        self.left.start += rows;
        let next = self.selection.select(self.left.start).expect("it has more");
        self.feeds.each.iter_mut().for_each(|feed| feed.seek(next));
        (self.lanes.iter()).try_for_each(|lane| lock(lane).skip(rows, next))
    }

    pub(super) fn pages_skipped(&self) -> u64 {
        self.feeds.pages_skipped(self.rows_left() == 0)
    }

    /// Passes over all the rows that it has left.
    pub(super) fn end(&mut self) {
        self.left.start = self.left.end;
    }

    /// The next rows, up to `most` and as many as fit in memory, and every column's part of them.
    pub(super) fn read(
        &mut self,
        most: usize,
        fetcher: &mut Fetcher,
        workers: Option<&Workers>,
    ) -> Result<(Window, Vec<Finished>)> {
        let wanted = self.rows_left().min(most as u64) as usize;
        let window = self.gather(wanted, fetcher, workers)?;
        let finish = move |lane: &mut Lane, _: Helping<'_>| {
            lane.finished = Some(lane.decoder.finish(window.rows)?);
            Ok(())
        };
        run(&self.lanes, workers, finish, || Ok(()))?;
        if window.rows < wanted {
            // Stored sizes say little about a column of repeats, so go by what each has given.
            let given = self
                .lanes
                .iter()
                .map(|lane| lock(lane).decoder.given_bytes as f64);
            let shares = allowances(fetcher.budget().limit() / 8, given, 0.875);
            for (lane, allowance) in self.lanes.iter().zip(shares) {
                lock(lane).decoder.allowance = allowance;
            }
        }
        if self.returned.is_empty() {
            self.returned.start = window.first;
        }
        self.returned.end = window.last + 1;
        self.left.start += window.rows as u64;
        let finished = self
            .lanes
            .iter()
            .filter_map(|lane| lock(lane).finished.take());
        Ok((window, finished.collect()))
    }

    /// Has every column gather the next `rows` rows, or as many as fit in memory.
    pub(super) fn gather(
        &mut self,
        rows: usize,
        fetcher: &mut Fetcher,
        workers: Option<&Workers>,
    ) -> Result<Window> {
        let mut window = Window::new(
            &self.selection,
            self.left.start..self.left.start + rows as u64,
        );
        // Some may still be full of the rows that an earlier batch left.
        self.shorten(&mut window);
        match fetcher.policy.column_by_column {
            true => self.gather_each(&mut window, fetcher)?,
            false => self.gather_together(&mut window, fetcher, workers)?,
        }
        Ok(window)
    }

    /// For pages that do not fit in memory together: gathers as many rows as half of the limit holds,
    /// with one column's pages open at a time. The scan then ends with those rows.
    pub(super) fn gather_stripe(&mut self, fetcher: &mut Fetcher) -> Result<()> {
        let (limit, start) = (fetcher.budget().limit(), self.left.start);
        let mut window = Window::new(
            &self.selection,
            start..start + self.rows_left().min(1 << 30),
        );
        let shares = Vec::from_iter(first_allowances(limit / 2, &self.feeds.each));
        let (room, mut reopened) = (fetcher.policy.read_ahead, 0);
        for ((feed, lane), share) in self.feeds.each.iter_mut().zip(&*self.lanes).zip(shares) {
            let lane = &mut *lock(lane);
            lane.decoder.allowance = share;
            gather_one(feed, lane, &mut window, fetcher, room)?;
            reopened += lane.close();
            feed.close();
            if reopened / MOST_REOPENED > limit {
                return Err(Error::limit_exceeded(format_args!(
                    "a page of each column takes over {MOST_REOPENED} times the memory limit of {limit}"
                ))
                .with_remedy(Remedy::MoreMemory));
            }
        }
        self.left.end = start + window.rows as u64;
        Ok(())
    }

    fn gather_each(&mut self, window: &mut Window, fetcher: &mut Fetcher) -> Result<()> {
        let room = fetcher.policy.read_ahead / self.lanes.len().max(1);
        let mut columns = self.feeds.each.iter_mut().zip(&*self.lanes);
        columns
            .try_for_each(|(feed, lane)| gather_one(feed, &mut lock(lane), window, fetcher, room))
    }

    /// With workers, the read-ahead is two halves: one is fetched while the other is decoded.
    fn gather_together(
        &mut self,
        window: &mut Window,
        fetcher: &mut Fetcher,
        workers: Option<&Workers>,
    ) -> Result<()> {
        // An earlier row group's round may have fetched for this one.
        if self.feeds.each.iter().any(Feed::has_ready) {
            let fetched = collect(&mut self.feeds.each, workers);
            self.hand_over(fetched);
        }
        let read_ahead = fetcher.policy.read_ahead;
        let most = workers.map_or(read_ahead, |_| read_ahead / 2);
        while !self.all(|lane| lane.decoder.has(*window)) {
            // Fetching waits until no column can go on, when the most read-ahead is free.
            if self.all(|lane| lane.decoder.has(*window) || lane.is_starved(*window)) {
                let room = self.room(read_ahead);
                for (feed, lane) in self.feeds.each.iter_mut().zip(&*self.lanes) {
                    if lock(lane).is_starved(*window) {
                        feed.claim_needed()?;
                    }
                }
                let fetched = fetch(fetcher, &mut self.feeds.each, room.min(most), workers)?;
                self.hand_over(fetched);
            }
            let tops_up = workers.is_some() && most > 0 && self.room(read_ahead) >= most;
            let (rows, mut fetched) = (*window, Vec::new());
            let advance = move |lane: &mut Lane, helping: Helping<'_>| lane.advance(rows, helping);
            run(&self.lanes, workers, advance, || {
                if tops_up {
                    fetched = fetch(fetcher, &mut self.feeds.each, most, workers)?;
                }
                Ok(())
            })?;
            self.hand_over(fetched);
            self.shorten(window);
        }
        Ok(())
    }

    fn all(&self, test: impl Fn(&Lane) -> bool) -> bool {
        self.lanes.iter().all(|lane| test(&lock(lane)))
    }

    /// Tells each feed how many pages it may add, and returns the read-ahead that is free.
    fn room(&mut self, mut read_ahead: usize) -> usize {
        for (feed, lane) in self.feeds.each.iter_mut().zip(&*self.lanes) {
            let queue = &lock(lane).queue;
            feed.most_ready = self.feeds.most_waiting.saturating_sub(queue.len());
            read_ahead = read_ahead.saturating_sub(queue.bytes + feed.backlog());
        }
        read_ahead
    }

    fn hand_over(&self, fetched: Vec<Vec<Arc<Slot>>>) {
        for (lane, slots) in self.lanes.iter().zip(fetched) {
            lock(lane).queue.extend(slots);
        }
    }

    fn shorten(&self, window: &mut Window) {
        for lane in &*self.lanes {
            shorten(window, &lock(lane).decoder, &self.selection);
        }
    }
}

/// Has one column gather the window, and fetch for itself alone.
fn gather_one(
    feed: &mut Feed,
    lane: &mut Lane,
    window: &mut Window,
    fetcher: &mut Fetcher,
    room: usize,
) -> Result<()> {
    while !lane.decoder.has(*window) {
        if lane.is_starved(*window) {
            feed.claim_needed()?;
            fetcher.round(std::slice::from_mut(feed), room)?;
            lane.queue.extend(take_ready(feed));
        }
        lane.advance(*window, Helping::default())?;
        shorten(window, &lane.decoder, &feed.chunk.selection);
    }
    Ok(())
}

fn take_ready(feed: &mut Feed) -> impl Iterator<Item = Arc<Slot>> {
    let ready = feed.take_ready().into_iter();
    ready.map(|fetched| Slot::new(fetched, &feed.chunk))
}

/// Runs a round, and returns each feed's pages.
fn fetch(
    fetcher: &mut Fetcher,
    feeds: &mut [Feed],
    room: usize,
    workers: Option<&Workers>,
) -> Result<Vec<Vec<Arc<Slot>>>> {
    fetcher.round(feeds, room)?;
    Ok(collect(feeds, workers))
}

/// Each feed's pages, which workers may open from now on.
fn collect(feeds: &mut [Feed], workers: Option<&Workers>) -> Vec<Vec<Arc<Slot>>> {
    let fetched = Vec::from_iter(
        feeds
            .iter_mut()
            .map(|feed| Vec::from_iter(take_ready(feed))),
    );
    for slot in fetched.iter().flatten() {
        if let (Some(workers), Some(rows)) = (workers, &slot.rows) {
            workers.offer(rows.start, slot.open_bytes, Arc::<Slot>::downgrade(slot));
        }
    }
    fetched
}

/// Ends the window where a full column stopped.
fn shorten(window: &mut Window, decoder: &ColumnDecoder, selection: &Selection) {
    if let Some(end) = decoder.full_at().filter(|&end| end <= window.last) {
        *window = Window::new(selection, selection.rank(window.first)..selection.rank(end));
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
