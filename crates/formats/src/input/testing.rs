//! Reading from memory, for the tests of readers.

use whyslow_model::{Diagnostic, Result, Run, Wants};

use super::{Context, Item, Origin, Source};

/// Recognises and reads `bytes` as a file would be.
pub(crate) fn read(bytes: impl AsRef<[u8]>, wants: Wants) -> Result<(Vec<Run>, Vec<Diagnostic>)> {
    let item = Item { origin: Origin::Stdin, format: None, bytes: 0, in_folder: false };
    let mut context = Context::new(wants);
    let (format, mut runs) = item.read_stream(Source::of(bytes.as_ref()), &mut context)?;
    runs.iter_mut().for_each(|run| run.info.format = format.name);
    Ok((runs, context.diagnostics.into_vec()))
}
