//! The committed C header is what cbindgen makes of src/c. `make header` rewrites it.

use std::path::Path;
use std::{env, fs};

#[test]
fn the_header_matches_the_exports() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config);
    let bindings = builder.with_src(root.join("src/c/mod.rs")).generate();
    let mut generated = Vec::new();
    bindings.unwrap().write(&mut generated);
    let generated = String::from_utf8(generated).unwrap();

    let path = root.join("include/rowsift.h");
    if env::var_os("ROWSIFT_WRITE_HEADER").is_some() {
        fs::write(&path, &generated).unwrap();
    }
    let committed = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let mut lines = committed.lines().zip(generated.lines());
    assert!(
        committed == generated,
        "include/rowsift.h is out of date: run `make header`. First difference: {:?}",
        lines.find(|(old, new)| old != new)
    );
}
