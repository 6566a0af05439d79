//! Tells a language's runtime and standard library from the program's own code.

use whyslow_model::{Frame, Run};

const NAMES: [&str; 19] = [
    "runtime.",
    "runtime/",
    "sync.",
    "internal/",
    "syscall.",
    "std::",
    "__gnu_cxx::",
    "core::",
    "alloc::",
    "<core::",
    "<alloc::",
    "java.",
    "java/",
    "operator new",
    "operator delete",
    "__GI_",
    "__libc_",
    "_int_",
    "malloc",
];
const MODULES: [&str; 7] = ["libc.", "libc-", "libm.", "libstdc++", "libc++", "libpthread", "[kernel"];

/// Whether `frame` is code that the user calls but does not change.
pub(super) fn is_runtime(run: &Run, frame: &Frame) -> bool {
    let (name, module) = (&run.strings[frame.label], run.strings[frame.module].rsplit('/').next());
    NAMES.iter().any(|start| name.starts_with(start))
        || module.is_some_and(|module| MODULES.iter().any(|start| module.starts_with(start)))
        || run.strings[frame.file].starts_with("node:")
}
