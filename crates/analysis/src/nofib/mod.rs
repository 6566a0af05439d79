//! The tables of GHC's nofib suite.
