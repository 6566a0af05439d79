//! The file that `whyslow model --save` writes. Only that command knows what is in it.

use whyslow_model::{Result, Run, SAVED_MODELS, SAVED_MODELS_KEY};

use crate::input::{Context, Source};
use crate::json;
use crate::registry::{Format, Reader};

pub(super) static FORMAT: Format = Format {
    name: "whyslow-models",
    description: "Fitted formulas, from whyslow model --save",
    reader: Reader::Stream { recognises, read },
};

fn recognises(head: &[u8]) -> bool {
    json::member(&head[json::skip_space(head, 0)..], SAVED_MODELS_KEY).is_some()
}

fn read(source: &mut Source, _: &mut Context) -> Result<Vec<Run>> {
    let mut run = Run::default();
    let text = String::from_utf8_lossy(&source.read_all()?).into_owned();
    run.info.attributes.insert(SAVED_MODELS.to_owned(), text);
    Ok(vec![run])
}
