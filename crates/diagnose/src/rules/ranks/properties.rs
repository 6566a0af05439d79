//! What holds for the waits of any program, checked on random ones.

use whyslow_facts::delays::{Delays, Pattern};
use whyslow_facts::engine::{Survey, need};
use whyslow_facts::graph::{Change, Graph};
use whyslow_facts::waits::Waits;
use whyslow_model::OrderBy;

use super::scenes::{Step, simulated, stage};

/// Up to six ranks. Every step is added to all the programs that it concerns at once, so none deadlocks.
fn random_programs(random: &mut fastrand::Rng) -> Vec<Vec<Step>> {
    let mut programs = vec![vec![Step::All]; random.usize(2..7)];
    for _ in 0..random.usize(5..60) {
        let rank = random.usize(..programs.len());
        let other = (rank + random.usize(1..programs.len())) % programs.len();
        match random.u8(..10) {
            0 => programs.iter_mut().for_each(|program| program.push(Step::All)),
            1..=3 => {
                programs[rank].push(Step::Send(other));
                programs[other].push(Step::Receive(rank));
            }
            _ => programs[rank]
                .push(Step::Work(["a", "b", "c"][random.usize(..3)], f64::from(random.u8(1..30)))),
        }
    }
    programs.iter_mut().for_each(|program| program.push(Step::All));
    programs
}

fn survey(programs: &[Vec<Step>], skews: &[f64]) -> Survey {
    simulated(programs, skews).survey(&[need::<Delays>()])
}

fn for_random_programs(check: impl Fn(&[Vec<Step>], &mut fastrand::Rng)) {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..60 {
        check(&random_programs(&mut random), &mut random);
    }
}

#[test]
fn every_wait_is_charged_exactly_once() {
    for_random_programs(|programs, _| {
        let survey = survey(programs, &[0.0; 6]);
        let (waits, delays) =
            (survey.runs[0].get::<Waits>().unwrap(), survey.runs[0].get::<Delays>().unwrap());
        let waited: i64 = waits.all().map(|wait| wait.length()).sum();
        assert_eq!((delays.waiting, delays.start_up), (waited as f64, 0.0), "{programs:?}");
        assert!(
            (delays.charged - delays.waiting).abs() < 1.0 && delays.unexplained < 1.0,
            "{delays:?} of {programs:?}"
        );
    });
}

#[test]
fn a_replay_with_no_change_gives_the_measured_length() {
    for_random_programs(|programs, random| {
        let survey = survey(programs, &[0; 6].map(|_| f64::from(random.u16(..500))));
        assert_eq!(survey.runs[0].get::<Graph>().unwrap().replay(&Change::default()).unwrap().saved, 0.0);
    });
}

#[test]
fn a_replay_gives_the_length_of_the_changed_program() {
    for_random_programs(|programs, _| {
        let (scene, mut faster) = (simulated(programs, &[0.0; 6]), programs.to_vec());
        for step in faster.iter_mut().flatten() {
            if let Step::Work("a", time) = step {
                *time /= 4.0;
            }
        }
        let survey = scene.survey(&[need::<Graph>()]);
        let (graph, mut change) = (survey.runs[0].get::<Graph>().unwrap(), Change::default());
        for (track, lane) in graph.lanes.iter().enumerate() {
            let is_changed = |path| graph.codes.last(path).is_some_and(|code| &*code.label == "a");
            for (time, _) in lane.pieces(lane.active).filter(|&(_, path)| is_changed(path)) {
                change.scale(&graph.files[0].id, track, time, 0.25);
            }
        }
        let saved = scene.length() - simulated(&faster, &[0.0; 6]).length();
        assert!((graph.replay(&change).unwrap().saved - saved).abs() < 10.0, "{programs:?}");
    });
}

#[test]
fn shifting_a_clock_changes_nothing() {
    for_random_programs(|programs, random| {
        let causes = |skews: &[f64]| {
            let survey = survey(programs, skews);
            let causes = &survey.runs[0].get::<Delays>().unwrap().causes;
            let microseconds = |time: f64| (time / 1e3).round();
            let mut causes: Vec<_> = (causes.iter())
                .map(|cause| {
                    (
                        cause.culprit.names.clone(),
                        cause.pattern,
                        microseconds(cause.waiting),
                        microseconds(cause.gain.unwrap().saved),
                    )
                })
                .collect();
            causes.order_by(|left, right| left.0.cmp(&right.0));
            causes
        };
        let skews = [0; 6].map(|_| f64::from(random.u8(..4)));
        assert_eq!(causes(&[0.0; 6]), causes(&skews), "{programs:?}");
    });
}

#[test]
fn a_wavefront_through_a_thousand_ranks_is_charged_to_the_first() {
    let program = |rank: usize| {
        let inflow = Step::Work("inflow", if rank == 0 { 500.0 } else { 0.001 });
        let step = [vec![inflow], stage(rank, 1000, Step::Work("sweep", 0.01))].concat();
        [vec![Step::All], step.repeat(2), vec![Step::All]].concat()
    };
    let survey = survey(&(0..1000).map(program).collect::<Vec<_>>(), &[0.0; 1000]);
    let delays = survey.runs[0].get::<Delays>().unwrap();
    let cause = &delays.causes[0];
    assert_eq!(
        (cause.pattern, &*cause.culprit.names[0], cause.ranks[0].0.number),
        (Pattern::LateSender, "inflow", Some(0))
    );
    assert!(cause.waiting > 0.8 * delays.waiting, "{cause:?}");
}
