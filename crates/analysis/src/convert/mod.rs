//! Runs merged for export.
