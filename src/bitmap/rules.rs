//! How much of what a bitmap says twice must agree.
//!
//! The readers of Delta, Iceberg and Paimon never look at a container's offset, at the cardinality
//! of a run container, or past the end of the bitmap. So a writer can get those wrong unnoticed, and
//! its tables still have one meaning. Where there is no checksum, they are the only sign of damage.

use super::input::Input;
use crate::error::Result;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rules {
    /// A bare bitmap, which some readers enter by its offsets. Everything must agree.
    Bare,
    /// An inline deletion vector. Its offsets are ignored, and zeros may follow it.
    Inline,
    /// A deletion vector whose CRC is right. All that its readers ignore is ignored.
    Checksummed,
}

impl Rules {
    /// Checks what follows a bitmap.
    #[inline]
    pub(super) fn finish(self, input: Input<'_>) -> Result<()> {
        match self {
            Self::Checksummed => Ok(()),
            Self::Inline if input.rest().iter().all(|&byte| byte == 0) => Ok(()),
            Self::Inline | Self::Bare => input.finish(),
        }
    }
}
