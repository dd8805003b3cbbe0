//! The few JNI functions that the boundary uses, each followed by the exception check it needs.
//!
//! A Java exception stays pending, and travels up as an error whose text nobody sees.

use std::ffi::{CStr, c_void};
use std::marker::PhantomData;
use std::ptr::{self, NonNull};

use bytemuck::Pod;
use jni_sys::{
    JNI_EDETACHED, JNI_OK, JNI_VERSION_1_8, JNIEnv, JNINativeMethod, JavaVM, jmethodID, jobject,
    jvalue,
};

use crate::error::{Error, Result};

macro_rules! jni {
    ($env:expr, $function:ident $(, $argument:expr)*) => {
        ((**$env.0).v1_4.$function)($env.0 $(, $argument)*)
    };
}

/// This thread's way into the JVM, for the length of one call.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Env<'a>(*mut JNIEnv, PhantomData<&'a ()>);

/// A local reference that is not null.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Object<'a>(NonNull<jni_sys::_jobject>, PhantomData<&'a ()>);

/// An array of a primitive type as wide as `T`.
#[derive(Clone, Copy)]
pub(super) struct Array<'a, T> {
    env: Env<'a>,
    object: Object<'a>,
    element: PhantomData<T>,
}

impl Object<'_> {
    /// # Safety
    /// `raw` is null, or a reference that lives as long as the result.
    pub(super) unsafe fn from_raw(raw: jobject) -> Option<Self> {
        NonNull::new(raw).map(|raw| Self(raw, PhantomData))
    }

    pub(super) fn raw(self) -> jobject {
        self.0.as_ptr()
    }
}

impl<'a> Env<'a> {
    pub(super) fn exception_pending(self) -> bool {
        // SAFETY: an `Env` is this thread's.
        unsafe { jni!(self, ExceptionCheck) }
    }

    pub(super) fn clear_exception(self) {
        // SAFETY: an `Env` is this thread's.
        unsafe { jni!(self, ExceptionClear) }
    }

    fn check(self) -> Result<()> {
        if self.exception_pending() {
            return Err(refused());
        }
        Ok(())
    }

    /// Takes the result of a function that gives a local reference, or null.
    fn optional(self, raw: jobject) -> Result<Option<Object<'a>>> {
        self.check()?;
        Ok(NonNull::new(raw).map(|raw| Object(raw, PhantomData)))
    }

    fn required(self, raw: jobject) -> Result<Object<'a>> {
        self.optional(raw)?.ok_or_else(refused)
    }

    /// Runs `body`, and then deletes the local references that it made.
    pub(super) fn frame<R>(self, body: impl for<'b> FnOnce(Env<'b>) -> Result<R>) -> Result<R> {
        // SAFETY: no reference that is made in the frame can leave `body`.
        unsafe {
            if jni!(self, PushLocalFrame, 8) != JNI_OK {
                return Err(refused());
            }
            let _pop = OnDrop(|| _ = jni!(self, PopLocalFrame, ptr::null_mut()));
            body(self)
        }
    }

    pub(super) fn find_class(self, name: &CStr) -> Result<Object<'a>> {
        // SAFETY: `name` ends with a NUL.
        self.required(unsafe { jni!(self, FindClass, name.as_ptr()) })
    }

    /// # Safety
    /// `class` is a class, and each function has the signature that is given for it.
    pub(super) unsafe fn register(self, class: Object<'_>, all: &[JNINativeMethod]) -> Result<()> {
        // SAFETY: the caller vouches for both.
        match unsafe {
            jni!(
                self,
                RegisterNatives,
                class.raw(),
                all.as_ptr(),
                all.len() as i32
            )
        } {
            JNI_OK => Ok(()),
            _ => Err(refused()),
        }
    }

    fn method(self, found: jmethodID) -> Result<jmethodID> {
        self.check().map(|()| found)
    }

    /// Makes an object of the named class, by the constructor that takes nothing.
    pub(super) fn construct(self, class: &CStr) -> Result<Object<'a>> {
        let class = self.find_class(class)?.raw();
        // SAFETY: the constructor belongs to `class`, and takes no arguments.
        unsafe {
            let found = jni!(
                self,
                GetMethodID,
                class,
                c"<init>".as_ptr(),
                c"()V".as_ptr()
            );
            self.required(jni!(
                self,
                NewObjectA,
                class,
                self.method(found)?,
                ptr::null()
            ))
        }
    }

    /// # Safety
    /// `arguments` fit `signature`, which returns a reference.
    pub(super) unsafe fn call(
        self,
        object: Object<'_>,
        (name, signature): (&CStr, &CStr),
        arguments: &[jvalue],
    ) -> Result<Option<Object<'a>>> {
        // SAFETY: the method belongs to the object's class, and the caller vouches for the rest.
        unsafe {
            let class = jni!(self, GetObjectClass, object.raw());
            let found = jni!(self, GetMethodID, class, name.as_ptr(), signature.as_ptr());
            let method = self.method(found)?;
            self.optional(jni!(
                self,
                CallObjectMethodA,
                object.raw(),
                method,
                arguments.as_ptr()
            ))
        }
    }

    /// # Safety
    /// `class` is a class, and `arguments` fit `signature`, which returns void.
    pub(super) unsafe fn call_static(
        self,
        class: Object<'_>,
        (name, signature): (&CStr, &CStr),
        arguments: &[jvalue],
    ) -> Result<()> {
        // SAFETY: the method belongs to `class`, and the caller vouches for the rest.
        unsafe {
            let class = class.raw();
            let found = jni!(
                self,
                GetStaticMethodID,
                class,
                name.as_ptr(),
                signature.as_ptr()
            );
            let method = self.method(found)?;
            jni!(
                self,
                CallStaticVoidMethodA,
                class,
                method,
                arguments.as_ptr()
            );
        }
        self.check()
    }

    /// Copies a string, in the modified UTF-8 that JNI takes names in.
    ///
    /// # Safety
    /// `string` is a string.
    pub(super) unsafe fn text(self, string: Object<'_>) -> Result<Vec<u8>> {
        // SAFETY: the characters end with a NUL, and live until they are released.
        unsafe {
            let characters = jni!(self, GetStringUTFChars, string.raw(), ptr::null_mut());
            if characters.is_null() {
                return Err(refused());
            }
            let text = CStr::from_ptr(characters).to_bytes().to_vec();
            jni!(self, ReleaseStringUTFChars, string.raw(), characters);
            Ok(text)
        }
    }

    pub(super) fn new_bytes(self, values: &[u8]) -> Result<Object<'a>> {
        // SAFETY: the new array's elements are as wide as those of `values`.
        unsafe { self.filled(jni!(self, NewByteArray, java_length(values.len())?), values) }
    }

    pub(super) fn new_longs(self, values: &[u64]) -> Result<Object<'a>> {
        // SAFETY: the new array's elements are as wide as those of `values`.
        unsafe { self.filled(jni!(self, NewLongArray, java_length(values.len())?), values) }
    }

    /// # Safety
    /// `new` is null, or a local reference to an array as for [`Array::new`].
    unsafe fn filled<T: Pod>(self, new: jobject, values: &[T]) -> Result<Object<'a>> {
        let object = self.required(new)?;
        // SAFETY: the caller vouches for the type.
        let array = unsafe { Array::new(self, object) };
        array.pinned(|room| room.copy_from_slice(values))?;
        Ok(object)
    }

    /// # Safety
    /// The memory stays writable for as long as Java uses the buffer.
    pub(super) unsafe fn new_direct_buffer(self, start: *mut u8, len: u32) -> Result<Object<'a>> {
        // SAFETY: the caller vouches for the memory.
        self.required(unsafe { jni!(self, NewDirectByteBuffer, start.cast(), len.into()) })
    }

    /// Runs `body` on the memory of a primitive array. The collector may wait for it, so it must be
    /// brief, and must neither block nor call the JVM.
    ///
    /// # Safety
    /// `array` is an array of a primitive type.
    pub(super) unsafe fn pinned<R>(
        self,
        array: Object<'_>,
        body: impl FnOnce(*mut c_void) -> R,
    ) -> Result<R> {
        // SAFETY: the array is released once, also if `body` panics.
        unsafe {
            let start = jni!(
                self,
                GetPrimitiveArrayCritical,
                array.raw(),
                ptr::null_mut()
            );
            if start.is_null() {
                return Err(refused());
            }
            let _release =
                OnDrop(|| jni!(self, ReleasePrimitiveArrayCritical, array.raw(), start, 0));
            Ok(body(start))
        }
    }

    /// # Safety
    /// `array` is an array.
    pub(super) unsafe fn length(self, array: Object<'_>) -> usize {
        // SAFETY: the caller vouches for `array`.
        unsafe { jni!(self, GetArrayLength, array.raw()) as usize }
    }

    /// Runs `body` on an element, and then deletes the reference to it.
    ///
    /// # Safety
    /// `array` is an array of references.
    pub(super) unsafe fn with_element<R>(
        self,
        array: Object<'_>,
        index: usize,
        body: impl for<'b> FnOnce(Object<'b>) -> Result<R>,
    ) -> Result<R> {
        // SAFETY: the JVM checks the index, and the reference cannot leave `body`.
        unsafe {
            let index = java_length(index)?;
            let element = self.required(jni!(self, GetObjectArrayElement, array.raw(), index))?;
            let _delete = OnDrop(|| jni!(self, DeleteLocalRef, element.raw()));
            body(element)
        }
    }

    fn vm(self) -> Result<Vm> {
        let mut vm = ptr::null_mut();
        // SAFETY: `vm` is writable.
        match unsafe { jni!(self, GetJavaVM, &raw mut vm) } {
            JNI_OK => Ok(Vm(vm)),
            _ => Err(refused()),
        }
    }
}

impl<'a, T: Pod> Array<'a, T> {
    /// # Safety
    /// `object` is an array of a primitive type as wide as `T`.
    pub(super) unsafe fn new(env: Env<'a>, object: Object<'a>) -> Self {
        Self {
            env,
            object,
            element: PhantomData,
        }
    }

    pub(super) fn len(self) -> usize {
        // SAFETY: an `Array` is an array.
        unsafe { self.env.length(self.object) }
    }

    /// Runs `body` on the elements in place, under the rules of [`Env::pinned`].
    ///
    /// A Java thread can change them meanwhile, so `body` must rely on none for its safety.
    pub(super) fn pinned<R>(self, body: impl FnOnce(&mut [T]) -> R) -> Result<R> {
        let len = self.len();
        if len == 0 {
            return Ok(body(&mut []));
        }
        // SAFETY: the array has `len` aligned elements, and any bits are a valid `T`.
        unsafe {
            let body = |start: *mut c_void| body(std::slice::from_raw_parts_mut(start.cast(), len));
            self.env.pinned(self.object, body)
        }
    }

    /// [`Self::pinned`] for `length` elements from `offset`.
    pub(super) fn pinned_part<R>(
        self,
        offset: u32,
        length: u32,
        body: impl FnOnce(&mut [T]) -> R,
    ) -> Result<R> {
        let part = offset as usize..(offset as usize).saturating_add(length as usize);
        let result = self.pinned(|elements| elements.get_mut(part).map(body))?;
        result.ok_or_else(|| Error::invalid_argument("a part of an array runs past its end"))
    }
}

impl Array<'_, u8> {
    /// Copies `length` bytes from `offset`, so that no Java thread can change them any more.
    pub(super) fn copy(self, offset: u32, length: u32) -> Result<Vec<u8>> {
        let mut copy = room_for(length as usize)?;
        // SAFETY: `copy` has room for the bytes, and they are there unless the JVM threw.
        unsafe {
            self.copy_to(offset, length, copy.as_mut_ptr())?;
            copy.set_len(length as usize);
        }
        Ok(copy)
    }

    /// # Safety
    /// `length` bytes are writable from `to`.
    pub(super) unsafe fn copy_to(self, offset: u32, length: u32, to: *mut u8) -> Result<()> {
        let (array, offset, length) = (self.object.raw(), offset as i32, length as i32);
        // SAFETY: the JVM checks the bounds, and the caller vouches for `to`.
        unsafe {
            jni!(
                self.env,
                GetByteArrayRegion,
                array,
                offset,
                length,
                to.cast()
            )
        };
        self.env.check()
    }
}

/// An empty list with room for a copy of a Java array, which may be more than there is.
pub(super) fn room_for<T>(len: usize) -> Result<Vec<T>> {
    let mut room = Vec::new();
    let short = |_| Error::limit_exceeded(format_args!("no memory to copy an array of {len}"));
    room.try_reserve_exact(len).map_err(short)?;
    Ok(room)
}

/// The process's JVM.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Vm(*mut JavaVM);

impl Vm {
    /// Runs `body` with this thread's `Env`. A thread that is not Java's is attached meanwhile.
    pub(super) fn attached<R>(self, body: impl for<'a> FnOnce(Env<'a>) -> Result<R>) -> Result<R> {
        let mut env = ptr::null_mut();
        // SAFETY: a JVM's pointer is valid on any thread, and an `Env` cannot leave `body`.
        unsafe {
            let status = jni!(self, GetEnv, &raw mut env, JNI_VERSION_1_8);
            if status == JNI_OK {
                return body(Env(env.cast(), PhantomData));
            }
            if status != JNI_EDETACHED
                || jni!(
                    self,
                    AttachCurrentThreadAsDaemon,
                    &raw mut env,
                    ptr::null_mut()
                ) != JNI_OK
            {
                return Err(refused());
            }
            let _detach = OnDrop(|| _ = jni!(self, DetachCurrentThread));
            body(Env(env.cast(), PhantomData))
        }
    }
}

/// A reference that outlives a call, and that any thread may use and drop.
pub(super) struct Global {
    vm: Vm,
    raw: jobject,
    weak: bool,
}

// SAFETY: global references and the JVM's pointer belong to no thread.
unsafe impl Send for Global {}
// SAFETY: as above, and neither changes.
unsafe impl Sync for Global {}

impl Global {
    pub(super) fn strong(env: Env<'_>, object: Object<'_>) -> Result<Self> {
        let vm = env.vm()?;
        // SAFETY: `object` is live.
        let raw = env.required(unsafe { jni!(env, NewGlobalRef, object.raw()) })?;
        let (raw, weak) = (raw.raw(), false);
        Ok(Self { vm, raw, weak })
    }

    pub(super) fn weak(env: Env<'_>, object: Object<'_>) -> Result<Self> {
        let vm = env.vm()?;
        // SAFETY: `object` is live.
        let raw = env.required(unsafe { jni!(env, NewWeakGlobalRef, object.raw()) })?;
        let (raw, weak) = (raw.raw(), true);
        Ok(Self { vm, raw, weak })
    }

    /// Runs `body` on the object, in a frame of its own. It leaves no exception pending.
    pub(super) fn with<R>(
        &self,
        body: impl for<'a> FnOnce(Env<'a>, Object<'a>) -> Result<R>,
    ) -> Result<R> {
        self.vm.attached(|env| {
            let result = env.frame(|env| {
                // SAFETY: `raw` is a global reference. A cleared one gives null.
                let object = env.required(unsafe { jni!(env, NewLocalRef, self.raw) })?;
                body(env, object)
            });
            result.inspect_err(|_| env.clear_exception())
        })
    }
}

impl Drop for Global {
    fn drop(&mut self) {
        // A JVM that is shutting down attaches no thread, and then the reference no longer matters.
        let _ = self.vm.attached(|env| {
            // SAFETY: `raw` is a reference of that strength, and is not used again.
            unsafe {
                match self.weak {
                    true => jni!(env, DeleteWeakGlobalRef, self.raw),
                    false => jni!(env, DeleteGlobalRef, self.raw),
                }
            }
            Ok(())
        });
    }
}

struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}

fn java_length(len: usize) -> Result<i32> {
    i32::try_from(len)
        .map_err(|_| Error::limit_exceeded(format_args!("{len} elements do not fit a Java array")))
}

#[cold]
fn refused() -> Error {
    Error::internal("the JVM refused a call, or ran out of memory or stack in it")
}
