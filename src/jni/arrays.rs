//! Copies between Java's arrays and ours, with no allocation whose failure aborts the process.
//!
//! New arrays are made by a method of ours in Java, so that running out of heap there stays the
//! JVM's own `Error`: see [`raw`](super::raw).

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use jni::objects::{JByteArray, JClass, JLongArray, JPrimitiveArray, TypeArray};
use jni::signature::MethodSignature;
use jni::strings::JNIStr;
use jni::{Env, jni_sig, jni_str};

use super::failure::Fallible;
use crate::error::{Error, Result};

/// An empty list with room for as many elements as a Java array, which may be more than there is.
pub(super) fn room_for<T>(len: usize) -> Result<Vec<T>> {
    let mut room = Vec::new();
    room.try_reserve_exact(len).map_err(|_| no_room(len))?;
    Ok(room)
}

pub(super) fn zeros<T: Pod>(len: usize) -> Result<Vec<T>> {
    bytemuck::try_zeroed_vec(len).map_err(|()| no_room(len))
}

fn no_room(len: usize) -> Error {
    Error::limit_exceeded(format_args!("out of memory: no room for an array of {len}"))
}

/// Copies an array whose elements are as wide as `T`, so that no Java thread can change it any more.
pub(super) fn copy_of<T: Pod, E: TypeArray + Pod>(
    env: &Env<'_>,
    array: &JPrimitiveArray<'_, E>,
) -> Fallible<Vec<T>> {
    let mut copy = zeros(array.len(env)?)?;
    array.get_region(env, 0, cast_slice_mut(&mut copy))?;
    Ok(copy)
}

/// `maker` is a class with the static method `newBytes`.
pub(super) fn new_bytes<'a>(
    env: &mut Env<'a>,
    maker: &JClass<'_>,
    values: &[u8],
) -> Fallible<JByteArray<'a>> {
    let method = (jni_str!("newBytes"), jni_sig!("(I)[B"));
    // SAFETY: the method returns a `byte[]`.
    unsafe { new_array(env, maker, method, cast_slice(values)) }
}

/// `maker` is a class with the static method `newLongs`.
pub(super) fn new_longs<'a>(
    env: &mut Env<'a>,
    maker: &JClass<'_>,
    values: &[u64],
) -> Fallible<JLongArray<'a>> {
    let method = (jni_str!("newLongs"), jni_sig!("(I)[J"));
    // SAFETY: the method returns a `long[]`.
    unsafe { new_array(env, maker, method, cast_slice(values)) }
}

/// # Safety
/// The method returns an array of `E`.
unsafe fn new_array<'a, E: TypeArray>(
    env: &mut Env<'a>,
    maker: &JClass<'_>,
    (name, signature): (&JNIStr, MethodSignature<'_, '_>),
    values: &[E],
) -> Fallible<JPrimitiveArray<'a, E>> {
    let len = values.len();
    let len = i32::try_from(len).map_err(|_| {
        Error::limit_exceeded(format_args!("{len} elements do not fit a Java array"))
    })?;
    let made = env.call_static_method(maker, name, signature, &[len.into()])?;
    // SAFETY: the caller vouches for the type.
    let array = unsafe { JPrimitiveArray::from_raw(env, made.l()?.into_raw()) };
    array.set_region(env, 0, values)?;
    Ok(array)
}
