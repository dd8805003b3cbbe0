//! Starts threads that leave nothing behind in the process.
//!
//! On Linux the first thread that `std` starts takes one of the process's 1,024 thread-specific keys
//! for good, and aborts if none is left. Each copy of this library has its own `std`, and a JVM has
//! a copy for each class loader, so there the C library starts our threads. They must not call
//! `std::thread::current` or `park`, which take that key too.

pub(super) use self::system::Thread;

#[cfg(target_os = "linux")]
mod system {
    use std::ffi::c_void;
    use std::mem::MaybeUninit;
    use std::panic::{AssertUnwindSafe, catch_unwind};
    use std::ptr;

    /// As `std` has it. The C library's own default can be as little as 128 KiB.
    const STACK_BYTES: usize = 2 << 20;

    /// A running thread, which must be joined.
    pub(crate) struct Thread(libc::pthread_t);

    // SAFETY: any thread may join another. The id is a pointer on musl.
    unsafe impl Send for Thread {}
    // SAFETY: a shared reference can do nothing.
    unsafe impl Sync for Thread {}

    impl Thread {
        /// `None` if the system refuses.
        pub(crate) fn start<F: FnOnce() + Send + 'static>(work: F) -> Option<Self> {
            let (mut attributes, mut id) = (MaybeUninit::uninit(), MaybeUninit::uninit());
            let attributes = attributes.as_mut_ptr();
            // SAFETY: each value is used only once it is initialized, and `work` goes to the new
            // thread or else is dropped here.
            unsafe {
                if libc::pthread_attr_init(attributes) != 0 {
                    return None;
                }
                let work = Box::into_raw(Box::new(work));
                let started = libc::pthread_attr_setstacksize(attributes, STACK_BYTES) == 0
                    && libc::pthread_create(id.as_mut_ptr(), attributes, run::<F>, work.cast())
                        == 0;
                libc::pthread_attr_destroy(attributes);
                if !started {
                    drop(Box::from_raw(work));
                }
                started.then(|| Self(id.assume_init()))
            }
        }

        /// Waits for it to end. A panic in its work is not passed on.
        pub(crate) fn join(self) {
            // SAFETY: the thread is neither detached nor joined yet.
            unsafe { libc::pthread_join(self.0, ptr::null_mut()) };
        }
    }

    extern "C" fn run<F: FnOnce()>(work: *mut c_void) -> *mut c_void {
        // SAFETY: the name ends with a NUL, and `start` gave up this box.
        let work = unsafe {
            libc::pthread_setname_np(libc::pthread_self(), c"rowsift".as_ptr());
            Box::from_raw(work.cast::<F>())
        };
        let _ = catch_unwind(AssertUnwindSafe(work));
        ptr::null_mut()
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use std::thread::{Builder, JoinHandle};

    /// A running thread, which must be joined.
    pub(crate) struct Thread(JoinHandle<()>);

    impl Thread {
        /// `None` if the system refuses.
        pub(crate) fn start(work: impl FnOnce() + Send + 'static) -> Option<Self> {
            let named = Builder::new().name("rowsift".to_owned());
            named.spawn(work).ok().map(Self)
        }

        /// Waits for it to end. A panic in its work is not passed on.
        pub(crate) fn join(self) {
            let _ = self.0.join();
        }
    }
}
