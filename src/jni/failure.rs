//! The errors of work that uses the JVM.
//!
//! A Java exception stays pending, and travels up as an error whose text nobody sees.

use crate::error::Error;

pub(super) type Fallible<T> = std::result::Result<T, Failure>;

/// An [`Error`] that `?` also makes of the `jni` crate's, which our public type must not name.
pub(super) struct Failure(pub(super) Error);

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<jni::errors::Error> for Failure {
    #[cold]
    fn from(error: jni::errors::Error) -> Self {
        Self(Error::internal(error).within("the JVM refused a call, or ran out of memory or stack"))
    }
}
