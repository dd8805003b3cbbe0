//! How the arguments and results of natives cross. Each Rust type stands for one Java type.

use jni::objects::{JByteArray, JByteBuffer, JIntArray, JLongArray, JObject, JObjectArray};
use jni::refs::Reference;
use jni::sys::jobject;

use super::call::Call;
use super::{arrays, handles};
use crate::error::{Error, Result};

/// A type whose values cross as a `Raw`. The default of that is null, or a handle of 0.
pub(super) trait JavaType {
    type Raw: Copy + Default + PartialEq;
    const SIGNATURE: &'static str;
}

pub(super) trait Argument<'a>: JavaType + Sized {
    /// # Safety
    /// `raw` is what Java passed for this type, to `call`.
    unsafe fn from_java(call: &mut Call<'a>, raw: Self::Raw) -> Result<Self>;

    /// The `SourceAdapter`, if that is what `raw` is.
    fn adapter(_raw: Self::Raw) -> Option<jobject> {
        None
    }
}

pub(super) trait Returned: JavaType {
    fn into_java(self, call: &mut Call<'_>) -> Result<Self::Raw>;
}

/// A `SourceAdapter`, or null. What its source threw becomes the cause of the call's exception.
pub(super) struct Adapter<'a>(pub(super) JObject<'a>);

macro_rules! java_types {
    ($($(@$generic:ident)? $type:ty: $raw:ty, $signature:literal;)*) => {$(
        impl$(<$generic>)? JavaType for $type {
            type Raw = $raw;
            const SIGNATURE: &'static str = $signature;
        }
    )*};
}

java_types! {
    (): (), "V";
    bool: bool, "Z";
    u32: u32, "I";
    u64: u64, "J";
    @T &T: u64, "J";
    @T &mut T: u64, "J";
    @T Box<T>: u64, "J";
    Vec<u8>: jobject, "[B";
    Vec<u64>: jobject, "[J";
    JByteArray<'_>: jobject, "[B";
    JIntArray<'_>: jobject, "[I";
    JLongArray<'_>: jobject, "[J";
    JObjectArray<'_>: jobject, "[Ljava/lang/Object;";
    JByteBuffer<'_>: jobject, "Ljava/nio/ByteBuffer;";
    Adapter<'_>: jobject, "Ljava/lang/Object;";
}

impl<T: JavaType> JavaType for Option<T> {
    type Raw = T::Raw;
    const SIGNATURE: &'static str = T::SIGNATURE;
}

impl<'a, T: Argument<'a>> Argument<'a> for Option<T> {
    unsafe fn from_java(call: &mut Call<'a>, raw: T::Raw) -> Result<Self> {
        // SAFETY: the caller vouches for `raw`.
        let present = || unsafe { T::from_java(call, raw) };
        (raw != T::Raw::default()).then(present).transpose()
    }
}

impl<T: Returned> Returned for Option<T> {
    fn into_java(self, call: &mut Call<'_>) -> Result<T::Raw> {
        self.map_or(Ok(T::Raw::default()), |value| value.into_java(call))
    }
}

macro_rules! scalars {
    ($($type:ty),*) => {$(
        impl Argument<'_> for $type {
            unsafe fn from_java(_: &mut Call<'_>, raw: Self) -> Result<Self> {
                Ok(raw)
            }
        }

        impl Returned for $type {
            fn into_java(self, _: &mut Call<'_>) -> Result<Self> {
                Ok(self)
            }
        }
    )*};
}
scalars!((), bool, u32, u64);

macro_rules! references {
    ($($type:ident),*) => {$(
        impl<'a> Argument<'a> for $type<'a> {
            unsafe fn from_java(_: &mut Call<'a>, raw: jobject) -> Result<Self> {
                // SAFETY: the signature gives it this type, and it lives as long as the call.
                (!raw.is_null()).then(|| unsafe { Self::kind_from_raw(raw) }).ok_or_else(null)
            }
        }

        impl Returned for $type<'_> {
            fn into_java(self, _: &mut Call<'_>) -> Result<jobject> {
                Ok(self.into_raw())
            }
        }
    )*};
}
references!(JByteArray, JIntArray, JLongArray, JObjectArray, JByteBuffer);

impl<'a, T: Sync> Argument<'a> for &'a T {
    unsafe fn from_java(_: &mut Call<'a>, raw: u64) -> Result<Self> {
        // SAFETY: Java holds the handle, which was a `Box<T>`, until the call returns.
        unsafe { (raw as *const T).as_ref() }.ok_or_else(null)
    }
}

impl<'a, T: Send> Argument<'a> for &'a mut T {
    unsafe fn from_java(_: &mut Call<'a>, raw: u64) -> Result<Self> {
        // SAFETY: Java holds the handle, which was a `Box<T>`, for this call alone.
        unsafe { (raw as *mut T).as_mut() }.ok_or_else(null)
    }
}

impl<T: Send + 'static> Returned for Box<T> {
    fn into_java(self, _: &mut Call<'_>) -> Result<u64> {
        Ok(handles::lend(self))
    }
}

/// A vector is a copy of a whole array.
macro_rules! vectors {
    ($($element:ty: $array:ident, $new:ident;)*) => {$(
        impl Argument<'_> for Vec<$element> {
            unsafe fn from_java(call: &mut Call<'_>, raw: jobject) -> Result<Self> {
                // SAFETY: both stand for the same Java type.
                let array = unsafe { $array::from_java(call, raw) }?;
                call.with_env(|env, _| arrays::copy_of(env, &array))
            }
        }

        impl Returned for Vec<$element> {
            fn into_java(self, call: &mut Call<'_>) -> Result<jobject> {
                call.with_env(|env, class| Ok(arrays::$new(env, class, &self)?.into_raw()))
            }
        }
    )*};
}
vectors! {
    u8: JByteArray, new_bytes;
    u64: JLongArray, new_longs;
}

impl<'a> Argument<'a> for Adapter<'a> {
    unsafe fn from_java(_: &mut Call<'a>, raw: jobject) -> Result<Self> {
        // SAFETY: an argument lives as long as the call.
        Ok(Self(unsafe { JObject::kind_from_raw(raw) }))
    }

    fn adapter(raw: jobject) -> Option<jobject> {
        Some(raw)
    }
}

#[cold]
fn null() -> Error {
    Error::invalid_argument("an argument is null")
}
