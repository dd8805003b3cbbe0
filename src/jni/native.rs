//! Makes natives of plain functions, and exceptions of their errors and panics.

use std::error::Error as _;
use std::ffi::c_void;
use std::io;

use jni_sys::{jobject, jvalue};

use super::env::{Env, Object};
use crate::error::{Error, ErrorKind};

/// A static native of the class `Native`.
pub(super) struct Native {
    /// Java's name for it is this in camel case.
    pub(super) name: &'static str,
    pub(super) parameters: &'static [&'static str],
    pub(super) returns: &'static str,
    pub(super) function: *mut c_void,
}

/// Defines the functions that it is given, and `natives()`, which lists an entry point for each.
///
/// A function takes an [`Env`], then [`Argument`](super::convert::Argument)s. Its Java signature
/// follows from their types, so the JVM refuses the library if the two sides disagree.
macro_rules! natives {
    ($(
        $(#[$attribute:meta])*
        fn $name:ident($env:tt: Env<'_> $(, $argument:ident: $type:ty)* $(,)?)
            -> Result<$returned:ty> $body:block
    )*) => {
        $(
            $(#[$attribute])*
            #[inline]
            fn $name($env: Env<'_> $(, $argument: $type)*) -> Result<$returned> $body
        )*

        pub(super) fn natives() -> Vec<$crate::jni::native::Native> {
            use $crate::jni::convert::{Argument, JavaType, Returned};
            use $crate::jni::native::{Native, raise};

            vec![$({
                unsafe extern "system" fn entry(
                    env: Env<'_>,
                    class: $crate::jni::env::Object<'_>,
                    $($argument: <$type as JavaType>::Raw),*
                ) -> <$returned as JavaType>::Raw {
                    let result = $crate::panic::guard(|| {
                        $(
                            // SAFETY: the JVM passes what the signature says.
                            let $argument = unsafe { <$type>::from_java(env, $argument) }?;
                        )*
                        $name(env $(, $argument)*)?.into_java(env)
                    });
                    result.unwrap_or_else(|error| {
                        let adapter = None$(.or(<$type as Argument>::adapter($argument)))*;
                        // SAFETY: a static native is passed its class.
                        unsafe { raise(env, class, &error, adapter) };
                        <$returned as JavaType>::NOTHING
                    })
                }
                Native {
                    name: stringify!($name),
                    parameters: &[$(<$type as JavaType>::SIGNATURE),*],
                    returns: <$returned as JavaType>::SIGNATURE,
                    function: entry as *mut std::ffi::c_void,
                }
            }),*]
        }
    };
}
pub(super) use natives;

/// Leaves an exception pending: the one that already is, or else the one for `error`.
///
/// # Safety
/// `class` is `Native`, and `adapter` is an argument of this call.
#[cold]
pub(super) unsafe fn raise(
    env: Env<'_>,
    class: Object<'_>,
    error: &Error,
    adapter: Option<jobject>,
) {
    if env.exception_pending() {
        return;
    }
    // Whichever step fails, it has thrown.
    let _ = env
        .new_bytes(error.to_string().as_bytes())
        .and_then(|text| {
            let arguments = [
                jvalue { i: code(error) },
                jvalue { l: text.raw() },
                jvalue {
                    l: adapter.unwrap_or_default(),
                },
            ];
            // SAFETY: the arguments fit the signature.
            unsafe { env.call_static(class, (c"raise", c"(I[BLjava/lang/Object;)V"), &arguments) }
        });
}

/// The constants of `Native`.
fn code(error: &Error) -> i32 {
    let cause = error.source().and_then(|cause| cause.downcast_ref());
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
