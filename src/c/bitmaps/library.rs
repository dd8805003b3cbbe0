//! Facts about the loaded library. None of these can fail, so none has a status.

use libc::c_char;

/// The library's version, such as "1.2.3". The string is static.
#[unsafe(no_mangle)]
pub extern "C" fn rowsift_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// The kernels in use: "avx512", "avx2", "avx2-nopext", "neon" or "scalar". A later release may add
/// names. The string is static.
///
/// They are the best that the processor has. The environment variable ROWSIFT_KERNEL, read on
/// first use, can name another that it has; any other value is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn rowsift_kernel_name() -> *const c_char {
    crate::kernel::level().name().as_ptr()
}

/// The bytes held by every live selection, file, reader and batch in this process.
#[unsafe(no_mangle)]
pub extern "C" fn rowsift_live_bytes() -> usize {
    crate::live_bytes()
}
