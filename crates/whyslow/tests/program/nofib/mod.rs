//! `whyslow nofib`.

mod corpus;

use std::fs::File;
use std::process::Command;

use crate::support::{Folder, Outcome};

/// A log in which each program runs once, with its mutator's seconds and a list of counters.
fn log(programs: &[(&str, f64, &str)]) -> String {
    let chunk = |(name, seconds, counters): &(&str, f64, &str)| {
        format!(
            "==nofib== {name}: time to run {name} follows...\n<<ghc: 800 bytes, 4 GCs, 0/9 avg/max bytes residency \
             (2 samples), 3M in use, 0.00 INIT (0.00 elapsed), {seconds} MUT (1.00 elapsed), 0.00 GC (0.00 elapsed) \
             [{counters}] :ghc>>\n"
        )
    };
    programs.iter().map(chunk).collect()
}

fn pair() -> Folder {
    let old = log(&[("slow_one", 2.0, r#"("GC:CYC",[0]),("CYC",[123456789012])"#), ("quick", 0.1, "")]);
    let new = log(&[("slow_one", 1.0, r#"("CYC",[61728394506]),("GC:CYC",[5000])"#), ("quick", 0.15, "")]);
    Folder::with(&[("old", &old), ("new", &new)])
}

#[test]
fn the_page_has_the_summary_then_counters_then_the_usual_tables() {
    let page = pair().text("nofib -t Mine old new");
    let lines: Vec<_> = page.lines().collect();
    assert_eq!(lines[0], "Mine");
    assert_eq!(lines[5], "          quick          -----      0.0%     0.150      0.0%      0.0%");
    assert_eq!(lines[6], "       slow_one          -----      0.0%    -50.0%      0.0%      0.0%");
    let titles =
        lines.windows(3).filter(|three| three[1].is_empty() && three[2].len() == 79).map(|three| three[0]);
    let titles: Vec<_> = titles.collect();
    assert_eq!((&titles[..3], titles.len()), (&["CYC", "GC:CYC", "Binary Sizes"][..], 26));
    assert!(lines.contains(&&*format!("{:>15}{:>30} {:>25}", "slow_one", "123456789012.000", "-50.0%")));
}

#[test]
fn counters_work_in_csv_latex_and_the_summary() {
    let folder = pair();
    let absent = "quick,(no result),(no result)\n";
    assert_eq!(folder.text("nofib --csv=CYC old new"), format!("{absent}slow_one,123456789012.000,-50.0%\n"));
    assert_eq!(folder.text("nofib --csv GC:CYC old new"), format!("{absent}slow_one,0.000,5000.000\n"));
    assert_eq!(folder.text("nofib -nlCYC old new"), "quick & (no result)\\\\\nslow\\_one & -50.0\\%\\\\\n\n");
    let summary = folder.text("nofib -l old new --columns=CYC,Runtime --rows=slow_one");
    assert!(summary.starts_with("slow\\_one & -50.0\\% & -50.0\\%\\\\\n\\hline\nMin & "), "{summary}");
}

#[test]
fn flags_are_taken_as_nofib_analyse_takes_them() {
    let folder = pair();
    let ratios = folder.text("nofib old --norm=ratio new --csv=Runtime --csv=Allocs --latex");
    assert_eq!(ratios, "quick,0.100,0.667\nslow_one,2.000,2.000\n");
    assert!(folder.text("nofib -i0.05 -l old new").starts_with("quick &  &  0.0\\% & +50.0\\%"));
    assert!(folder.text("nofib -?").contains("--include-baseline"));
    assert!(folder.error("nofib -d -n old").contains("--nodeviations"));
    assert!(folder.error("nofib --csv=Speed old").contains("the tables are CYC, GC:CYC, Size"));
}

#[test]
fn under_the_old_name_it_reads_standard_input() {
    let folder = pair();
    let program = folder.path(&format!("nofib-analyse{}", std::env::consts::EXE_SUFFIX));
    #[cfg(unix)]
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_whyslow"), &program).unwrap();
    #[cfg(not(unix))]
    std::fs::copy(env!("CARGO_BIN_EXE_whyslow"), &program).unwrap();
    let output =
        Command::new(program).arg("--csv=Allocs").stdin(File::open(folder.path("old")).unwrap()).output();
    assert_eq!(Outcome::from(output.unwrap()).stdout, "quick,800\nslow_one,800\n");
}

#[test]
fn a_cut_log_keeps_its_whole_runs_and_says_so() {
    let folder = pair();
    let whole = folder.read("new");
    folder.write("cut", &whole[..whole.len() - 30]);
    let outcome = folder.run("nofib --csv=Runtime old cut");
    assert_eq!(outcome.stdout, "quick,0.100,-----\nslow_one,2.000,-50.0%\n");
    assert!(outcome.stderr.contains("cut:4: the log ends in the middle"), "{}", outcome.stderr);
    folder.write("other", "make: nothing to be done\n");
    assert!(folder.error("nofib old other").contains("other: it holds no benchmark results"));
}
