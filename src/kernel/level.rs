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
}

impl Level {
    const ALL: [Self; 2] = [Self::Scalar, Self::Avx2];

    pub(crate) fn name(self) -> &'static CStr {
        match self {
            Self::Scalar => c"scalar",
            Self::Avx2 => c"avx2",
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
        if has!("avx2" "bmi1" "bmi2" "lzcnt" "popcnt") {
            Self::Avx2
        } else {
            Self::Scalar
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

/// The kernels in use: `"scalar"` or `"avx2"`. A later release may add names.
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
        assert_eq!(Level::choose(Level::Avx2, b"SCALAR"), Level::Scalar);
        assert_eq!(Level::choose(Level::Avx2, b"avx2"), Level::Avx2);
        assert_eq!(Level::choose(Level::Scalar, b"avx2"), Level::Scalar);
    }

    #[test]
    fn an_unknown_name_is_ignored() {
        for name in [&b""[..], b"neon", b"\xff\xfe"] {
            assert_eq!(Level::choose(Level::Avx2, name), Level::Avx2);
        }
    }
}
