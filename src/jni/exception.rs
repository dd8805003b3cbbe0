//! The exception that a native's error becomes.

use std::error::Error as _;
use std::io;

use jni::objects::JObject;
use jni::strings::JNIString;
use jni::{Env, jni_sig, jni_str};

use super::arrays::new_bytes;
use super::call::Call;
use super::failure::{Failure, Fallible};
use super::raw::find_class;
use crate::error::{Error, ErrorKind};

impl<'a> Call<'a> {
    /// Leaves an exception pending: the one that already is, or else the one for `error`.
    #[cold]
    pub(super) fn raise(&mut self, error: &Error, adapter: &JObject<'_>) {
        let upcall = |env: &mut Env<'a>| -> Fallible<()> {
            let text = new_bytes(env, &self.class, error.to_string().as_bytes())?;
            let (name, signature) = (jni_str!("raise"), jni_sig!("(I[BLjava/lang/Object;)V"));
            let arguments = [code(error).into(), (&text).into(), adapter.into()];
            env.call_static_method(&self.class, name, signature, &arguments)?;
            Ok(())
        };
        let raised = self.env.with_env(|env| {
            upcall(env).or_else(|Failure(missing)| throw_unless_pending(env, &missing))
        });
        // It fails by throwing.
        drop(raised.into_outcome());
    }
}

/// The crate clears the `NoSuchMethodError` of a jar that lacks a member, so it is thrown anew.
pub(super) fn throw_unless_pending(env: &mut Env<'_>, missing: &Error) -> Fallible<()> {
    if !env.exception_check() {
        let class = find_class(env, jni_str!("java/lang/NoSuchMethodError"))?;
        env.throw_new(&class, JNIString::new(missing.to_string()))?;
    }
    Ok(())
}

/// The constants of `Native`.
fn code(error: &Error) -> i32 {
    let cause: Option<&io::Error> = error.source().and_then(|cause| cause.downcast_ref());
    // A failure of our own on the way to a source is not the source's.
    if let Some(own) = cause.and_then(|cause| cause.get_ref()?.downcast_ref()) {
        return code(own);
    }
    match error.kind() {
        ErrorKind::InvalidArgument => 1,
        ErrorKind::Corrupt => 2,
        ErrorKind::Unsupported => 3,
        ErrorKind::Io if cause.map(io::Error::kind) == Some(io::ErrorKind::NotFound) => 6,
        ErrorKind::Io => 4,
        ErrorKind::LimitExceeded => 5,
        ErrorKind::Internal => 7,
    }
}
