//! Which pages are wanted, and their bytes. All of it runs on the caller's thread, in rounds that
//! each make one call to the source.

mod chunks;
mod delivery;
mod dictionary;
mod enter;
mod feed;
mod group;
mod indexed;
mod indexes;
mod later;
mod memo;
mod policy;
mod requests;
mod round;
mod walk;

pub(super) use self::chunks::checked_chunks;
pub(super) use self::delivery::Fetched;
pub(super) use self::enter::Wanted;
pub(super) use self::feed::Feed;
pub(super) use self::group::Feeds;
pub(super) use self::indexes::{Located, fetch_indexes};
pub(super) use self::later::Later;
pub(super) use self::policy::Policy;
pub(super) use self::round::Fetcher;
