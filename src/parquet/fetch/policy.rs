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
    /// Whether a round may fetch for the row groups after the one that is being read.
    pub(crate) spans_groups: bool,
    merge_gap: usize,
    longest_request: usize,
}

/// What is left after some feeds have made their claims.
pub(super) struct Plan {
    pub(super) room: usize,
    /// The unwanted bytes that the claims allowed for, to join their requests.
    pub(super) gaps: usize,
    /// Whether they would claim no more if there were room.
    pub(super) is_complete: bool,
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
            spans_groups: !is_local && read_ahead > 0,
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

    /// Has the feeds claim `room` bytes ahead.
    pub(super) fn plan(&self, feeds: &mut [Feed], mut room: usize) -> Plan {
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
                return Plan {
                    is_complete: false,
                    room,
                    gaps,
                };
            };
            (room, gaps) = (rest, gaps + offer.gap);
            feed.claim(offer);
            turns.extend(turn(index, feed));
        }
        Plan {
            is_complete: true,
            room,
            gaps,
        }
    }
}
