//! How the arguments and results of natives cross. Each Rust type stands for one Java type.

use std::ptr;

use jni_sys::jobject;

use super::env::{Array, Env, Object};
use crate::error::{Error, Result};

/// A type whose values cross as a `Raw`.
pub(super) trait JavaType {
    type Raw: Copy;
    const SIGNATURE: &'static str;
    /// What a native returns when it throws.
    const NOTHING: Self::Raw;
}

pub(super) trait Argument<'a>: JavaType + Sized {
    /// # Safety
    /// `raw` is what Java passed for this type, to a call that lasts for `'a`.
    unsafe fn from_java(env: Env<'a>, raw: Self::Raw) -> Result<Self>;

    /// The `SourceAdapter`, if that is what `raw` is.
    fn adapter(_raw: Self::Raw) -> Option<jobject> {
        None
    }
}

pub(super) trait Returned: JavaType {
    fn into_java(self, env: Env<'_>) -> Result<Self::Raw>;
}

/// A `SourceAdapter`, or null. What its source threw becomes the cause of the call's exception.
#[derive(Clone, Copy)]
pub(super) struct Adapter<'a>(pub(super) Option<Object<'a>>);

/// An `Object[]`.
pub(super) struct Objects<'a>(pub(super) Object<'a>);

/// A local reference to a `ByteBuffer`.
pub(super) struct ByteBuffer(pub(super) jobject);

macro_rules! java_types {
    ($($(@$generic:ident)? $type:ty: $raw:ty = $nothing:expr, $signature:literal;)*) => {$(
        impl$(<$generic>)? JavaType for $type {
            type Raw = $raw;
            const SIGNATURE: &'static str = $signature;
            const NOTHING: $raw = $nothing;
        }
    )*};
}

java_types! {
    (): () = (), "V";
    bool: u8 = 0, "Z";
    u32: u32 = 0, "I";
    u64: u64 = 0, "J";
    @T &T: u64 = 0, "J";
    @T &mut T: u64 = 0, "J";
    @T Box<T>: u64 = 0, "J";
    Vec<u8>: jobject = ptr::null_mut(), "[B";
    Vec<u64>: jobject = ptr::null_mut(), "[J";
    Array<'_, u8>: jobject = ptr::null_mut(), "[B";
    Array<'_, u32>: jobject = ptr::null_mut(), "[I";
    Array<'_, u64>: jobject = ptr::null_mut(), "[J";
    Adapter<'_>: jobject = ptr::null_mut(), "Ljava/lang/Object;";
    Objects<'_>: jobject = ptr::null_mut(), "[Ljava/lang/Object;";
    ByteBuffer: jobject = ptr::null_mut(), "Ljava/nio/ByteBuffer;";
}

/// `None` is null, or a handle of 0.
impl<T: JavaType> JavaType for Option<T> {
    type Raw = T::Raw;
    const SIGNATURE: &'static str = T::SIGNATURE;
    const NOTHING: T::Raw = T::NOTHING;
}

impl<'a, T: Argument<'a, Raw: PartialEq>> Argument<'a> for Option<T> {
    unsafe fn from_java(env: Env<'a>, raw: T::Raw) -> Result<Self> {
        // SAFETY: the caller vouches for `raw`.
        let present = || unsafe { T::from_java(env, raw) };
        (raw != T::NOTHING).then(present).transpose()
    }
}

impl<T: Returned> Returned for Option<T> {
    fn into_java(self, env: Env<'_>) -> Result<T::Raw> {
        self.map_or(Ok(T::NOTHING), |value| value.into_java(env))
    }
}

macro_rules! scalars {
    ($($type:ty),*) => {$(
        impl Argument<'_> for $type {
            unsafe fn from_java(_: Env<'_>, raw: Self) -> Result<Self> {
                Ok(raw)
            }
        }

        impl Returned for $type {
            fn into_java(self, _: Env<'_>) -> Result<Self> {
                Ok(self)
            }
        }
    )*};
}
scalars!((), u32, u64);

impl Argument<'_> for bool {
    unsafe fn from_java(_: Env<'_>, raw: u8) -> Result<Self> {
        Ok(raw != 0)
    }
}

impl Returned for bool {
    fn into_java(self, _: Env<'_>) -> Result<u8> {
        Ok(self.into())
    }
}

impl<'a, T: Sync> Argument<'a> for &'a T {
    unsafe fn from_java(_: Env<'a>, raw: u64) -> Result<Self> {
        // SAFETY: Java holds the handle, which was a `Box<T>`, until the call returns.
        unsafe { (raw as *const T).as_ref() }.ok_or_else(null)
    }
}

impl<'a, T: Send> Argument<'a> for &'a mut T {
    unsafe fn from_java(_: Env<'a>, raw: u64) -> Result<Self> {
        // SAFETY: Java holds the handle, which was a `Box<T>`, for this call alone.
        unsafe { (raw as *mut T).as_mut() }.ok_or_else(null)
    }
}

impl<T: Send> Returned for Box<T> {
    fn into_java(self, _: Env<'_>) -> Result<u64> {
        Ok(Box::into_raw(self) as u64)
    }
}

impl<'a, T: bytemuck::Pod> Argument<'a> for Array<'a, T>
where
    Self: JavaType<Raw = jobject>,
{
    unsafe fn from_java(env: Env<'a>, raw: jobject) -> Result<Self> {
        // SAFETY: the signature makes it an array of that width.
        unsafe { Ok(Array::new(env, Object::from_raw(raw).ok_or_else(null)?)) }
    }
}

/// A copy of the whole array.
impl Argument<'_> for Vec<u8> {
    unsafe fn from_java(env: Env<'_>, raw: jobject) -> Result<Self> {
        // SAFETY: both stand for the same Java type.
        let array = unsafe { Array::<u8>::from_java(env, raw) }?;
        array.copy(0, array.len() as u32)
    }
}

impl Returned for Vec<u8> {
    fn into_java(self, env: Env<'_>) -> Result<jobject> {
        env.new_bytes(&self).map(Object::raw)
    }
}

impl Returned for Vec<u64> {
    fn into_java(self, env: Env<'_>) -> Result<jobject> {
        env.new_longs(&self).map(Object::raw)
    }
}

impl<'a> Argument<'a> for Adapter<'a> {
    unsafe fn from_java(_: Env<'a>, raw: jobject) -> Result<Self> {
        // SAFETY: an argument lives as long as the call.
        Ok(Self(unsafe { Object::from_raw(raw) }))
    }

    fn adapter(raw: jobject) -> Option<jobject> {
        Some(raw)
    }
}

impl<'a> Argument<'a> for Objects<'a> {
    unsafe fn from_java(_: Env<'a>, raw: jobject) -> Result<Self> {
        // SAFETY: an argument lives as long as the call.
        unsafe { Object::from_raw(raw) }.map(Self).ok_or_else(null)
    }
}

impl Returned for ByteBuffer {
    fn into_java(self, _: Env<'_>) -> Result<jobject> {
        Ok(self.0)
    }
}

#[cold]
pub(super) fn null() -> Error {
    Error::invalid_argument("an argument is null")
}
