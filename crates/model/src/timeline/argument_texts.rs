//! The arguments of spans as they were written, which can be most of a trace's bytes.
//!
//! From span to span they mostly differ in a few ids. So a text is cut at its whole numbers, and kept as those
//! numbers and the ids of the pieces between them. That takes about a tenth of the room.

use super::TagId;
use crate::{StrId, Strings};

/// Any number of so many digits fits in 64 bits.
const MOST_DIGITS: usize = 19;

/// A JSON object for each tag that has one.
#[derive(Clone, Debug, Default)]
pub struct ArgumentTexts {
    pieces: Strings,
    /// By piece, the one that followed it last. That of the empty piece began the last text.
    successors: Vec<StrId>,
    /// Numbers of seven bits to a byte: twice a piece's id, plus one if a number and more pieces follow.
    codes: Vec<u8>,
    /// By tag, one more than where its codes start, or 0.
    starts: Vec<usize>,
}

impl ArgumentTexts {
    /// Replaces the text of `tag`. An empty one is none, and [`TagId::NONE`] never has one.
    pub fn set(&mut self, tag: TagId, text: &str) {
        if text.is_empty() || tag == TagId::NONE {
            return self.starts.get_mut(tag.index()).into_iter().for_each(|start| *start = 0);
        }
        self.starts.resize(self.starts.len().max(tag.index() + 1), 0);
        self.starts[tag.index()] = self.codes.len() + 1;
        let (mut rest, mut previous) = (text, StrId::EMPTY);
        loop {
            let piece = self.first_piece(rest, previous);
            rest = &rest[self.pieces[piece].len()..];
            let number = leading_number(rest.as_bytes());
            self.push(2 * piece.index() as u64 + u64::from(number.is_some()));
            let Some((number, digits)) = number else { return };
            self.push(number);
            (rest, previous) = (&rest[digits..], piece);
        }
    }

    /// The start of `text`, up to a number or else all of it.
    fn first_piece(&mut self, text: &str, previous: StrId) -> StrId {
        self.successors.resize(self.pieces.count(), StrId::EMPTY);
        let usual = &mut self.successors[previous.index()];
        let is_cut = |rest: &str| rest.is_empty() || leading_number(rest.as_bytes()).is_some();
        if !text.strip_prefix(&self.pieces[*usual]).is_some_and(is_cut) {
            let mut values = memchr::memchr_iter(b':', text.as_bytes()).map(|colon| colon + 1);
            let length = values.find(|&value| is_cut(&text[value..])).unwrap_or(text.len());
            *usual = self.pieces.intern(&text[..length]);
        }
        *usual
    }

    fn push(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.codes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.codes.push(number as u8);
    }

    /// Whether `tag` has a text.
    pub fn has(&self, tag: TagId) -> bool {
        self.starts.get(tag.index()).is_some_and(|&start| start > 0)
    }

    /// The text of `tag`.
    pub fn get(&self, tag: TagId) -> Option<String> {
        let mut text = String::new();
        self.append_to(&mut text, tag).then_some(text)
    }

    /// Appends the text of `tag`, and says whether it has one.
    pub fn append_to(&self, out: &mut String, tag: TagId) -> bool {
        let Some(start) = self.starts.get(tag.index()).and_then(|start| start.checked_sub(1)) else {
            return false;
        };
        let mut codes = &self.codes[start..];
        loop {
            let code = take_number(&mut codes);
            out.push_str(&self.pieces[StrId::new((code / 2) as usize)]);
            if code.is_multiple_of(2) {
                return true;
            }
            out.push_str(itoa::Buffer::new().format(take_number(&mut codes)));
        }
    }

    /// The text of each tag from the first, which is empty where it has none. It ends with the last that has one.
    pub fn to_list(&self) -> Vec<Box<str>> {
        let last = self.starts.iter().rposition(|&start| start > 0).unwrap_or(0);
        (1..=last).map(|tag| self.get(TagId::new(tag)).unwrap_or_default().into()).collect()
    }

    /// The inverse of [`Self::to_list`].
    pub fn from_list(list: Vec<Box<str>>) -> Self {
        let mut texts = Self::default();
        (1..).zip(list).for_each(|(tag, text)| texts.set(TagId::new(tag), &text));
        texts
    }

    /// About how much memory they take.
    pub fn bytes(&self) -> usize {
        self.pieces.bytes() + self.codes.len() + size_of_val(&self.starts[..])
    }
}

/// The number that `text` starts with and its length, if writing it gives the same digits.
fn leading_number(text: &[u8]) -> Option<(u64, usize)> {
    if text.first() == Some(&b'0') {
        return Some((0, 1));
    }
    let digits = text.iter().take(MOST_DIGITS).take_while(|byte| byte.is_ascii_digit());
    let read =
        digits.fold((0, 0), |(number, count), digit| (10 * number + u64::from(digit - b'0'), count + 1));
    (read.1 > 0).then_some(read)
}

fn take_number(codes: &mut &[u8]) -> u64 {
    let (mut number, mut shift) = (0, 0);
    while let Some(&byte) = codes.split_off_first() {
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            break;
        }
        shift += 7;
    }
    number
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_text_comes_back_as_it_was() {
        let parts = [":", ":", "0", "007", "12", "99999999999999999999999", "é", "\"id\"", ",", "}", ".5"];
        let mut random = fastrand::Rng::with_seed(1);
        let mut text =
            || (0..random.usize(..7)).map(|_| parts[random.usize(..parts.len())]).collect::<String>();
        let list: Vec<Box<str>> = (0..3000).map(|_| text().into()).chain(["{}".into()]).collect();
        assert_eq!(ArgumentTexts::from_list(list.clone()).to_list(), list);
    }

    #[test]
    fn texts_that_differ_in_ids_take_little_room() {
        let text = |id: usize| {
            format!(r#"{{"External id":{id},"Input Dims":[[64, 768], [768, 3072], []],"Ev":{id}}}"#)
        };
        let texts = ArgumentTexts::from_list((0..1000).map(|id| text(id).into()).collect());
        assert!(texts.bytes() < 20 * 1000, "{}", texts.bytes());
    }
}
