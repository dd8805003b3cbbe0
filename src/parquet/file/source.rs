//! Where a file's bytes come from.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::UNIX_EPOCH;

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

    /// Whether a request is as cheap as one to a local disk. The default is that it may cross a
    /// network, so that much is fetched in few calls.
    ///
    /// A local source is read as a path is: a little at a time, with no unwanted bytes between
    /// pages, so that each is decoded while it is still in the processor's cache.
    fn is_local(&self) -> bool {
        false
    }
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

impl<'a> ReadRequest<'a> {
    /// A request as a reader makes them, to test a [`Source`] with.
    pub fn new(offset: u64, buffer: &'a mut [u8]) -> Self {
        Self { offset, buffer }
    }
}

/// A file's bytes.
#[derive(Clone)]
pub(crate) enum Storage {
    /// Pages are used where they lie.
    Memory(Bytes),
    /// The source is asked about itself only once.
    Source {
        source: Arc<dyn Source>,
        size: u64,
        is_local: bool,
    },
}

impl Storage {
    pub(super) fn new(source: Arc<dyn Source>) -> Self {
        Self::Source {
            size: source.size(),
            is_local: source.is_local(),
            source,
        }
    }

    pub(super) fn size(&self) -> u64 {
        match self {
            Self::Memory(bytes) => bytes.len() as u64,
            Self::Source { size, .. } => *size,
        }
    }

    pub(crate) fn is_local(&self) -> bool {
        matches!(self, Self::Memory(_) | Self::Source { is_local: true, .. })
    }

    pub(crate) fn read(&self, requests: &mut [ReadRequest<'_>]) -> Result<()> {
        match self {
            Self::Memory(bytes) => {
                for ReadRequest { offset, buffer } in requests {
                    buffer.copy_from_slice(&bytes[*offset as usize..][..buffer.len()]);
                }
                Ok(())
            }
            Self::Source { source, .. } => source.read(requests).map_err(Error::io),
        }
    }
}

/// A file read by position, so that its readers share no cursor.
pub(crate) struct LocalFile {
    file: File,
    size: u64,
    /// In nanoseconds since 1970, or 0 if the system does not say.
    pub(super) modified: u128,
}

impl LocalFile {
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        // Opening a pipe would wait for a writer.
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        let modified = metadata.modified().unwrap_or(UNIX_EPOCH);
        Ok(Self {
            size: metadata.len(),
            modified: (modified.duration_since(UNIX_EPOCH).unwrap_or_default()).as_nanos(),
            file,
        })
    }

    #[cfg(unix)]
    fn fill(&self, request: &mut ReadRequest<'_>) -> io::Result<()> {
        std::os::unix::fs::FileExt::read_exact_at(&self.file, request.buffer, request.offset)
    }

    #[cfg(windows)]
    fn fill(&self, request: &mut ReadRequest<'_>) -> io::Result<()> {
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

impl Source for LocalFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn read(&self, requests: &mut [ReadRequest<'_>]) -> io::Result<()> {
        requests
            .iter_mut()
            .try_for_each(|request| self.fill(request))
    }

    fn is_local(&self) -> bool {
        true
    }
}
