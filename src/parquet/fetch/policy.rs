//! How a read trades bytes against requests, and so which pages go into a round.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::feed::Feed;
use super::requests::Joining;

#[derive(Clone, Copy)]
pub(crate) struct Policy {
    pub(crate) read_ahead: usize,
    /// Whether each column fetches alone, so that it decodes its page while that is still in cache.
    pub(crate) column_by_column: bool,
    merge_gap: usize,
    longest_request: usize,
}

impl Policy {
    /// `read_ahead` and `merge_gap` are the caller's choices, if it made them.
    pub(crate) fn new(
        is_local: bool,
        threads: usize,
        memory_limit: usize,
        read_ahead: Option<usize>,
        merge_gap: Option<usize>,
    ) -> Self {
        let (usual_read_ahead, usual_merge_gap) = match (is_local, threads) {
            (false, _) => (64 << 20, 1 << 20),
            (true, 1) => (256 << 10, 0),
            (true, _) => (8 << 20, 0),
        };
        let read_ahead = read_ahead.unwrap_or(usual_read_ahead).min(memory_limit / 8);
        let longest = match is_local {
            true => 256 << 10,
            false => read_ahead.max(8 << 20),
        };
        Self {
            read_ahead,
            column_by_column: is_local && threads == 1,
            merge_gap: merge_gap.unwrap_or(usual_merge_gap),
            longest_request: longest.min(memory_limit / 8),
        }
    }

    pub(super) fn joining(&self, spare: usize) -> Joining {
        Joining {
            widest_gap: self.merge_gap,
            longest: self.longest_request,
            spare,
        }
    }

    /// Has the feeds claim `room` bytes ahead. Returns the room for gaps.
    pub(super) fn plan(&self, feeds: &mut [Feed], mut room: usize) -> usize {
        let offer = |feed: &Feed| feed.offer(self.merge_gap);
        let turn = |index, feed: &Feed| offer(feed).map(|offer| Reverse((offer.row, index)));
        let turns = feeds
            .iter()
            .enumerate()
            .filter_map(|(index, feed)| turn(index, feed));
        let (mut turns, mut gaps) = (BinaryHeap::from_iter(turns), 0);
        while let Some(Reverse((_, index))) = turns.pop() {
            let feed = &mut feeds[index];
            let offer = offer(feed).expect("it has not changed");
            let Some(rest) = room.checked_sub(offer.len.saturating_add(offer.gap)) else {
                break;
            };
            (room, gaps) = (rest, gaps + offer.gap);
            feed.claim(offer);
            turns.extend(turn(index, feed));
        }
        room + gaps
    }
}
