//! The data that every reader fills and every analysis reads. No I/O happens here.
//!
//! Internal to `whyslow`: nothing in this crate is stable unless that crate re-exports it.

mod calls;
mod communication;
mod diagnostic;
mod distinct;
mod error;
mod frame;
pub mod limits;
mod location;
mod metric;
mod order;
mod profile;
mod reduce;
mod report;
mod run;
mod schedule;
mod search;
mod series;
mod simulation;
mod status;
mod strings;
#[cfg(feature = "demangle")]
mod symbol;
pub mod time_units;
mod timeline;
mod unit;
mod wants;

pub use calls::*;
pub use communication::*;
pub use diagnostic::{Diagnostic, Diagnostics, Severity};
pub use distinct::{Distinct, Lookup};
pub use error::{Error, ErrorKind, Result};
pub use frame::{Frame, FrameId, FrameKind, Frames, Role};
pub use location::{Location, LocationId, LocationKind};
pub use metric::{Better, Measure, Metric, MetricId};
pub use order::{OrderBy, OrderEntries};
pub use profile::*;
pub use reduce::CallTree;
pub use report::*;
pub use run::{Clock, Job, Parameter, Parameters, Run, RunInfo, Window};
pub use schedule::*;
pub use search::partition_near;
pub use series::*;
pub use simulation::*;
pub use status::Status;
pub use strings::{StrId, Strings, Texts, static_name};
#[cfg(feature = "demangle")]
pub use symbol::{demangled, demangled_name};
pub use timeline::*;
pub use unit::{Unit, a_few, counted, percent};
pub use wants::{OnRequest, Wants};

/// A hash map with a hasher that is fast on short keys.
pub type Map<K, V> = foldhash::HashMap<K, V>;
/// A hash map that iterates in insertion order, which keeps results deterministic.
pub type OrderedMap<K, V> = indexmap::IndexMap<K, V, foldhash::fast::RandomState>;
/// A hash set that iterates in insertion order.
pub type OrderedSet<T> = indexmap::IndexSet<T, foldhash::fast::RandomState>;

/// Declares a 32-bit index into one table.
#[macro_export]
macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub struct $name(u32);

        impl $name {
            /// The id of the row at `index`.
            #[inline]
            pub fn new(index: usize) -> Self {
                debug_assert!(u32::try_from(index).is_ok());
                Self(index as u32)
            }

            /// The row's position in its table.
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}
