//! Keeps small allocations from failing under a cap on the process's address space.
//!
//! A `Box`, an `Arc` or a codec's state cannot be allocated fallibly, and a failure aborts the
//! process. So work that makes many of them asks first whether they will fit, and a large buffer is
//! refused while there is still room for the small things that follow it.

use crate::error::{Error, Result};

/// What stays free for allocations of a fixed size, and for the steps in which a heap grows.
const MARGIN: usize = 2 << 20;
/// How much may be allocated between two checks.
const STEP: usize = MARGIN / 4;
/// No more than the allocations of a fixed size that any call makes.
const SMALL: usize = 64 << 10;

/// Fails if the process is capped, and `bytes` more would leave it almost no room.
pub(crate) fn check(bytes: usize) -> Result<()> {
    match is_capped() && !can_map(bytes.saturating_add(MARGIN)) {
        true => Err(Error::out_of_memory(bytes)),
        false => Ok(()),
    }
}

/// The same, unless `bytes` are so few that asking would cost more than allocating them.
pub(crate) fn check_if_large(bytes: usize) -> Result<()> {
    if bytes > SMALL { check(bytes) } else { Ok(()) }
}

/// Checks the headroom for allocations as they are announced, once for every [`STEP`].
#[derive(Default)]
pub(crate) struct Meter {
    /// How much more may go unchecked.
    unchecked: usize,
}

impl Meter {
    /// For work that is mostly too small to be worth asking the system about.
    pub(crate) fn lazy() -> Self {
        Self { unchecked: SMALL }
    }

    /// `bytes` are about to be allocated, and `promised` more may be at any time.
    #[inline]
    pub(crate) fn announce(&mut self, bytes: usize, promised: usize) -> Result<()> {
        self.unchecked = match self.unchecked.checked_sub(bytes) {
            Some(rest) => rest,
            None if is_capped() => check(bytes.saturating_add(promised)).map(|()| STEP)?,
            None => usize::MAX,
        };
        Ok(())
    }
}

#[cfg(unix)]
fn is_capped() -> bool {
    [libc::RLIMIT_AS, libc::RLIMIT_DATA]
        .into_iter()
        .any(|resource| {
            let mut limit = libc::rlimit {
                rlim_cur: libc::RLIM_INFINITY,
                rlim_max: 0,
            };
            // SAFETY: it writes one `rlimit`, or nothing.
            unsafe { libc::getrlimit(resource, &raw mut limit) };
            limit.rlim_cur != libc::RLIM_INFINITY
        })
}

/// Asks the system and not the allocator, which might keep what it got.
#[cfg(unix)]
fn can_map(len: usize) -> bool {
    let access = libc::PROT_READ | libc::PROT_WRITE;
    let kind = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
    // SAFETY: the mapping is new, and is removed before anything knows of it.
    unsafe {
        let start = libc::mmap(std::ptr::null_mut(), len, access, kind, -1, 0);
        start != libc::MAP_FAILED && libc::munmap(start, len) == 0
    }
}

#[cfg(not(unix))]
fn is_capped() -> bool {
    false
}

#[cfg(not(unix))]
fn can_map(_: usize) -> bool {
    true
}
