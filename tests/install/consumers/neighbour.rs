//! A host's other Rust library, which brings its own allocator shims and unwinding runtime.

use std::panic;

#[unsafe(no_mangle)]
pub extern "C" fn neighbour_catches_its_panic() -> bool {
    panic::catch_unwind(|| panic::resume_unwind(Box::new(String::from("expected")))).is_err()
}
