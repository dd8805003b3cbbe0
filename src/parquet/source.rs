//! Where a file's bytes come from.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;

use bytes::Bytes;

use crate::error::{Error, Result};

/// A file in the host's own file system.
///
/// It is read only on the thread that called the file or the reader, and from several threads at
/// once only if readers that share it are used at once.
pub trait Source: Send + Sync {
    /// The file's length in bytes.
    fn size(&self) -> u64;

    /// Fills every request's buffer wholly, or fails. Failing is also how a host cancels.
    ///
    /// The requests are ascending, disjoint, not empty, and inside the file.
    fn read(&self, requests: &mut [ReadRequest<'_>]) -> io::Result<()>;
}

/// A range of the file, and the room for it.
#[derive(Debug)]
#[non_exhaustive]
pub struct ReadRequest<'a> {
    /// Where the range starts.
    pub offset: u64,
    /// As long as the range.
    pub buffer: &'a mut [u8],
}

/// A file's bytes, by what it costs to reach them.
#[derive(Clone)]
pub(super) enum Storage {
    /// Pages are used where they lie.
    Memory(Bytes),
    /// A request is cheap, so little is read ahead and pages are decoded while still in cache.
    Local(Arc<LocalFile>),
    /// A request may be a trip across a network.
    /// The source is asked for its size only once.
    Host(Arc<dyn Source>, u64),
}

impl Storage {
    pub(super) fn host(source: Arc<dyn Source>) -> Self {
        let size = source.size();
        Self::Host(source, size)
    }

    pub(super) fn size(&self) -> u64 {
        match self {
            Self::Memory(bytes) => bytes.len() as u64,
            Self::Local(file) => file.size,
            Self::Host(_, size) => *size,
        }
    }

    pub(super) fn is_host(&self) -> bool {
        matches!(self, Self::Host(..))
    }

    pub(super) fn read(&self, requests: &mut [ReadRequest<'_>]) -> Result<()> {
        match self {
            Self::Memory(bytes) => {
                for ReadRequest { offset, buffer } in requests {
                    buffer.copy_from_slice(&bytes[*offset as usize..][..buffer.len()]);
                }
                Ok(())
            }
            Self::Local(file) => requests
                .iter_mut()
                .try_for_each(|request| file.read(request)),
            Self::Host(source, _) => source.read(requests),
        }
        .map_err(Error::io)
    }
}

/// A file read by position, so that its readers share no cursor.
pub(super) struct LocalFile {
    file: File,
    size: u64,
}

impl LocalFile {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        // Opening a pipe would wait for a writer.
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        Ok(Self { file, size })
    }

    #[cfg(unix)]
    fn read(&self, request: &mut ReadRequest<'_>) -> io::Result<()> {
        std::os::unix::fs::FileExt::read_exact_at(&self.file, request.buffer, request.offset)
    }

    #[cfg(windows)]
    fn read(&self, request: &mut ReadRequest<'_>) -> io::Result<()> {
        use std::os::windows::fs::FileExt;
        let mut filled = 0;
        while filled < request.buffer.len() {
            let offset = request.offset + filled as u64;
            match self.file.seek_read(&mut request.buffer[filled..], offset)? {
                0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                read => filled += read,
            }
        }
        Ok(())
    }
}
