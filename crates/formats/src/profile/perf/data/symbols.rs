//! Functions by address: those of a binary, of the kernel, and of a program that compiles code as it runs.

use std::fs;
use std::path::Path;

use crate::input::read_text;

pub(super) struct Symbol {
    pub start: u64,
    /// 0 if it is not stated. It then reaches to the next symbol.
    pub size: u64,
    pub name: Box<str>,
    pub binding: Binding,
}

/// Of several names for one address, the one whose binding is listed first is shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Binding {
    Global,
    Local,
    Weak,
}

#[derive(Default)]
pub(super) struct Symbols(Vec<Symbol>);

impl Symbols {
    /// Among names for one address, this prefers the same as perf.
    pub fn new(mut symbols: Vec<Symbol>) -> Self {
        symbols.sort_by_key(|symbol| {
            let underscores = symbol.name.bytes().take_while(|&byte| byte == b'_').count();
            (symbol.start, symbol.size == 0, symbol.binding, underscores, usize::MAX - symbol.name.len())
        });
        symbols.dedup_by_key(|symbol| symbol.start);
        Self(symbols)
    }

    pub fn at(&self, address: u64) -> Option<&Symbol> {
        let symbol = &self.0[self.0.partition_point(|symbol| symbol.start <= address).checked_sub(1)?];
        (symbol.size == 0 || address - symbol.start < symbol.size).then_some(symbol)
    }

    /// From the `perf-PID.map` that Node, Java and Python write: `7f10 a0 JS:*parse app.js:3`. Where code
    /// has replaced other code, the later line holds.
    pub fn of_compiled_code(path: &Path) -> Option<Self> {
        let symbol = |line: &str| {
            let mut words = line.splitn(3, ' ');
            let (start, size) = (hexadecimal(words.next()?)?, hexadecimal(words.next()?)?);
            Some(Symbol { start, size: size.max(1), name: words.next()?.into(), binding: Binding::Global })
        };
        let mut symbols: Vec<_> = read_text(path).ok()?.lines().rev().filter_map(symbol).collect();
        symbols.sort_by_key(|symbol| symbol.start);
        symbols.dedup_by_key(|symbol| symbol.start);
        Some(Self(symbols))
    }

    /// From a `kallsyms`. The kernel moves at each boot, so they are shifted to put the symbol `anchor` where
    /// the recording has it. Without `may_move`, it must be there already.
    pub fn of_kernel(path: &Path, anchor: &str, recorded: u64, may_move: bool) -> Option<Self> {
        let text = String::from_utf8(fs::read(path).ok()?).ok()?;
        let mut listed = None;
        let mut symbols = Vec::new();
        for line in text.lines() {
            let mut words = line.split_ascii_whitespace();
            let (start, kind, name) = (hexadecimal(words.next()?)?, words.next()?, words.next()?);
            if name == anchor {
                listed = Some(start);
            }
            let binding = match kind {
                "T" => Binding::Global,
                "t" => Binding::Local,
                "W" | "w" => Binding::Weak,
                _ => continue,
            };
            let is_of_module = words.next().is_some();
            symbols.push((Symbol { start, size: 0, name: name.into(), binding }, is_of_module));
        }
        // Without the right to see them, every address is 0.
        let shift = recorded.wrapping_sub(listed.filter(|&address| address != 0 && recorded != 0)?);
        if shift != 0 {
            if !may_move {
                return None;
            }
            // Modules move by themselves, so their addresses must not be taken for the last function's.
            symbols.retain(|&(_, is_of_module)| !is_of_module);
            symbols.iter_mut().max_by_key(|(symbol, _)| symbol.start)?.0.size = 1;
        }
        let moved =
            |(symbol, _): (Symbol, bool)| Symbol { start: symbol.start.wrapping_add(shift), ..symbol };
        Some(Self::new(symbols.into_iter().map(moved).collect()))
    }
}

fn hexadecimal(word: &str) -> Option<u64> {
    u64::from_str_radix(word.trim_start_matches("0x"), 16).ok()
}
