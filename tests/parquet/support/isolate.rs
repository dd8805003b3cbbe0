//! Runs a test in a process of its own, under caps on memory and time.
//!
//! An abort or a hang then fails one test, and process-wide counts see no other test's work.

use std::process::Command;
use std::{env, thread};

const IN_CHILD: &str = "ROWSIFT_TEST_ISOLATED";
const CAPS: &str = "ulimit -v 1000000 && ulimit -t 60";

/// Runs the calling test again in a capped child process, where `body` is called.
pub fn isolated(body: impl FnOnce()) {
    if env::var_os(IN_CHILD).is_some() || !cfg!(target_os = "linux") {
        return body();
    }
    let test = thread::current();
    let output = Command::new("sh")
        .args(["-c", &format!("{CAPS} && exec \"$0\" \"$@\"")])
        .arg(env::current_exe().unwrap())
        .args(["--exact", "--nocapture", test.name().unwrap()])
        .env(IN_CHILD, "1")
        .env("RUST_BACKTRACE", "0")
        // Each of glibc's arenas reserves 64 MiB of the capped address space.
        .env("MALLOC_ARENA_MAX", "1")
        .output()
        .unwrap();
    let passed = String::from_utf8_lossy(&output.stdout).contains(" 1 passed");
    let errors = &output.stderr[output.stderr.len().saturating_sub(4000)..];
    let errors = String::from_utf8_lossy(errors);
    assert!(passed, "{}\n{errors}", output.status);
}
