use super::{Log, assert_cuts_invent_nothing};

fn stats(middle: &str, end: &str) -> String {
    format!(
        "<<ghc: 5000 bytes, 40 GCs (38 + 2), 0/9 avg/max bytes residency (2 samples), {middle}\
         0.10 INIT (0.00 elapsed), 0.20 MUT (-0.01 elapsed), 0.40 GC (0.41 elapsed){end} :ghc>>\n"
    )
}

fn run_of(program: &str, lines: &[String]) -> String {
    format!("==nofib_p== {program}: time to run {program} follows...\n{}", lines.concat())
}

#[test]
fn fields_are_found_by_label_and_an_empty_one_is_absent() {
    let text =
        run_of("a.b", &[stats("70 bytes GC work, M in use, ", ""), stats("3M in use, ", ", 1.5 balance")]);
    let log = Log::of(&text);
    assert_eq!(
        log.lines()[..4],
        [
            "a.b | Runtime ns | [700000000, 700000000]",
            "a.b | Allocs bytes | [5000, 5000]",
            "a.b | Elapsed ns | [400000000, 400000000]",
            "a.b | TotalMem bytes | [3145728]",
        ]
    );
    assert_eq!(log.lines_of("GCWork"), ["a.b | GCWork bytes | [70]"]);
    assert_eq!(log.lines_of("GC1Count"), ["a.b | GC1Count count | [2, 2]"]);
    assert_cuts_invent_nothing(&text);
}

#[test]
fn one_failed_run_fails_the_program_but_not_its_build() {
    let failure = "**** expected exit status 0 not seen ; got 2\n+a: Stack space overflow: current size 1\n";
    let size = "==nofib== a: size of a follows...\n text data bss\n 400 40 5 445 1bd a\n";
    let log = Log::of(&(size.to_owned() + &run_of("a", &[failure.to_owned(), stats("", "")])));
    assert_eq!(log.lines_of("Runtime"), ["a | Runtime ns | failed: stack overflow"]);
    assert_eq!(log.lines_of("Size"), ["a | Size bytes | [440]"]);
}

#[test]
fn counters_are_joined_by_name_or_ignored() {
    let counted = |list: &str| stats("", &format!(" [{list}]"));
    let agreeing =
        [counted(r#"("X",[1,2]),("X/Y",[2.5])"#), stats("", ""), counted(r#"("X/Y",[3.5]),("X",[3])"#)];
    let differing = [counted(r#"("X",[1]),("Y",[1])"#), counted(r#"("X",[1])"#)];
    let log = Log::of(&(run_of("a", &agreeing) + &run_of("b", &differing)));
    assert_eq!(log.lines_of("X"), ["a | X count | [1, 2, 3]"]);
    assert_eq!(log.lines_of("X/Y"), ["a | X/Y % | [2.5, 3.5]"]);
    assert_eq!((log.lines_of("Runtime").len(), log.codes), (2, vec!["counters_differ"]));
}
