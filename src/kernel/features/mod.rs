//! A type for each instruction set. Holding a value proves that the processor has its features,
//! since only detection makes one.

#[cfg(target_arch = "x86_64")]
mod x86_64;

#[cfg(target_arch = "x86_64")]
pub(crate) use self::x86_64::{Avx2, Avx512, Pext};

/// Whatever the compiler's target guarantees.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scalar;

/// NEON, in little-endian order.
#[cfg(target_arch = "aarch64")]
#[derive(Clone, Copy, Debug)]
pub(crate) struct Neon(());

#[cfg(target_arch = "aarch64")]
impl Neon {
    pub(super) fn detect() -> Option<Self> {
        let is_there = std::arch::is_aarch64_feature_detected!("neon");
        (is_there && cfg!(target_endian = "little")).then_some(Self(()))
    }
}

/// Compiles a function with the features that a type proves, and no others.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! with_features {
    (Neon, $function:item) => {
        #[target_feature(enable = "neon")]
        $function
    };
    (Avx2, $function:item) => {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        $function
    };
    (Pext, $function:item) => {
        $crate::kernel::features::with_features! { Avx2, $function }
    };
    (Avx512, $function:item) => {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        #[target_feature(
            enable = "avx512f,avx512bw,avx512vl,avx512vbmi,avx512vbmi2,avx512vpopcntdq"
        )]
        $function
    };
}
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) use with_features;
