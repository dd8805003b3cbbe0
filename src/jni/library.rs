//! Loading, and the natives of the library as a whole.

use std::ffi::{CString, c_void};

use jni_sys::{JNI_ERR, JNI_VERSION_1_8, JNINativeMethod, jint};

use super::convert::null;
use super::env::{Env, Object, Vm};
use super::native::{Native, natives};
use super::{bitmaps, parquet, source};
use crate::error::{Error, Result};
use crate::{ParquetFile, Selection, SelectionReader, panic};

/// The same as `Native.PROTOCOL`.
const PROTOCOL: u32 = 1;
/// The method of `Native` that loads the library.
const LOADER: &[u8] = b"loadRowsiftLibrary";

natives!(
    fn protocol(_: Env<'_>) -> Result<u32> {
        Ok(PROTOCOL)
    }

    fn version(_: Env<'_>) -> Result<Vec<u8>> {
        Ok(env!("CARGO_PKG_VERSION").into())
    }

    fn kernel_name(_: Env<'_>) -> Result<Vec<u8>> {
        Ok(crate::kernel_name().into())
    }

    fn live_bytes(_: Env<'_>) -> Result<u64> {
        Ok(crate::live_bytes() as u64)
    }

    /// `kind` is the ordinal of a `Handle.Kind`.
    fn release(_: Env<'_>, kind: u32, handle: u64) -> Result<()> {
        // SAFETY: Java releases a handle once, after its last call, and knows its kind.
        unsafe {
            match kind {
                0 => drop(Box::from_raw(handle as *mut Selection)),
                1 => drop(Box::from_raw(handle as *mut SelectionReader)),
                2 => drop(Box::from_raw(handle as *mut ParquetFile)),
                3 => drop(Box::from_raw(handle as *mut parquet::Reader)),
                _ => return Err(Error::internal(format_args!("{kind} is no kind of handle"))),
            }
        }
        Ok(())
    }
);

/// Registers the natives with the class that is loading the library, whatever shading has made of
/// its name. A JVM that loads the library for its C functions alone gets none.
#[unsafe(no_mangle)]
extern "system" fn JNI_OnLoad(vm: Vm, _reserved: *mut c_void) -> jint {
    let result = panic::guard(|| {
        vm.attached(|env| match loading_class(env)? {
            Some(class) => register(env, class),
            None => Ok(()),
        })
    });
    result.map_or(JNI_ERR, |()| JNI_VERSION_1_8)
}

fn loading_class(env: Env<'_>) -> Result<Option<Object<'_>>> {
    if let Some(mut name) = loader_in_stack_trace(env)? {
        for dot in name.iter_mut().filter(|byte| **byte == b'.') {
            *dot = b'/';
        }
        return env.find_class(&c_string(name)?).map(Some);
    }
    // Stack traces can be switched off.
    let unshaded = env.find_class(c"dev/rowsift/Native");
    Ok(unshaded.inspect_err(|_| env.clear_exception()).ok())
}

/// The name of the innermost class on the stack that is in a method named [`LOADER`].
fn loader_in_stack_trace(env: Env<'_>) -> Result<Option<Vec<u8>>> {
    let throwable = env.construct(c"java/lang/Throwable")?;
    let get_stack_trace = (c"getStackTrace", c"()[Ljava/lang/StackTraceElement;");
    // SAFETY: these methods take no arguments, and return an array of frames, or a string.
    unsafe {
        let text = |frame: Object<'_>, getter| {
            env.frame(|env| {
                let string = env.call(frame, (getter, c"()Ljava/lang/String;"), &[])?;
                env.text(string.ok_or_else(null)?)
            })
        };
        let frames = env
            .call(throwable, get_stack_trace, &[])?
            .ok_or_else(null)?;
        for index in 0..env.length(frames) {
            let found = env.with_element(frames, index, |frame| {
                let is_loader = text(frame, c"getMethodName")? == LOADER;
                is_loader.then(|| text(frame, c"getClassName")).transpose()
            })?;
            if found.is_some() {
                return Ok(found);
            }
        }
    }
    Ok(None)
}

fn register(env: Env<'_>, class: Object<'_>) -> Result<()> {
    let all = [
        natives(),
        bitmaps::natives(),
        parquet::natives(),
        source::natives(),
    ];
    all.iter().flatten().try_for_each(|native: &Native| {
        let name = c_string(camel_case(native.name))?;
        let signature = c_string(format!(
            "({}){}",
            native.parameters.concat(),
            native.returns
        ))?;
        let method = JNINativeMethod {
            name: name.as_ptr().cast_mut(),
            signature: signature.as_ptr().cast_mut(),
            fnPtr: native.function,
        };
        // SAFETY: the signature follows from the function's types.
        unsafe { env.register(class, &[method]) }
    })
}

fn camel_case(snake: &str) -> String {
    let mut words = snake.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| {
        name + &word[..1].to_uppercase() + &word[1..]
    })
}

fn c_string(text: impl Into<Vec<u8>>) -> Result<CString> {
    CString::new(text).map_err(Error::internal)
}

/// Makes the next native that this thread calls panic. Released builds leave it out.
#[cfg(rowsift_inject_panics)]
#[unsafe(no_mangle)]
extern "system" fn Java_dev_rowsift_PanicScenario_armPanic(_: Env<'_>, _: Object<'_>) {
    panic::injection::arm();
}
