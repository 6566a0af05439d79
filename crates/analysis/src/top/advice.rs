//! The usual remedies for hotspots that a name gives away.

use std::sync::LazyLock;

use regex::RegexSet;

const ADVICE: &[(&str, &str)] = &[
    (
        r"^(\[unknown\]|<unknown procedure>.*|UNKNOWN|0x[0-9a-f]+|[!-~]+\+0x[0-9a-f]+)$",
        "It has no symbol: build with -g or install debug symbols, and look at its callers meanwhile.",
    ),
    (
        r"^_*(GI_+)?(brk|sbrk|madvise|munmap|systrim|heap_trim)(@.*)?$",
        "Memory goes back to the system and is asked for again: reuse buffers, or raise MALLOC_TRIM_THRESHOLD_.",
    ),
    (
        r"^_*(GI_+)?(libc_|int_|je_|tc_)?(malloc|calloc|realloc|c?free)(_consolidate)?(@.*)?$|^operator (new|delete)|^runtime\.mallocgc",
        "Allocate less often: reuse buffers, or reserve their size at once.",
    ),
    (
        r"^\(garbage collector\)$|^runtime\.(gcDrain|gcBgMarkWorker|scanobject)",
        "Allocate fewer short-lived objects, or give the heap more room.",
    ),
    (
        r"^_*(GI_+)?(pthread_(spin|mutex|rwlock)_[[:word:]]*lock|lll_lock_wait|native_queued_spin_lock)",
        "Threads contend for a lock: hold it for less time, or split it.",
    ),
    (
        r"^enumerate\(DataLoader\)",
        "The step waits for its data: raise the DataLoader's num_workers, or make a sample cheaper to load.",
    ),
    (
        r"^ProfilerStep$",
        "That is time between the recorded operators, in Python or waiting: record with with_stack=True to see where.",
    ),
    (r"^_*(GI_+)?sched_yield", "This is a busy wait: its callers say what for."),
    (
        r"^_*(mem(cpy|move)(_[[:word:]]+)?|copy_user[[:word:]]*)(@.*)?$|^runtime\.memmove",
        "Copy less: pass or move the data.",
    ),
];

static PATTERNS: LazyLock<RegexSet> = LazyLock::new(|| {
    RegexSet::new(ADVICE.iter().map(|(pattern, _)| pattern)).expect("the patterns are valid")
});

/// What to do about time in the function called `name`, where that is the same in every program.
pub(crate) fn advice_for(name: &str) -> Option<&'static str> {
    PATTERNS.matches(name).into_iter().next().map(|position| ADVICE[position].1)
}
