//! The recorder that a simulator links.
