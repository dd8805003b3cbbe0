//! Loading, and the natives of the library as a whole.

use std::ffi::c_void;

use jni::objects::{JClass, JObject, JObjectArray, JString};
use jni::strings::{JNIStr, JNIString};
use jni::sys::{self, JNI_ERR, JNI_VERSION_1_8, jint};
use jni::{Env, JavaVM, NativeMethod, jni_sig, jni_str};

use super::call::Call;
use super::exception::throw_unless_pending;
use super::failure::{Failure, Fallible};
use super::native::{Native, natives};
use super::{bitmaps, budget, cache, handles, parquet, raw, source, walk};
use crate::error::Result;
use crate::panic;

/// The same as `Native.PROTOCOL`.
const PROTOCOL: u32 = 6;
/// The method of `Native` that loads the library.
const LOADER: &str = "loadRowsiftLibrary";

natives!(
    fn protocol(_: &mut Call<'_>) -> Result<u32> {
        Ok(PROTOCOL)
    }

    fn version(_: &mut Call<'_>) -> Result<Vec<u8>> {
        Ok(env!("CARGO_PKG_VERSION").into())
    }

    fn kernel_name(_: &mut Call<'_>) -> Result<Vec<u8>> {
        Ok(crate::kernel_name().into())
    }

    fn live_bytes(_: &mut Call<'_>) -> Result<u64> {
        Ok(crate::live_bytes() as u64)
    }

    fn release(_: &mut Call<'_>, handle: u64) -> Result<()> {
        // SAFETY: Java releases a handle once, after its last call.
        unsafe { handles::release(handle) }
    }
);

/// Registers the natives with the class that is loading the library, whatever shading has made of
/// its name. A JVM that loads the library for its C functions alone gets none.
#[unsafe(no_mangle)]
extern "system" fn JNI_OnLoad(vm: *mut sys::JavaVM, _reserved: *mut c_void) -> jint {
    let serve = |env: &mut Env<'_>| {
        if let Some(class) = loading_class(env)? {
            handles::free_orphans(env);
            handles::serve(env, &class)?;
            register(env, &class)
                .or_else(|Failure(missing)| throw_unless_pending(env, &missing))?;
        }
        Ok(())
    };
    // SAFETY: the JVM passes itself.
    unsafe { hook(vm, serve) }.map_or(JNI_ERR, |()| JNI_VERSION_1_8)
}

/// Frees what a class loader that has been collected leaves. The mapping stays, for the next one.
#[unsafe(no_mangle)]
extern "system" fn JNI_OnUnload(vm: *mut sys::JavaVM, _reserved: *mut c_void) {
    let free = |env: &mut Env<'_>| {
        handles::free_orphans(env);
        crate::parquet::free_spares();
        Ok(())
    };
    // SAFETY: the JVM passes itself. There is nobody to tell of a failure.
    let _ = unsafe { hook(vm, free) };
}

/// # Safety
/// `vm` is the JVM.
unsafe fn hook(
    vm: *mut sys::JavaVM,
    body: impl FnOnce(&mut Env<'_>) -> Fallible<()>,
) -> Result<()> {
    panic::guard(|| {
        // SAFETY: the caller vouches for it. The crate keeps it for every later call.
        unsafe { JavaVM::from_raw(vm) };
        raw::attached(body).map_err(|Failure(error)| error)
    })
}

fn loading_class<'a>(env: &mut Env<'a>) -> Fallible<Option<JClass<'a>>> {
    if let Some(name) = loader_in_stack_trace(env)? {
        return raw::find_class(env, &JNIString::new(name.replace('.', "/"))).map(Some);
    }
    // Stack traces can be switched off.
    let unshaded = raw::find_class(env, jni_str!("dev/rowsift/Native"));
    let Some(thrown) = env.exception_occurred() else {
        return unshaded.map(Some);
    };
    env.exception_clear();
    let absent = raw::find_class(env, jni_str!("java/lang/NoClassDefFoundError"))?;
    if !env.is_instance_of(&thrown, &absent)? {
        env.throw(thrown)?;
    }
    Ok(None)
}

/// The name of the innermost class on the stack that is in a method named [`LOADER`].
fn loader_in_stack_trace(env: &mut Env<'_>) -> Fallible<Option<String>> {
    let throwable = raw::find_class(env, jni_str!("java/lang/Throwable"))?;
    let throwable = env.new_object(&throwable, jni_sig!("()V"), &[])?;
    let signature = jni_sig!("()[Ljava/lang/StackTraceElement;");
    let frames = env.call_method(throwable, jni_str!("getStackTrace"), signature, &[])?;
    // SAFETY: the method returns an array of references.
    let frames = unsafe { JObjectArray::<JObject>::from_raw(env, frames.l()?.into_raw()) };
    for index in 0..frames.len(env)? {
        let found = env.with_local_frame(8, |env| {
            let frame = frames.get_element(env, index)?;
            let is_loader = text(env, &frame, jni_str!("getMethodName"))? == LOADER;
            let class = is_loader.then(|| text(env, &frame, jni_str!("getClassName")));
            class.transpose()
        })?;
        if found.is_some() {
            return Ok(found);
        }
    }
    Ok(None)
}

fn text(env: &mut Env<'_>, object: &JObject<'_>, getter: &JNIStr) -> Fallible<String> {
    let string = env.call_method(object, getter, jni_sig!("()Ljava/lang/String;"), &[])?;
    // SAFETY: the method returns a string.
    let string = unsafe { JString::from_raw(env, string.l()?.into_raw()) };
    Ok(string.try_to_string(env)?)
}

fn register(env: &mut Env<'_>, class: &JClass<'_>) -> Fallible<()> {
    let all = [
        natives(),
        bitmaps::natives(),
        walk::natives(),
        parquet::natives(),
        budget::natives(),
        cache::natives(),
        source::natives(),
    ];
    all.iter().flatten().try_for_each(|native: &Native| {
        let name = JNIString::new(camel_case(native.name));
        let parameters = native.parameters.concat();
        let signature = JNIString::new(format!("({parameters}){}", native.returns));
        // SAFETY: the signature follows from the function's types.
        unsafe {
            let method = NativeMethod::from_raw_parts(&name, &signature, native.function);
            Ok(env.register_native_methods(class, &[method])?)
        }
    })
}

fn camel_case(snake: &str) -> String {
    let mut words = snake.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| {
        name + &word[..1].to_uppercase() + &word[1..]
    })
}

/// Makes the next native that this thread calls panic. Released builds leave it out.
#[cfg(rowsift_inject_panics)]
#[unsafe(no_mangle)]
extern "system" fn Java_dev_rowsift_PanicScenario_armPanic(_: jni::EnvUnowned<'_>, _: JClass<'_>) {
    panic::injection::arm();
}

/// Counts the thread-specific keys that are left, by taking them all. Released builds leave it out.
#[cfg(all(rowsift_inject_panics, target_os = "linux"))]
#[unsafe(no_mangle)]
extern "system" fn Java_dev_rowsift_host_ManyJobs_freeKeys(
    _: jni::EnvUnowned<'_>,
    _: JClass<'_>,
) -> jint {
    let (mut keys, mut key) = (Vec::new(), 0);
    // SAFETY: `key` is writable, and each key that is made is deleted once.
    unsafe {
        while libc::pthread_key_create(&raw mut key, None) == 0 {
            keys.push(key);
        }
        keys.iter()
            .for_each(|&key| _ = libc::pthread_key_delete(key));
    }
    keys.len() as jint
}
