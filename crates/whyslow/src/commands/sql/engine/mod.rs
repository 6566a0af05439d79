//! What `whyslow` and `whyslow-sql` share. It is no part of the supported API, and both must be of
//! one version.

mod protocol;
mod survey;
mod ticket;

pub use protocol::{Query, Request, Response, Rows, Value, decode, encode, receive, send};
pub use survey::{Findings, Listed, Survey};
pub use ticket::{Question, Ticket};

/// The version that every process must have.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A size as people write it: `500M`, `4 GiB`, `1.5GB`, or plain bytes. Only `KiB` to `TiB` count in 1,024s.
pub fn parse_bytes(text: &str) -> Result<u64, String> {
    let lower = text.trim().to_lowercase();
    let (number, unit) = lower.split_at(lower.find(char::is_alphabetic).unwrap_or(lower.len()));
    let unit = unit.strip_suffix('b').unwrap_or(unit);
    let (prefix, step) = unit.strip_suffix('i').map_or((unit, 1000_f64), |prefix| (prefix, 1024.0));
    let power = ["", "k", "m", "g", "t"].iter().position(|&known| known == prefix);
    let bytes =
        number.trim().parse::<f64>().ok().zip(power).map(|(count, power)| count * step.powi(power as i32));
    bytes
        .filter(|&bytes| bytes >= 1.0)
        .map(|bytes| bytes as u64)
        .ok_or("write a size such as 500M or 4GiB".into())
}
