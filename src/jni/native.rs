//! Makes natives of plain functions.
//!
//! The `jni` crate's `native_method!` would leave each native to turn its own handles into
//! references, and to pass its own panics and errors to `Native.raise`.

use std::ffi::c_void;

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
/// A function takes its [`Call`](super::call::Call), then [`Argument`](super::convert::Argument)s.
/// Its Java signature follows from their types, so the library fails to load if the two sides
/// disagree. One that returns a reference calls its lifetime `'a`.
macro_rules! natives {
    ($(
        $(#[$attribute:meta])*
        fn $name:ident$(<$life:lifetime>)?($call:tt: $context:ty $(, $argument:ident: $type:ty)* $(,)?)
            -> Result<$returned:ty> $body:block
    )*) => {
        $(
            $(#[$attribute])*
            #[inline]
            fn $name$(<$life>)?($call: $context $(, $argument: $type)*) -> Result<$returned> $body
        )*

        #[allow(clippy::extra_unused_lifetimes, unused_lifetimes)]
        pub(super) fn natives<'a>() -> Vec<$crate::jni::native::Native> {
            use ::jni::objects::{JClass, JObject};
            use ::jni::refs::Reference;
            use $crate::jni::convert::{Argument, JavaType, Returned};

            vec![$({
                unsafe extern "system" fn entry<'a>(
                    env: ::jni::EnvUnowned<'a>,
                    class: JClass<'a>,
                    $($argument: <$type as JavaType>::Raw),*
                ) -> <$returned as JavaType>::Raw {
                    let call = &mut Call { env, class };
                    let result = $crate::panic::guard(|| {
                        $(
                            // SAFETY: the JVM passes what the signature says.
                            let $argument = unsafe { <$type>::from_java(call, $argument) }?;
                        )*
                        $name(call $(, $argument)*)?.into_java(call)
                    });
                    result.unwrap_or_else(|error| {
                        let adapter = None$(.or(<$type as Argument>::adapter($argument)))*;
                        // SAFETY: it is an argument of this call, or null.
                        let adapter = unsafe { JObject::kind_from_raw(adapter.unwrap_or_default()) };
                        call.raise(&error, &adapter);
                        Default::default()
                    })
                }
                $crate::jni::native::Native {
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
