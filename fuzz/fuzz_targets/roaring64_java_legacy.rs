#![no_main]

rowsift_fuzz::format_target!(Roaring64JavaLegacy);
