//! One location's own definitions: how its ids and its clock map to the global ones.

use std::path::Path;

use whyslow_model::{Error, Map, OrderBy, Result};

use super::records::{self, Fields};
use crate::input::Context;

const MAPPING: u8 = 5;
const CLOCK_OFFSET: u8 = 6;

const REGIONS: u8 = 3;
const COMMUNICATORS: u8 = 6;
const CALLING_CONTEXTS: u8 = 10;

/// Local ids and the global ones that they stand for. An id that is not listed stands for itself.
#[derive(Default)]
pub(super) struct Mapping(Map<u64, u64>);

impl Mapping {
    #[inline]
    pub fn global(&self, id: u64) -> u64 {
        self.0.get(&id).copied().unwrap_or(id)
    }
}

#[derive(Default)]
pub(super) struct Local {
    pub regions: Mapping,
    pub communicators: Mapping,
    pub contexts: Mapping,
    /// (tick, ticks to add), in order.
    offsets: Vec<(u64, f64)>,
}

impl Local {
    /// A location need not have such a file.
    pub fn read(file: &Path, chunk_bytes: u64, context: &Context) -> Result<Self> {
        let mut local = Self::default();
        if file.exists()
            && let Some(byte) =
                records::read(file, chunk_bytes, context, |kind, fields| local.add(kind, fields.payload()?))?
        {
            let message = format!("the local definitions are truncated or corrupt at byte {byte}");
            return Err(Error::malformed(message).in_file(file.display()));
        }
        local.offsets.order_by_key(|&(tick, _)| tick);
        local.offsets.dedup_by_key(|&mut (tick, _)| tick);
        Ok(local)
    }

    fn add(&mut self, kind: u8, mut fields: Fields) -> Option<()> {
        if kind == CLOCK_OFFSET {
            self.offsets.push((fields.plain()?, fields.number()?.cast_signed() as f64));
        } else if kind == MAPPING {
            let mapping = match fields.byte()? {
                REGIONS => &mut self.regions,
                COMMUNICATORS => &mut self.communicators,
                CALLING_CONTEXTS => &mut self.contexts,
                _ => return Some(()),
            };
            let (count, is_sparse) = (fields.number()?, fields.byte()? != 0);
            for position in 0..count {
                let id = if is_sparse { fields.number()? } else { position };
                mapping.0.insert(id, fields.number()?);
            }
        }
        Some(())
    }

    /// The ticks to add to `tick`: on the line through the two nearest measured offsets.
    #[inline]
    pub fn correction(&self, tick: u64) -> f64 {
        if self.offsets.len() < 2 {
            return 0.0;
        }
        let next = self.offsets.partition_point(|&(at, _)| at <= tick).clamp(1, self.offsets.len() - 1);
        let ((start, first), (end, last)) = (self.offsets[next - 1], self.offsets[next]);
        let elapsed = tick.wrapping_sub(start).cast_signed() as f64;
        (first + (last - first) * elapsed / (end - start) as f64).round()
    }
}
