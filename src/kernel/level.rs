//! Which instruction set the kernels use. It is chosen once per process.

use std::ffi::CStr;
use std::sync::LazyLock;

#[cfg(target_arch = "aarch64")]
use super::features::Neon;
#[cfg(target_arch = "x86_64")]
use super::features::{Avx2, Avx512, Pext};

/// A kernel that the processor can run.
///
/// Levels have no order and no equality. A loop asks for the instructions that it needs, so a level
/// that has more still gives them.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Level {
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Avx2NoPext(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx2(Pext),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
}

/// A kernel's name, and its level if the processor has it.
type Candidate = (&'static CStr, Option<Level>);

/// Every kernel of this architecture, the fastest first.
fn candidates() -> impl Iterator<Item = Candidate> + Clone {
    [
        #[cfg(target_arch = "x86_64")]
        (c"avx512", Avx512::detect().map(Level::Avx512)),
        #[cfg(target_arch = "x86_64")]
        (c"avx2", Pext::detect().map(Level::Avx2)),
        #[cfg(target_arch = "x86_64")]
        (c"avx2-nopext", Avx2::detect().map(Level::Avx2NoPext)),
        #[cfg(target_arch = "aarch64")]
        (c"neon", Neon::detect().map(Level::Neon)),
        (c"scalar", Some(Level::Scalar)),
    ]
    .into_iter()
}

impl Level {
    pub(crate) fn name(self) -> &'static CStr {
        match self {
            Self::Scalar => c"scalar",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2NoPext(_) => c"avx2-nopext",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => c"avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => c"avx512",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => c"neon",
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[inline]
    pub(super) fn avx2(self) -> Option<Avx2> {
        match self {
            Self::Scalar => None,
            Self::Avx2NoPext(cpu) => Some(cpu),
            Self::Avx2(cpu) => Some(cpu.avx2()),
            Self::Avx512(cpu) => Some(cpu.avx2()),
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[inline]
    pub(super) fn pext(self) -> Option<Pext> {
        match self {
            Self::Scalar | Self::Avx2NoPext(_) => None,
            Self::Avx2(cpu) => Some(cpu),
            Self::Avx512(cpu) => Some(cpu.pext()),
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[inline]
    pub(super) fn avx512(self) -> Option<Avx512> {
        match self {
            Self::Scalar | Self::Avx2NoPext(_) | Self::Avx2(_) => None,
            Self::Avx512(cpu) => Some(cpu),
        }
    }

    #[cfg(target_arch = "aarch64")]
    #[inline]
    pub(super) fn neon(self) -> Option<Neon> {
        match self {
            Self::Scalar => None,
            Self::Neon(cpu) => Some(cpu),
        }
    }
}

/// A name without what people vary in it, so that ` AVX-512` is `avx512`.
fn spelling(name: &[u8]) -> impl Iterator<Item = u8> {
    let counts = |byte: &&u8| !byte.is_ascii_whitespace() && !b"-_".contains(byte);
    name.iter().filter(counts).map(u8::to_ascii_lowercase)
}

/// The level that `wanted` names if the processor has it, and otherwise the first that it has.
fn choose(mut candidates: impl Iterator<Item = Candidate> + Clone, wanted: &[u8]) -> Level {
    let is_named = |(name, _): &Candidate| spelling(name.to_bytes()).eq(spelling(wanted));
    let named = candidates
        .clone()
        .find(is_named)
        .and_then(|(_, level)| level);
    let level = named.or_else(|| candidates.find_map(|(_, level)| level));
    level.unwrap_or(Level::Scalar)
}

/// The level that `ROWSIFT_KERNEL` names, or the fastest that the processor has.
#[inline]
pub(crate) fn level() -> Level {
    static CHOSEN: LazyLock<Level> = LazyLock::new(|| {
        let wanted = std::env::var_os("ROWSIFT_KERNEL").unwrap_or_default();
        choose(candidates(), wanted.as_encoded_bytes())
    });
    #[cfg(any(test, fuzzing))]
    if let Some(level) = FORCED.get() {
        return level;
    }
    *CHOSEN
}

/// The kernels in use: `"avx512"`, `"avx2"`, `"avx2-nopext"`, `"neon"` or `"scalar"`. A later
/// release may add names.
///
/// They are the best that the processor has. The environment variable `ROWSIFT_KERNEL`, read on
/// first use, can name another that it has; any other value is ignored.
pub fn kernel_name() -> &'static str {
    level().name().to_str().expect("the names are ASCII")
}

#[cfg(any(test, fuzzing))]
thread_local!(static FORCED: std::cell::Cell<Option<Level>> = const { std::cell::Cell::new(None) });

/// Runs `body` on this thread once with each kernel that the processor has.
///
/// The first call in a process says which those are and which are skipped, and a panic is followed
/// by the name of its kernel.
#[cfg(any(test, fuzzing))]
pub fn for_each_kernel(mut body: impl FnMut()) {
    use std::io::Write;

    struct Forcing;

    impl Drop for Forcing {
        fn drop(&mut self) {
            if std::thread::panicking() {
                eprintln!("that was on the {} kernel", kernel_name());
            }
            FORCED.set(None);
        }
    }

    static ANNOUNCED: std::sync::Once = std::sync::Once::new();
    ANNOUNCED.call_once(|| {
        for (name, level) in candidates() {
            let fate = level.map_or("SKIPPED, since the processor lacks it", |_| "runs");
            // The test harness hides what `eprintln!` writes in a test that passes.
            _ = writeln!(std::io::stderr(), "kernel {name:?}: {fate}");
        }
    });
    let _forcing = Forcing;
    for level in candidates().filter_map(|(_, level)| level) {
        FORCED.set(Some(level));
        body();
    }
}

#[cfg(test)]
mod tests {
    use super::{Level, candidates, choose, for_each_kernel, level};

    fn available() -> Vec<&'static std::ffi::CStr> {
        Vec::from_iter(candidates().filter_map(|(name, level)| level.and(Some(name))))
    }

    #[test]
    fn a_name_picks_its_kernel_however_it_is_typed() {
        for name in available() {
            let plain = name.to_str().unwrap();
            for typed in [
                plain.to_uppercase(),
                format!(" {plain}\r\n"),
                plain.replace("avx", "AVX-"),
                plain.replace("avx", "Avx "),
            ] {
                assert_eq!(choose(candidates(), typed.as_bytes()).name(), name);
            }
        }
    }

    #[test]
    fn a_kernel_that_the_processor_lacks_is_never_picked() {
        let lacking = [(c"avx2", None), (c"scalar", Some(Level::Scalar))];
        assert_eq!(choose(lacking.into_iter(), b"avx2").name(), c"scalar");
    }

    #[test]
    fn an_unknown_name_is_ignored() {
        for name in [&b""[..], b"sse9", b"\xff\xfe"] {
            assert_eq!(choose(candidates(), name).name(), available()[0]);
        }
    }

    #[test]
    fn each_kernel_that_the_processor_has_is_run() {
        let mut run = Vec::new();
        for_each_kernel(|| run.push(level().name()));
        assert_eq!(run, available());
    }
}
