#![no_main]

rowsift_fuzz::format_target!(DeletionVector);
