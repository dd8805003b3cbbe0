//! How far decompression has got, and why it can get no further.

/// The bytes of a stream that have been read, its leading length included, and those written.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Progress {
    pub(crate) read: usize,
    pub(crate) written: usize,
}

pub(super) const CUT_SHORT: &str = "it ends inside an element";
pub(super) const TOO_LONG: &str = "it is longer than its header says";
pub(super) const OUTSIDE: &str = "a copy starts outside the bytes before it";
