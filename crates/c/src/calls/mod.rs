//! The functions that C calls. Each checks its arguments and passes them to the recorder's method.

mod counts;
mod exports;
mod machines;
mod recorders;
mod spans;
