//! `blame`, and the readers of parallel profiles and traces.

mod corpus;
mod hpctoolkit;
mod otf2;
mod profiles;
mod traces;
mod write_hpctoolkit;
mod write_otf2;
