//! Stored bitmaps, selections and their readers, through the public API and on every kernel.

mod boundaries;
mod corpus;
mod damage;
mod memory;
mod model;
mod properties;

use std::env;
use std::io::{Write, stderr};
use std::process::Command;

use rand::SeedableRng;
use rand::rngs::SmallRng;
use rowsift::Format;

const FORMATS: [Format; 5] = [
    Format::Roaring32,
    Format::Roaring64,
    Format::Roaring64JavaLegacy,
    Format::DeletionVector,
    Format::DeltaInline,
];

fn seeded(seed: u64) -> SmallRng {
    SmallRng::seed_from_u64(seed)
}

/// Bytes from pairs of hexadecimal digits, which spaces may group.
fn hex(text: &str) -> Vec<u8> {
    let digits = text.replace(' ', "");
    let byte = |at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap();
    (0..digits.len()).step_by(2).map(byte).collect()
}

/// Prints even when the test passes, which `eprintln!` does not.
fn announce(text: &str) {
    stderr().write_all(format!("{text}\n").as_bytes()).unwrap();
}

/// A process keeps one kernel, so the lower one gets a process of its own.
#[test]
fn the_suite_also_passes_on_the_scalar_kernel() {
    let kernel = rowsift::kernel_name();
    if env::var_os("ROWSIFT_KERNEL").is_some_and(|name| name == "scalar") {
        assert_eq!(kernel, "scalar");
    } else if kernel == "scalar" {
        announce("SKIPPED: the avx2 kernel, which this processor cannot run");
    } else {
        let mut suite = Command::new(env::current_exe().unwrap());
        let output = suite.env("ROWSIFT_KERNEL", "scalar").output().unwrap();
        let report = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success(), "{report}");
        announce(&format!("kernels tested: {kernel}, scalar"));
    }
}
