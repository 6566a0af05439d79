//! Every limit on input size and nesting. `docs/limits.md` lists them for users.

const MIB: usize = 1 << 20;

/// Arrays and objects inside one another, in JSON.
pub const JSON_DEPTH: usize = 4096;
/// Bytes in one name. C++ template names reach a few hundred kilobytes.
pub const NAME_BYTES: usize = MIB;
/// Bytes in one event of a trace, or one line of a text log.
pub const RECORD_BYTES: usize = 256 * MIB;
/// Bytes of a file, or part of one, that cannot be streamed and is held in memory whole.
pub const IN_MEMORY_BYTES: usize = 2048 * MIB;
/// Spans in one file: they are indexed with 32 bits.
pub const SPANS: usize = 4_000_000_000;
/// Call paths that one metric of a call graph may unfold into, or one pprof profile may hold.
pub const UNFOLDED_PATHS: usize = 50_000_000;
/// Magnitude of a timestamp, chosen so that the difference of any two fits an `i64`.
pub const TIMESTAMP: i64 = (1 << 62) - 1;

/// Bytes that one compressed file may expand to.
pub const DECOMPRESSED_BYTES: u64 = 1 << 40;
/// How many times its compressed size a file may expand to, once past [`EXPANSION_GRACE_BYTES`].
pub const EXPANSION_RATIO: u64 = 800;
/// Decompressed bytes below which any ratio is accepted.
pub const EXPANSION_GRACE_BYTES: u64 = 1 << 30;
/// Compression layers around one file. Two happen when a `.gz` is compressed again for upload.
pub const COMPRESSION_LAYERS: usize = 3;
