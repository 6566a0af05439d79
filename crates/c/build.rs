//! Names the shared library. Otherwise a program would look for it at the path where it was linked.

fn main() {
    let target = |key| std::env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    if target("VENDOR") == "apple" {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libwhyslow_c.dylib");
    } else if target("FAMILY") == "unix" {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libwhyslow_c.so");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
