//! Mangled C++ names.

use std::borrow::Cow;
use std::fmt;

use crate::limits;

/// `name` as its C++ source has it, if it is mangled. ROCm adds `.kd` to kernels.
pub fn demangled(name: &str) -> Cow<'_, str> {
    // Without the test for `_Z`, a C kernel called `f` would be read as the type `float`.
    let mangled = Some(name.trim_end_matches(".kd")).filter(|name| name.starts_with("_Z"));
    let demangle = |mangled| {
        let mut text = Bounded(String::new());
        cpp_demangle::Symbol::new(mangled).ok()?.structured_demangle(&mut text, &Default::default()).ok()?;
        Some(text.0)
    };
    mangled.and_then(demangle).map_or(name.into(), Cow::Owned)
}

/// A short symbol can stand for a name of any length.
struct Bounded(String);

impl fmt::Write for Bounded {
    fn write_str(&mut self, more: &str) -> fmt::Result {
        self.0.push_str(more);
        if self.0.len() > limits::NAME_BYTES { Err(fmt::Error) } else { Ok(()) }
    }
}
