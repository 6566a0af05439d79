//! Who wrote the text, which decides what its times and names mean.

use std::borrow::Cow;

use whyslow_model::trace::OWN_LANE;
use whyslow_model::{Clock, limits};

use crate::decimal;
use crate::export::ftrace::Seconds;
use crate::schedule::plan::Plan;

/// The Ascend cost model divides cycles by this, and calls the result seconds.
const ASCEND_CYCLES_PER_SECOND: f64 = 1.8e6;

pub(super) enum Flavour {
    Kernel,
    Ascend,
    Own(Box<Plan>),
}

/// A span's name, and the role and hint that were written behind it.
pub(super) type Words<'a> = (Cow<'a, str>, &'a str, Cow<'a, str>);

impl Flavour {
    pub fn of_head(head: &[u8]) -> Self {
        if memchr::memmem::find(head, b"_Machien_View-").is_some() { Self::Ascend } else { Self::Kernel }
    }

    /// The timestamp that `seconds` stands for.
    pub fn time(&self, seconds: &str) -> Option<i64> {
        let hertz = match self {
            Self::Kernel => None,
            Self::Ascend => Some(ASCEND_CYCLES_PER_SECOND),
            Self::Own(plan) => {
                if let Clock::Cycles { hertz } = plan.clock {
                    hertz
                } else {
                    None
                }
            }
        };
        let time = match hertz {
            None => decimal::scaled(seconds.as_bytes(), 9)?,
            Some(_) => {
                let scale = Seconds::new(hertz);
                scale.ticks(decimal::scaled(seconds.as_bytes(), scale.decimals as i32)?)
            }
        };
        (0..=limits::TIMESTAMP).contains(&time).then_some(time)
    }

    pub fn name<'a>(&self, text: &'a str) -> Cow<'a, str> {
        match self {
            Self::Own(_) => unescape(text),
            // OpenHarmony writes `H:name|level|arguments`.
            _ => {
                text.strip_prefix("H:").and_then(|rest| rest.split('|').next()).unwrap_or(text).trim().into()
            }
        }
    }

    pub fn words<'a>(&self, text: &'a str, tid: u32) -> Words<'a> {
        let split = match self {
            Self::Kernel => None,
            Self::Ascend => text.find(" Executing ").filter(|_| tid == OWN_LANE).map(|at| {
                let name = &text[..at];
                (name.rsplit_once(" [").map_or(name, |(name, _)| name), "", &text[at + 1..])
            }),
            Self::Own(_) => text.match_indices(" %").find_map(|(at, _)| {
                let (role, hint) = text[at + 2..].split_once('%')?;
                role.starts_with(|each: char| each.is_ascii_lowercase())
                    .then(|| (&text[..at], role, hint.trim_start()))
            }),
        };
        let (name, role, hint) = split.unwrap_or((text, "", ""));
        (self.name(name), role, self.name(hint))
    }
}

fn unescape(text: &str) -> Cow<'_, str> {
    if !text.contains('%') {
        return text.into();
    }
    let mut pieces = text.split('%');
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let code = piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.push(code.unwrap_or(b'%'));
        bytes.extend(&piece.as_bytes()[if code.is_some() { 2 } else { 0 }..]);
    }
    String::from_utf8_lossy(&bytes).into_owned().into()
}
