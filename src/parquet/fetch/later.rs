//! The row groups after the one that is being read, whose pages may share its trips to the source.
//!
//! Each is fetched whole or not at all, so looking ahead never splits its requests between rounds.

use std::collections::VecDeque;
use std::ops::Range;

use super::feed::Feed;
use super::group::Feeds;
use super::policy::Policy;

#[derive(Default)]
pub(crate) struct Later {
    groups: VecDeque<Feeds>,
    /// The read-ahead that each of the first groups has taken.
    costs: VecDeque<usize>,
    /// Their sum.
    pub(super) bytes: usize,
    /// Whether the next group did not fit. It is fetched once it is entered.
    is_blocked: bool,
}

impl Later {
    /// `groups` ascend. Together they may have as many pages waiting as one alone.
    pub(super) fn new(mut groups: VecDeque<Feeds>) -> Self {
        let count = groups.len();
        for group in &mut groups {
            let most = (group.most_waiting / count).max(1);
            (group.each.iter_mut()).for_each(|feed| feed.most_ready = most);
        }
        Self {
            groups,
            ..Self::default()
        }
    }

    /// The feeds of the group that holds `row`, if it has them. Those before it are dropped.
    pub(super) fn take(&mut self, row: u64) -> Option<Feeds> {
        while let Some(mut group) = self.groups.pop_front() {
            match self.costs.pop_front() {
                Some(cost) => self.bytes -= cost,
                None => self.is_blocked = false,
            }
            if group.rows.contains(&row) {
                for feed in &mut group.each {
                    feed.most_ready = group.most_waiting;
                    feed.seek(row);
                }
                return Some(group);
            }
        }
        None
    }

    /// Has the next groups claim all that they want, for as long as it fits in `room`. Returns which
    /// they are, and the gaps that they have allowed for.
    pub(super) fn admit(&mut self, policy: &Policy, room: &mut usize) -> (Range<usize>, usize) {
        let (first, mut gaps) = (self.costs.len(), 0);
        while !self.is_blocked
            && let Some(group) = self.groups.get_mut(self.costs.len())
        {
            let plan = policy.plan(&mut group.each, *room);
            if plan.is_complete {
                self.costs.push_back(*room - plan.room);
                self.bytes += *room - plan.room;
                (*room, gaps) = (plan.room, gaps + plan.gaps);
            } else {
                group.each.iter_mut().for_each(Feed::withdraw_claims);
                self.is_blocked = true;
            }
        }
        (first..self.costs.len(), gaps)
    }

    pub(super) fn feeds(&mut self, groups: Range<usize>) -> impl Iterator<Item = &mut Feed> {
        (self.groups.range_mut(groups)).flat_map(|group| &mut group.each)
    }
}
