//! Stored bitmaps, selections and their readers, through the public API and on every kernel.

mod boundaries;
mod conversions;
mod corpus;
mod damage;
mod deletion_vectors;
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

/// Each kernel's name, and whether the processor has what docs/selections.md says that it needs.
fn kernels() -> Vec<(&'static str, bool)> {
    #[cfg(target_arch = "x86_64")]
    {
        macro_rules! has {
            ($($feature:tt)*) => { $(is_x86_feature_detected!($feature))&&* };
        }
        let avx2 = has!("avx2" "bmi1" "bmi2" "lzcnt" "popcnt");
        let avx512 =
            has!("avx512f" "avx512bw" "avx512vl" "avx512vbmi" "avx512vbmi2" "avx512vpopcntdq");
        let pext = avx2 && !is_amd_before_zen_3();
        vec![
            ("avx512", pext && avx512),
            ("avx2", pext),
            ("avx2-nopext", avx2),
            ("scalar", true),
        ]
    }
    #[cfg(not(target_arch = "x86_64"))]
    vec![
        (
            "neon",
            cfg!(all(target_arch = "aarch64", target_endian = "little")),
        ),
        ("scalar", true),
    ]
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code, unused_unsafe, reason = "Rust 1.90 needs it")]
fn is_amd_before_zen_3() -> bool {
    // SAFETY: every x86-64 has the instruction and both leaves.
    let [maker, model] = [0, 1].map(|leaf| unsafe { std::arch::x86_64::__cpuid(leaf) });
    let extended_family = (model.eax >> 20) as u8;
    [*b"Auth", *b"Hygo"].contains(&maker.ebx.to_le_bytes()) && extended_family < 10
}

/// A process keeps one kernel, so each of the others gets a process of its own.
#[test]
fn the_suite_passes_on_every_kernel() {
    const EXPECTED: &str = "ROWSIFT_TEST_KERNEL";
    let own = rowsift::kernel_name();
    if let Ok(expected) = env::var(EXPECTED) {
        return assert_eq!(own, expected);
    }
    let kernels = kernels();
    if env::var_os("ROWSIFT_KERNEL").is_none() {
        let fastest = kernels.iter().find(|(_, is_there)| *is_there);
        assert_eq!(own, fastest.unwrap().0);
    }
    for (name, is_there) in kernels {
        if !is_there {
            announce(&format!(
                "kernel {name}: SKIPPED, since the processor lacks it"
            ));
        } else if name == own {
            announce(&format!("kernel {name}: runs in this process"));
        } else {
            let mut suite = Command::new(env::current_exe().unwrap());
            suite.args(env::args().filter(|argument| argument == "--include-ignored"));
            suite.env("ROWSIFT_KERNEL", name).env(EXPECTED, name);
            let output = suite.output().unwrap();
            let report = String::from_utf8_lossy(&output.stdout);
            assert!(output.status.success(), "on the {name} kernel: {report}");
            announce(&format!("kernel {name}: passed in its own process"));
        }
    }
}
