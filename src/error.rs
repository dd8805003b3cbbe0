//! The one error type: a kind for programs and a message that names the cause for people.

use std::fmt;
use std::sync::Arc;

/// The result of every fallible call.
pub type Result<T> = std::result::Result<T, Error>;

/// What went wrong, in terms that a caller can act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The call itself is wrong. A reader is left as it was.
    InvalidArgument,
    /// The bytes are damaged, or are not in the named format.
    Corrupt,
    /// The input is valid, but uses something that rowsift does not read.
    Unsupported,
    /// The source failed. [`std::error::Error::source`] holds its error.
    Io,
    /// The input or the work is past a stated limit.
    LimitExceeded,
    /// A fault in rowsift.
    Internal,
}

/// A failure. The wording of its message may change between releases; its kind does not.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    source: Option<Arc<std::io::Error>>,
    remedy: Option<Remedy>,
}

/// What might have avoided a failure, where its kind does not say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Remedy {
    MoreMemory,
    /// Going through a column's pages in turn, in place of jumping to the wanted ones.
    PagesInTurn,
    /// Fetching all of a page, in place of the start that its wanted rows were thought to lie in.
    WholePages,
}

impl Error {
    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.to_string(),
            source: None,
            remedy: None,
        }))
    }

    pub(crate) fn invalid_argument(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::InvalidArgument, message)
    }

    pub(crate) fn corrupt(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Corrupt, message)
    }

    pub(crate) fn unsupported(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    pub(crate) fn limit_exceeded(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::LimitExceeded, message)
    }

    pub(crate) fn out_of_memory(bytes: usize) -> Self {
        Self::limit_exceeded(format_args!("out of memory: no room for {bytes} bytes"))
            .with_remedy(Remedy::MoreMemory)
    }

    pub(crate) fn internal(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Internal, message)
    }

    pub(crate) fn io(source: std::io::Error) -> Self {
        let mut error = Self::new(ErrorKind::Io, &source);
        error.0.source = Some(Arc::new(source));
        error
    }

    pub(crate) fn with_remedy(mut self, remedy: Remedy) -> Self {
        self.0.remedy = Some(remedy);
        self
    }

    pub(crate) fn remedy(&self) -> Option<Remedy> {
        self.0.remedy
    }

    /// Says where the failure happened, ahead of its cause.
    #[cold]
    pub(crate) fn within(mut self, place: impl fmt::Display) -> Self {
        self.0.message = format!("{place}: {}", self.0.message);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.source.as_deref().map(|source| source as _)
    }
}
