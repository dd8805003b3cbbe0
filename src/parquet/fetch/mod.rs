//! Which pages are wanted, and their bytes. All of it runs on the caller's thread, in rounds that
//! each make one call to the source.

mod chunks;
mod delivery;
mod dictionary;
mod feed;
mod indexed;
mod policy;
mod requests;
mod round;
mod walk;

pub(super) use self::chunks::{Feeds, open_feeds};
pub(super) use self::delivery::Fetched;
pub(super) use self::feed::Feed;
pub(super) use self::policy::Policy;
pub(super) use self::round::Fetcher;
