//! Samples that are cut, flipped and given extreme numbers get an answer or an error, never a panic.
//!
//! `WHYSLOW_DAMAGE_ROUNDS` tries more than the usual few.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;

use super::options::PARSERS;
use super::questions::{answered_by, inputs_of};
use super::{all_samples, samples_folder};
use crate::support::Folder;

const USUAL_ROUNDS: u64 = 60;
const EXTREMES: [&str; 14] = [
    "0",
    "-1",
    "1",
    "4294967295",
    "4294967296",
    "4611686018427387",
    "4611686018427387903",
    "9223372036854775807",
    "-9223372036854775808",
    "18446744073709551615",
    "1e308",
    "1e-320",
    "NaN",
    "",
];

fn rounds() -> u64 {
    std::env::var("WHYSLOW_DAMAGE_ROUNDS").map_or(USUAL_ROUNDS, |rounds| rounds.parse().unwrap())
}

fn damaged(sound: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = sound.to_vec();
    for _ in 0..random.usize(1..=3) {
        let Some(at) = random.choice(0..bytes.len()) else { break };
        let end = random.usize(at..=bytes.len().min(at + 200));
        match random.u8(..10) {
            0 => bytes.truncate(at),
            1 | 2 => bytes[at] ^= 1 << random.u8(..8),
            3 => bytes[at..].iter_mut().take(random.usize(1..=8)).for_each(|byte| *byte = 0xff),
            4 => drop(bytes.drain(at..end)),
            5 => drop(bytes.splice(at..at, bytes[at..end].to_vec())),
            _ => {
                let start = at + bytes[at..].iter().take_while(|byte| !byte.is_ascii_digit()).count();
                let length = bytes[start..].iter().take_while(|byte| b"0123456789.".contains(byte)).count();
                bytes.splice(start..start + length, random.choice(EXTREMES).unwrap().bytes());
            }
        }
    }
    bytes
}

fn panics<T>(call: impl FnOnce() -> T) -> bool {
    catch_unwind(AssertUnwindSafe(call)).is_err()
}

#[test]
fn no_damage_to_a_file_panics() {
    let (scratch, mut failures) = (Folder::new(), Vec::new());
    for sound in all_samples(&scratch) {
        let (folder, questions) = (Folder::new(), answered_by(&sound.path));
        let copy = sound.copy_into(&folder.path(""));
        let files = copy.files();
        for seed in 0..rounds() {
            let mut random = Rng::with_seed(seed);
            let (file, ask) = (random.choice(&files).unwrap(), random.choice(&questions).unwrap());
            let content = fs::read(file).unwrap();
            fs::write(file, damaged(&content, &mut random)).unwrap();
            if panics(|| ask(&inputs_of(&copy.path), &sound.path)) {
                failures.push(format!("{} with seed {seed}", sound.path.display()));
            }
            fs::write(file, content).unwrap();
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn no_damage_to_an_option_panics() {
    for parser in PARSERS {
        let inputs = inputs_of(&samples_folder().join(parser.sample));
        for text in parser.seeds {
            assert_eq!((parser.run)(text, &inputs), Ok(()), "--{} {text}", parser.name);
        }
        for seed in 0..rounds() {
            let mut random = Rng::with_seed(seed);
            let bytes = damaged(random.choice(parser.seeds).unwrap().as_bytes(), &mut random);
            let text = String::from_utf8_lossy(&bytes);
            assert!(!panics(|| (parser.run)(&text, &inputs)), "--{} {text:?}", parser.name);
        }
    }
}
