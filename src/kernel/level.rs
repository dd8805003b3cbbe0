//! Which instruction set the kernels use. It is chosen once per process.

use std::ffi::CStr;
use std::sync::LazyLock;

/// An instruction set. Each includes the ones before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    /// Whatever the compiler's target guarantees.
    Scalar,
    /// AVX2, BMI1, BMI2, LZCNT and POPCNT.
    Avx2,
    /// Also AVX-512 F, BW, VL, DQ, VBMI, VBMI2 and VPOPCNTDQ.
    Avx512,
}

impl Level {
    const ALL: [Self; 3] = [Self::Scalar, Self::Avx2, Self::Avx512];

    pub(crate) fn name(self) -> &'static CStr {
        match self {
            Self::Scalar => c"scalar",
            Self::Avx2 => c"avx2",
            Self::Avx512 => c"avx512",
        }
    }

    /// The level that `name` asks for, if the processor has it. An unknown name asks for nothing.
    fn choose(best: Self, name: &[u8]) -> Self {
        let is_named = |level: &Self| level.name().to_bytes().eq_ignore_ascii_case(name);
        let named = Self::ALL.into_iter().find(is_named);
        named.map_or(best, |level| level.min(best))
    }

    #[cfg(target_arch = "x86_64")]
    fn detect() -> Self {
        macro_rules! has {
            ($($feature:tt)*) => { $(is_x86_feature_detected!($feature))&&* };
        }
        if !has!("avx2" "bmi1" "bmi2" "lzcnt" "popcnt") {
            Self::Scalar
        } else if has!("avx512f" "avx512bw" "avx512vl" "avx512dq")
            && has!("avx512vbmi" "avx512vbmi2" "avx512vpopcntdq")
        {
            Self::Avx512
        } else {
            Self::Avx2
        }
    }

    #[cfg(not(target_arch = "x86_64"))]
    fn detect() -> Self {
        Self::Scalar
    }
}

/// The best level that the processor has, capped by `ROWSIFT_KERNEL`.
#[inline]
pub(crate) fn level() -> Level {
    static CHOSEN: LazyLock<Level> = LazyLock::new(|| {
        let name = std::env::var_os("ROWSIFT_KERNEL").unwrap_or_default();
        Level::choose(Level::detect(), name.as_encoded_bytes())
    });
    #[cfg(any(test, fuzzing))]
    if let Some(level) = FORCED.get() {
        return level;
    }
    *CHOSEN
}

/// The kernels in use: `"scalar"`, `"avx2"` or `"avx512"`.
///
/// They are the best that the processor has. The environment variable `ROWSIFT_KERNEL`, read on
/// first use, can name a lower one; any other value is ignored.
pub fn kernel_name() -> &'static str {
    level().name().to_str().expect("the names are ASCII")
}

#[cfg(any(test, fuzzing))]
thread_local!(static FORCED: std::cell::Cell<Option<Level>> = const { std::cell::Cell::new(None) });

/// Runs `body` on this thread once with each kernel that the processor has.
#[cfg(any(test, fuzzing))]
pub fn for_each_kernel(mut body: impl FnMut()) {
    let best = Level::detect();
    for level in Level::ALL.into_iter().filter(|&level| level <= best) {
        FORCED.set(Some(level));
        body();
    }
    FORCED.set(None);
}

#[cfg(test)]
mod tests {
    use super::Level;

    #[test]
    fn a_name_lowers_the_level_and_never_raises_it() {
        assert_eq!(Level::choose(Level::Avx512, b"scalar"), Level::Scalar);
        assert_eq!(Level::choose(Level::Avx512, b"AVX2"), Level::Avx2);
        assert_eq!(Level::choose(Level::Avx2, b"avx512"), Level::Avx2);
    }

    #[test]
    fn an_unknown_name_is_ignored() {
        for name in [&b""[..], b"neon", b"\xff\xfe"] {
            assert_eq!(Level::choose(Level::Avx2, name), Level::Avx2);
        }
    }
}
