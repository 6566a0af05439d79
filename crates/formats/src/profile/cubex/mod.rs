//! Cube 4's `.cubex`, as Score-P and Scalasca write it: a tar archive of `anchor.xml`, which
//! describes metrics, call tree and locations, and an index and a data file per metric.

mod anchor;
mod values;

use std::borrow::Cow;
use std::io::Cursor;

use whyslow_model::{Diagnostic, Error, Map, Metric, OrderBy, Result, Run, Status, Unit};

use super::inclusive::negative_values;
use super::units;
use crate::input::{CUT_SHORT, Context, Source};
use crate::registry::{Format, Reader};

pub(super) static FORMAT: Format = Format {
    name: "cubex",
    description: "Cube 4 .cubex: Score-P's profiles, Scalasca's reports",
    reader: Reader::Stream { recognises, read },
};

const BLOCK_BYTES: usize = 512;
const ANCHOR: &str = "anchor.xml";

fn recognises(head: &[u8]) -> bool {
    let is_ours = |name: &str| match name.split_once('.') {
        Some((id, "data" | "index")) => id.trim_start_matches("ghost_").parse::<u32>().is_ok(),
        _ => name == ANCHOR || name == "remapping.spec",
    };
    head.get(257..262) == Some(b"ustar") && members(head).take(4).any(|(name, _)| is_ours(&name))
}

/// The archive's files, of which the last may be cut. Checksums are not looked at: Cube 4.8 writes wrong ones.
fn members(mut archive: &[u8]) -> impl Iterator<Item = (String, &[u8])> {
    std::iter::from_fn(move || {
        let (header, rest) = archive.split_at_checked(BLOCK_BYTES)?;
        let header = tar::Header::from_byte_slice(header);
        let size = usize::try_from(header.entry_size().ok()?).ok()?.min(rest.len());
        archive = rest.get(size.next_multiple_of(BLOCK_BYTES)..).unwrap_or_default();
        let name = String::from_utf8_lossy(&header.path_bytes()).trim_start_matches("./").to_owned();
        Some((name, &rest[..size]))
    })
}

fn read(source: &mut Source, context: &mut Context) -> Result<Vec<Run>> {
    let archive = source.read_all()?;
    let files: Map<String, &[u8]> = members(&archive).collect();
    let Some(&anchor) = files.get(ANCHOR) else {
        return Err(Error::malformed(
            "the archive is truncated: it lacks anchor.xml, which Cube writes last",
        ));
    };
    let anchor: Cow<[u8]> = match anchor {
        [0x1f, 0x8b, ..] => {
            Source::new(Cursor::new(anchor.to_vec()), &Default::default())?.read_all()?.into()
        }
        plain => plain.into(),
    };
    let mut run = Run::default();
    let anchor = anchor::read(&String::from_utf8_lossy(&anchor), &mut run)
        .map_err(|error| Error::new(error.kind, format!("{ANCHOR}: {}", error.message)))?;

    let mut metrics: Vec<_> =
        anchor.metrics.iter().map(|metric| (metric, units::named(&metric.unit))).collect();
    metrics.order_by_key(|(metric, (unit, _))| (metric.name != "time", *unit != Unit::Nanoseconds));
    let mut first_failure = None;
    for (metric, (unit, scale)) in metrics {
        let file = |ending| files.get(&format!("{}.{ending}", metric.id)).copied();
        // A metric without files is zero or derived. Minima, maxima and histograms do not add up.
        let (Some(kind), (index, data)) =
            (values::Kind::named(&metric.data_type), (file("index"), file("data")))
        else {
            continue;
        };
        if index.is_none() && data.is_none() {
            continue;
        }
        match values::read(&anchor, metric, kind, index.unwrap_or_default(), data.unwrap_or_default()) {
            Ok(mut values) => {
                let negative = values.iter().filter(|value| metric.is_inclusive && value.amount < 0.0);
                context.report(negative_values(&metric.name, negative.count() as u64));
                values.iter_mut().for_each(|value| value.amount *= scale);
                let unit = if unit == Unit::Count { units::of_event(&metric.name).0 } else { unit };
                let id = run.add_metric(Metric::new(&metric.name, unit));
                run.profile.values_mut(id).append(&mut values);
            }
            Err(error) => {
                let cause = format!("metric {} ({}.data): {}", metric.name, metric.id, error.message);
                context.report(Diagnostic::warning(CUT_SHORT, format!("left out {cause}")));
                run.info.status = Status::CutShort;
                first_failure.get_or_insert(Error::new(error.kind, cause));
            }
        }
    }
    if run.profile.metrics().next().is_none() {
        return Err(first_failure.unwrap_or_else(|| Error::missing_data("it holds no values that add up")));
    }
    let visits = run.profile.metrics().find(|id| run.metrics[id.index()].name == "visits");
    run.metrics.iter_mut().for_each(|metric| metric.counted_by = visits);
    Ok(vec![run])
}
