//! pprof: a gzipped protocol buffer of weighted stacks.

pub(crate) mod proto;
