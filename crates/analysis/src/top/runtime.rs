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
/// Go's collector has goroutines of its own, whose names say more than any caller between them and a lock.
pub(crate) const COLLECTORS: [&str; 3] = ["runtime.bgsweep", "runtime.bgscavenge", "runtime.gcBgMarkWorker"];

/// Whether `frame` is code that the user calls but does not change.
pub(super) fn is_runtime(run: &Run, frame: &Frame) -> bool {
    let (name, module) = (&run.strings[frame.label], run.strings[frame.module].rsplit('/').next());
    NAMES.iter().any(|start| name.starts_with(start)) && !COLLECTORS.contains(&name)
        || module.is_some_and(|module| MODULES.iter().any(|start| module.starts_with(start)))
        || run.strings[frame.file].starts_with("node:")
}
