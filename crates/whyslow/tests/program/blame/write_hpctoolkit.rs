//! Writes small HPCToolkit databases.

use crate::support::Folder;

const METRICS: [&str; 2] = ["CPUTIME (sec)", "REALTIME (sec)"];
/// Each metric's numbers are its position times this, plus that of a statistic.
const NUMBERS_PER_METRIC: u16 = 3;

/// A function or, if named `loop`, a loop in `grid.c`. Its id is its position plus 2: the entry point's is 1.
pub struct Context {
    /// The id of its parent, which comes before it.
    pub parent: u32,
    pub name: &'static str,
    /// By rank.
    pub seconds: Vec<f64>,
}

/// Little-endian fields, as (value, bytes).
fn fields(fields: &[(u64, usize)]) -> Vec<u8> {
    fields.iter().flat_map(|&(value, size)| value.to_le_bytes().into_iter().take(size)).collect()
}

struct File(Vec<u8>);

impl File {
    fn new(tag: &str) -> Self {
        Self([b"HPCTOOLKIT", tag.as_bytes(), &[4, 0], &[0; 128]].concat())
    }

    /// Appends `bytes`, and returns the pointer to them.
    fn put(&mut self, bytes: impl AsRef<[u8]>) -> (u64, usize) {
        self.0.extend(bytes.as_ref());
        ((self.0.len() - bytes.as_ref().len()) as u64, 8)
    }

    fn text(&mut self, text: &str) -> (u64, usize) {
        self.put(format!("{text}\0"))
    }

    fn section(&mut self, index: usize, header: &[(u64, usize)]) {
        let (offset, _) = self.put(fields(header));
        self.0[24 + 16 * index..][..8].copy_from_slice(&offset.to_le_bytes());
    }

    /// Ends a file whose one section is an array of `records`.
    fn finish(mut self, records: &[Vec<u8>], footer: &str) -> Vec<u8> {
        let array = self.put(records.concat());
        self.section(0, &[array, (records.len() as u64, 4), (records[0].len() as u64, 1)]);
        [&self.0, footer.as_bytes()].concat()
    }
}

/// Writes the database `db`. Without `by_rank`, it holds only the summary's statistics.
pub fn write(folder: &Folder, contexts: &[Context], by_rank: bool) {
    folder.write("db/meta.db", meta(contexts));
    folder.write("db/profile.db", profiles(contexts, by_rank));
}

/// Adds a trace of (seconds, context id) for each rank.
pub fn write_trace(folder: &Folder, ranks: &[&[(u64, u64)]]) {
    let (mut file, mut records) = (File::new("trce"), Vec::new());
    for (profile, samples) in (1..).zip(ranks) {
        let bytes: Vec<u8> =
            samples.iter().flat_map(|&(time, id)| fields(&[(time * 1_000_000_000, 8), (id, 4)])).collect();
        let start = file.put(&bytes);
        records.push(fields(&[(profile, 8), start, (start.0 + bytes.len() as u64, 8)]));
    }
    folder.write("db/trace.db", file.finish(&records, "trace.db"));
}

fn meta(contexts: &[Context]) -> Vec<u8> {
    let mut file = File::new("meta");
    let (title, rank, thread) = (file.text("heat"), file.text("RANK"), file.text("THREAD"));
    file.section(0, &[title]);
    let kinds = file.put(fields(&[rank, thread]));
    file.section(1, &[kinds, (2, 1)]);

    let scope = file.put(fields(&[(0, 8), (2, 1)]));
    let mut metrics = Vec::new();
    for (first, name) in (0..).step_by(NUMBERS_PER_METRIC.into()).zip(METRICS) {
        let formulas = ["$$", "($$^2)", "1"].map(|formula| file.text(formula));
        let summaries = (first..)
            .zip(formulas)
            .flat_map(|(number, formula)| fields(&[scope, formula, (0, 2), (number, 2)]));
        let (summaries, scopes) =
            (file.put(summaries.collect::<Vec<_>>()), file.put(fields(&[scope, (first, 2)])));
        metrics.extend(fields(&[file.text(name), scopes, summaries, (1, 2), (3, 2)]));
    }
    let metrics = file.put(metrics);
    file.section(2, &[metrics, (METRICS.len() as u64, 4), (28, 1), (10, 1), (20, 1)]);

    let path = file.text("/src/grid.c");
    let source = file.put(fields(&[(0, 8), path]));
    // By id, the records of the children. Each block is written before the record that points to it.
    let mut children = vec![Vec::new(); contexts.len() + 2];
    for (id, context) in (2..children.len()).zip(contexts).rev() {
        let head = [(children[id].len() as u64, 8), file.put(&children[id]), (id as u64, 4)];
        let rest = if context.name == "loop" {
            fields(&[(2, 1), (0, 1), (1, 1), (2, 1), (0, 8), source, (id as u64, 8)])
        } else {
            let name = file.text(context.name);
            let function = file.put(fields(&[name, (0, 8), (0, 8), source, (id as u64, 4)]));
            fields(&[(1, 1), (1, 1), (0, 1), (1, 1), (0, 8), function])
        };
        children[context.parent as usize].extend([fields(&head), rest].concat());
    }
    let entry =
        [(children[1].len() as u64, 8), file.put(&children[1]), (1, 4), (1, 4), file.text("main thread")];
    let entry = file.put(fields(&entry));
    file.section(3, &[entry, (1, 2), (32, 1)]);
    [&file.0, &b"_meta.db"[..]].concat()
}

fn profiles(contexts: &[Context], by_rank: bool) -> Vec<u8> {
    let inclusive_of = |rank: usize| {
        let mut sums: Vec<f64> =
            [0.0; 2].into_iter().chain(contexts.iter().map(|context| context.seconds[rank])).collect();
        (2..sums.len()).rev().for_each(|id| sums[contexts[id - 2].parent as usize] += sums[id]);
        sums[0] = sums[1];
        sums
    };
    let ranks: Vec<Vec<f64>> = (0..contexts[0].seconds.len()).map(inclusive_of).collect();
    let mut file = File::new("prof");
    // `powers` are those to which each value is raised before the sum over `ranks`.
    let mut profile = |ranks: &[Vec<f64>], powers: &[i32], rank: u64, flags: u64| {
        let (mut values, mut index) = (Vec::new(), Vec::new());
        for id in 0..ranks[0].len() {
            index.extend(fields(&[(id as u64, 4), (values.len() as u64 / 10, 8)]));
            // CPU time is half of real time.
            for (first, factor) in [(0, 0.5), (u64::from(NUMBERS_PER_METRIC), 1.0)] {
                for (number, &power) in (first..).zip(powers) {
                    let sum: f64 = ranks.iter().map(|rank| (factor * rank[id]).powi(power)).sum();
                    values.extend(fields(&[(number, 2), (sum.to_bits(), 8)]));
                }
            }
        }
        let tuple = file.put(fields(&[(2, 8), (0, 4), (rank, 4), (0, 8), (1, 4), (0, 4), (0, 8)]));
        fields(&[
            (values.len() as u64 / 10, 8),
            file.put(&values),
            (ranks[0].len() as u64, 8),
            file.put(index),
            tuple,
            (flags, 8),
        ])
    };
    let mut records = vec![profile(&ranks, &[1, 2, 0], 0, 1)];
    records.extend(
        (0..ranks.len()).filter(|_| by_rank).map(|rank| profile(&ranks[rank..=rank], &[1], rank as u64, 0)),
    );
    file.finish(&records, "_prof.db")
}
