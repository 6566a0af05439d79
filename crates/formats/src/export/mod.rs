//! Writers.

pub(crate) mod pprof;
