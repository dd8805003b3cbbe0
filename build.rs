//! Gives the shared library its SONAME, and keeps it mapped once it is loaded.

use std::env;

/// The ABI only grows, so this never changes.
const SONAME: &str = "librowsift.so.0";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var("CARGO_CFG_TARGET_OS").as_deref() != Ok("linux") {
        return;
    }
    // Not `rustc-link-arg-cdylib`: Cargo hands that on to every cdylib that depends on this crate,
    // which would then carry our SONAME.
    println!("cargo::rustc-link-arg=-Wl,-soname,{SONAME}");
    // A batch's release callback can outlive the class loader or `dlopen` handle that loaded us.
    println!("cargo::rustc-link-arg=-Wl,-z,nodelete");
    #[cfg(unix)]
    link_soname_beside_library();
}

/// Lets a program linked against `target/release` run: the loader asks for the SONAME, a file that
/// Cargo does not make. Only a convenience, so an unusual layout or a failure is passed over.
#[cfg(unix)]
fn link_soname_beside_library() {
    let out_dir = std::path::PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    let build = out_dir.ancestors().find(|dir| dir.ends_with("build"));
    if let Some(link) = build.map(|build| build.with_file_name(SONAME)) {
        let _ = std::os::unix::fs::symlink("librowsift.so", link);
    }
}
