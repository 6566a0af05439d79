//! The recorder that a simulator links: calls in, model out.
