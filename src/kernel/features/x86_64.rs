//! The instruction sets of x86-64. Each holds the one before it.

use std::arch::x86_64::__cpuid;
use std::sync::LazyLock;

/// AVX2, BMI1, BMI2, LZCNT and POPCNT. Its steps never use `pext` or `pdep`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

/// [`Avx2`], on a processor whose `pext` and `pdep` are fast.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pext(Avx2);

/// [`Pext`], and AVX-512 F, BW, VL, VBMI, VBMI2 and VPOPCNTDQ.
///
/// Processors from before VBMI2 are left to AVX2: they cannot compress bytes, and wide vectors slow
/// their clocks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512(Pext);

macro_rules! has {
    ($($feature:tt)*) => { $(is_x86_feature_detected!($feature))&&* };
}

impl Avx2 {
    pub(crate) fn detect() -> Option<Self> {
        has!("avx2" "bmi1" "bmi2" "lzcnt" "popcnt").then_some(Self(()))
    }
}

impl Pext {
    pub(crate) fn detect() -> Option<Self> {
        // In a virtual machine, each `cpuid` is a trap.
        static IS_SLOW: LazyLock<bool> = LazyLock::new(|| {
            #[allow(unused_unsafe, reason = "Rust 1.90 needs it")]
            // SAFETY: every x86-64 has the instruction and both leaves.
            let (maker, model) = unsafe { (__cpuid(0), __cpuid(1)) };
            let vendor = [maker.ebx, maker.edx, maker.ecx].map(u32::to_le_bytes);
            pext_is_microcoded(vendor.as_flattened(), model.eax)
        });
        Avx2::detect().filter(|_| !*IS_SLOW).map(Self)
    }

    #[inline(always)]
    pub(crate) fn avx2(self) -> Avx2 {
        self.0
    }
}

impl Avx512 {
    pub(crate) fn detect() -> Option<Self> {
        let is_there =
            has!("avx512f" "avx512bw" "avx512vl" "avx512vbmi" "avx512vbmi2" "avx512vpopcntdq");
        Pext::detect().filter(|_| is_there).map(Self)
    }

    #[inline(always)]
    pub(crate) fn pext(self) -> Pext {
        self.0
    }

    #[inline(always)]
    pub(crate) fn avx2(self) -> Avx2 {
        self.0.avx2()
    }
}

/// AMD's designs before Zen 3, which Hygon's are too, take several cycles for each bit of the mask.
fn pext_is_microcoded(vendor: &[u8], signature: u32) -> bool {
    const ZEN_3: u32 = 0x19;
    let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
    matches!(vendor, b"AuthenticAMD" | b"HygonGenuine") && family < ZEN_3
}

#[cfg(test)]
mod tests {
    use super::pext_is_microcoded;

    #[test]
    fn pext_is_avoided_before_zen_3() {
        for (name, vendor, signature, expected) in [
            ("Excavator", b"AuthenticAMD", 0x0066_0f01, true),
            ("Zen 1", b"AuthenticAMD", 0x0080_0f12, true),
            ("Zen 2", b"AuthenticAMD", 0x0083_0f10, true),
            ("Dhyana", b"HygonGenuine", 0x0090_0f01, true),
            ("Zen 3", b"AuthenticAMD", 0x00a0_0f11, false),
            ("Zen 5", b"AuthenticAMD", 0x00b0_0f21, false),
            ("Haswell", b"GenuineIntel", 0x0003_06c3, false),
        ] {
            assert_eq!(pext_is_microcoded(vendor, signature), expected, "{name}");
        }
    }
}
