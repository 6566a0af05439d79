//! One page that needs no network: the report's data, and the viewer in `viewer/` that shows it.

mod data;
mod script;

use std::io::{self, Write};

use base64::engine::general_purpose::STANDARD;
use base64::write::EncoderWriter;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use whyslow_model::Report;

const HEAD: &str = include_str!("../../viewer/head.html");
const STYLE: &str = include_str!("../../viewer/style.css");
/// Higher levels take several times as long, for a file that is a few percent smaller.
const COMPRESSION: Compression = Compression::new(4);

/// All text of the input is inside the packed blocks, so none of it can be read as markup.
pub(crate) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "{HEAD}<style>\n{STYLE}</style>\n")?;
    pack("report", &serde_json::to_string(&data::page(report))?, out)?;
    for (position, picture) in report.pictures.iter().flat_map(|pictures| &pictures.large).enumerate() {
        pack(&format!("picture-{position}"), &picture.json, out)?;
    }
    writeln!(out, "<script type=\"module\">\n{}</script>", script::joined())
}

fn pack(id: &str, json: &str, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "<script type=\"application/octet-stream\" id=\"{id}\">")?;
    let mut packer = ZlibEncoder::new(EncoderWriter::new(out, &STANDARD), COMPRESSION);
    packer.write_all(json.as_bytes())?;
    writeln!(packer.finish()?.finish()?, "</script>")
}
