//! The `whyslow` program. Its code is in the library, so that the Python wheel can run it too.

fn main() {
    whyslow::cli::main(std::env::args_os().collect())
}
