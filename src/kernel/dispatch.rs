//! Compiles a portable loop for each instruction set, and calls the one that the level allows.

/// Defines each function as a call of `module::name`, whose first argument is the instruction set.
///
/// It starts with the sets that the loops are compiled for, the fastest first, each after the
/// method of `Level` that gives it. A processor with none of them gets the scalar build.
macro_rules! dispatch {
    (@on Neon, $code:block) => {
        #[cfg(target_arch = "aarch64")]
        $code
    };
    (@on $set:ident, $code:block) => {
        #[cfg(target_arch = "x86_64")]
        $code
    };
    (@try [], $($rest:tt)*) => {};
    (@try [$method:ident: $set:ident $(, $($later:tt)*)?],
        $module:ident::$name:ident[$($generics:tt)*]($($argument:ident: $type:ty),*) -> $result:ty
    ) => {
        dispatch!(@on $set, {
            if let Some(cpu) = $crate::kernel::level::level().$method() {
                $crate::kernel::features::with_features! { $set,
                    fn $method<$($generics)*>(
                        cpu: $crate::kernel::features::$set, $($argument: $type),*
                    ) -> $result {
                        $module::$name(cpu, $($argument),*)
                    }
                }
                // SAFETY: `cpu` proves the features that the function is compiled with.
                return unsafe { $method(cpu, $($argument),*) };
            }
        });
        dispatch!(@try [$($($later)*)?], $module::$name[$($generics)*]
            ($($argument: $type),*) -> $result);
    };
    ($sets:tt $(
        $visibility:vis fn $module:ident::$name:ident$(<$generic:ident: $bound:ident>)?
            ($($argument:ident: $type:ty),*) -> $result:ty;
    )*) => {$(
        #[inline]
        $visibility fn $name$(<$generic: $bound>)?($($argument: $type),*) -> $result {
            #[inline(never)]
            fn scalar$(<$generic: $bound>)?($($argument: $type),*) -> $result {
                $module::$name($crate::kernel::features::Scalar, $($argument),*)
            }
            dispatch!(@try $sets, $module::$name[$($generic: $bound)?]
                ($($argument: $type),*) -> $result);
            scalar($($argument),*)
        }
    )*};
}
pub(super) use dispatch;
