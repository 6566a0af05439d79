//! The commits at which results stepped.
