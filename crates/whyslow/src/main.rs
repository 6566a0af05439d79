//! The `whyslow` program. Its code is in the library, so that the Python wheel can run it too.

#[global_allocator]
static ALLOCATOR: whyslow_allocator::Allocator = whyslow_allocator::Allocator;

fn main() {
    whyslow::cli::main(std::env::args_os().collect())
}
