use whyslow_model::OrderBy;

use crate::{Report, Table};

/// The formats that can be read, in the table `formats`.
pub fn formats() -> Report {
    let mut formats: Vec<_> = whyslow_formats::formats().collect();
    formats.order_by_key(|format| format.name);
    let table = Table::of("formats", &formats)
        .column("name", |format| format.name)
        .column("description", |format| format.description)
        .titled("Formats; each may also be compressed with gzip, zstd or xz");
    let mut report = Report::default();
    (report.command, report.tables) = ("formats", vec![table]);
    report
}
