//! The JNI functions that are called without the `jni` crate. Each says why.
//!
//! The crate checks for an exception around every function, and each check enters the JVM. That is
//! too slow for [`copy_bytes`] and [`pinned`]: docs/benchmarks/java.md has the figures.
//!
//! Where a function other than a call into Java throws, the crate clears the exception and then
//! loads classes to tell which it was. That loses the JVM's `Error`, and on a full heap or stack the
//! loading fails in the same way, without end. So the crate is given no such function that
//! allocates on Java's heap or runs Java code.

use std::ptr;

use jni::objects::{JByteArray, JByteBuffer, JClass, JPrimitiveArray, TypeArray};
use jni::strings::JNIStr;
use jni::sys::{JNI_OK, JNI_VERSION_1_8};
use jni::{Env, JavaVM, errors};

use super::arrays::room_for;
use super::call::Call;
use super::failure::Fallible;
use crate::error::{Error, Result};

macro_rules! invoke {
    ($table:expr, $function:ident $(, $argument:expr)*) => {
        ((**$table).v1_4.$function)($table $(, $argument)*)
    };
}

/// Copies `length` bytes from `offset`, so that no Java thread can change them any more.
pub(super) fn copy_bytes(
    call: &Call<'_>,
    array: &JByteArray<'_>,
    offset: u32,
    length: u32,
) -> Result<Vec<u8>> {
    let mut copy = room_for::<u8>(length as usize)?;
    let (env, array, to) = (call.env.as_raw(), array.as_raw(), copy.as_mut_ptr().cast());
    // SAFETY: the JVM checks the bounds, `copy` has the room, and it is filled unless the JVM threw.
    unsafe {
        invoke!(
            env,
            GetByteArrayRegion,
            array,
            offset as i32,
            length as i32,
            to
        );
        if invoke!(env, ExceptionCheck) {
            return Err(Error::invalid_argument(
                "a part of an array runs past its end",
            ));
        }
        copy.set_len(length as usize);
    }
    Ok(copy)
}

/// Runs `body` on an array's elements in place. The collector may wait for it, so it must be brief,
/// and must neither block nor call the JVM.
///
/// They come as a pointer, since a Java thread that has the array can change them meanwhile.
pub(super) fn pinned<T: TypeArray, R>(
    call: &Call<'_>,
    array: &JPrimitiveArray<'_, T>,
    body: impl FnOnce(*mut T) -> Result<R>,
) -> Result<R> {
    let (env, array) = (call.env.as_raw(), array.as_raw());
    // SAFETY: an argument is a live array, and it is released once, also if `body` panics.
    unsafe {
        let start = invoke!(env, GetPrimitiveArrayCritical, array, ptr::null_mut());
        if start.is_null() {
            return Err(Error::internal("the JVM ran out of memory to pin an array"));
        }
        let _release = OnDrop(|| invoke!(env, ReleasePrimitiveArrayCritical, array, start, 0));
        body(start.cast())
    }
}

/// Leaves pending what a class loader throws.
pub(super) fn find_class<'a>(env: &mut Env<'a>, name: &JNIStr) -> Fallible<JClass<'a>> {
    // SAFETY: `name` ends with a NUL, and the result is a class or null.
    let class = unsafe { JClass::from_raw(env, invoke!(env.get_raw(), FindClass, name.as_ptr())) };
    unless_thrown(env, class)
}

/// Leaves pending what the buffer's constructor throws.
///
/// # Safety
/// The memory stays writable for as long as Java uses the buffer.
pub(super) unsafe fn direct_buffer<'a>(
    env: &mut Env<'a>,
    start: *mut u8,
    len: u32,
) -> Fallible<JByteBuffer<'a>> {
    // SAFETY: the caller vouches for the memory, and the result is a buffer or null.
    let buffer = unsafe {
        let buffer = invoke!(env.get_raw(), NewDirectByteBuffer, start.cast(), len.into());
        JByteBuffer::from_raw(env, buffer)
    };
    unless_thrown(env, buffer)
}

fn unless_thrown<T>(env: &Env<'_>, made: T) -> Fallible<T> {
    match env.exception_check() {
        true => Err(errors::Error::JavaException.into()),
        false => Ok(made),
    }
}

/// Runs `body` on any thread. One that is not Java's is attached meanwhile, as a daemon.
///
/// The crate attaches no daemons, so the JVM could not exit during a read. It also calls
/// `std::thread::current`, which takes a thread-specific key that a class loader would leave behind.
pub(super) fn attached<R>(body: impl FnOnce(&mut Env<'_>) -> Fallible<R>) -> Fallible<R> {
    let vm = JavaVM::singleton()?;
    let (raw, mut env) = (vm.get_raw(), ptr::null_mut());
    // SAFETY: a JVM's pointer is valid on any thread, and no `Env` outlives `body`.
    let _detach = unsafe {
        if invoke!(raw, GetEnv, &raw mut env, JNI_VERSION_1_8) == JNI_OK {
            None
        } else {
            let status = invoke!(
                raw,
                AttachCurrentThreadAsDaemon,
                &raw mut env,
                ptr::null_mut()
            );
            errors::jni_error_code_to_result(status)?;
            Some(OnDrop(|| _ = invoke!(raw, DetachCurrentThread)))
        }
    };
    vm.with_local_frame(jni::vm::DEFAULT_LOCAL_FRAME_CAPACITY, body)
}

struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}
