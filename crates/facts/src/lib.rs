//! What can be known of runs, as typed values. A fact is gathered once from each file and merged for each run.
//! Rules turn facts into findings, and commands turn them into tables; neither happens here.
//!
//! Internal to `whyslow`: nothing in this crate is stable unless that crate re-exports it.

#![allow(missing_docs, reason = "fields are documented where their names do not say enough")]

pub mod activity;

pub mod allocation;

pub mod behaviour;

pub mod benchmarks;

pub mod blame;

pub mod build;

pub mod call_changes;

pub mod call_tree;

pub mod charges;

pub mod classify;

pub mod comparison;

pub mod device;

pub mod device_changes;

pub mod delays;

pub mod engine;

pub mod expression;
pub mod flat;

pub mod execution;

pub mod formulas;

pub mod gate;

pub mod graph;

pub mod growth;

pub mod history;

pub mod kernels;

pub mod launches;

pub mod log_changes;

pub mod names;

pub mod pace;

pub mod paths;

pub mod range;

pub mod roofline;

pub mod schedule;

pub mod selection;

pub mod simulation;

pub mod statistics;

pub mod step_times;

mod stepped;
pub mod steps;

pub mod subject;

pub mod threads;

pub mod torch;

pub mod waits;
