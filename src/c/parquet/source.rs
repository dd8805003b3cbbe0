//! A host's file system and its memory, as C hands them over: a context and functions on it.

use std::io;

use libc::c_void;

use crate::c::status::{ROWSIFT_OK, rowsift_error, rowsift_status};
use crate::error::{Error, Result};
use crate::parquet::{ReadRequest, Source};

/// A range of the file, and the room for it.
#[repr(C)]
pub struct rowsift_read_request {
    /// Where the range starts.
    pub offset: u64,
    /// Its length, which is never 0.
    pub len: usize,
    /// Room for `len` bytes, valid until the read function returns.
    pub buffer: *mut u8,
}

/// Fills every request's buffer wholly, and returns ROWSIFT_OK. The requests are ascending,
/// disjoint and inside the file.
///
/// Any other result fails the caller with ROWSIFT_IO and the message written to `error`, which is
/// also how a host cancels. It runs on the thread that called rowsift, and concurrently if readers
/// share it. It must not unwind, nor use the reader that called it.
pub type rowsift_read_fn = Option<
    unsafe extern "C" fn(
        context: *mut c_void,
        requests: *const rowsift_read_request,
        count: usize,
        error: *mut rowsift_error,
    ) -> rowsift_status,
>;

/// Lets go of a context. It runs exactly once, even if opening fails: on the thread that releases
/// the last handle that needs the context. NULL means that there is nothing to do.
pub type rowsift_release_fn = Option<unsafe extern "C" fn(context: *mut c_void)>;

/// Releases the host's context when it is dropped. Make it before anything can fail.
pub(super) struct Context {
    pointer: *mut c_void,
    release: rowsift_release_fn,
}

// SAFETY: the header tells the host that its functions run on any thread that calls rowsift.
unsafe impl Send for Context {}
// SAFETY: and that they run concurrently if readers that share them do.
unsafe impl Sync for Context {}

impl Context {
    /// # Safety
    /// `release` may be called with `pointer`, once.
    pub(super) unsafe fn new(pointer: *mut c_void, release: rowsift_release_fn) -> Self {
        Self { pointer, release }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        if let Some(release) = self.release {
            // SAFETY: promised to `new`.
            unsafe { release(self.pointer) };
        }
    }
}

/// Bytes that live until their context is released. A reference to them would outlast them, while
/// this is being dropped.
pub(super) struct HostMemory {
    bytes: *const [u8],
    _context: Context,
}

// SAFETY: the bytes never change, and the context may be released on any thread.
unsafe impl Send for HostMemory {}

impl HostMemory {
    /// # Safety
    /// `bytes` live, unchanged, until `context` is released.
    pub(super) unsafe fn new(context: Context, bytes: *const [u8]) -> Self {
        let _context = context;
        Self { bytes, _context }
    }
}

impl AsRef<[u8]> for HostMemory {
    fn as_ref(&self) -> &[u8] {
        // SAFETY: promised to `new`, and `self` holds the context.
        unsafe { &*self.bytes }
    }
}

pub(super) struct HostSource {
    context: Context,
    size: u64,
    read: rowsift_read_fn,
    is_local: bool,
}

impl HostSource {
    /// # Safety
    /// `read` may be called with the context, as [`rowsift_read_fn`] describes.
    pub(super) unsafe fn new(
        context: Context,
        size: u64,
        read: rowsift_read_fn,
        is_local: bool,
    ) -> Result<Self> {
        match read {
            Some(_) => Ok(Self {
                context,
                size,
                read,
                is_local,
            }),
            None => Err(Error::invalid_argument("`read` is NULL")),
        }
    }
}

impl Source for HostSource {
    fn size(&self) -> u64 {
        self.size
    }

    fn is_local(&self) -> bool {
        self.is_local
    }

    fn read(&self, requests: &mut [ReadRequest<'_>]) -> io::Result<()> {
        let raw = Vec::from_iter(requests.iter_mut().map(|request| rowsift_read_request {
            offset: request.offset,
            len: request.buffer.len(),
            buffer: request.buffer.as_mut_ptr(),
        }));
        let mut error = rowsift_error { message: [0; 512] };
        let read = self.read.expect("`new` checked it");
        // SAFETY: promised to `new`, and every buffer is as long as its request says.
        let status = unsafe {
            read(
                self.context.pointer,
                raw.as_ptr(),
                raw.len(),
                &raw mut error,
            )
        };
        if status == ROWSIFT_OK {
            return Ok(());
        }
        // The host may have left out the NUL, or written something that is not UTF-8.
        let bytes: &[u8] = bytemuck::cast_slice(&error.message);
        let text = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
        Err(io::Error::other(match String::from_utf8_lossy(text) {
            message if message.is_empty() => format!("the read function returned {status}"),
            message => message.into_owned(),
        }))
    }
}
