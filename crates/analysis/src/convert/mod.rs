//! `convert`: keeps whole runs, and says which parts of them are to be written.

mod ranks;

use std::cmp::Reverse;
use std::sync::Mutex;

use whyslow_facts::engine::Summarised;
use whyslow_facts::schedule::same_run;
use whyslow_facts::selection::Filter;
use whyslow_facts::selection::Selection;
use whyslow_model::{
    Diagnostic, Frame, Interval, Location, LocationKind, Map, OrderBy, Report, Result, Role, Run, Schedule,
    Span, TagId, ThreadState, Track, Wants,
};

use crate::analysis::Analysis;

/// One file, and the part of it to write.
#[derive(Debug)]
pub struct Kept {
    /// Its data. The tasks of its schedule have moved to [`Gathered::schedules`].
    pub run: Run,
    /// What tells its processes from those of other runs.
    pub prefix: String,
    /// The stretch to write.
    pub range: Option<Interval>,
    /// Whether to write each frame, by id.
    pub frames: Vec<bool>,
}

/// All that was read.
#[derive(Debug, Default)]
pub struct Gathered {
    /// The files, without those that repeat another's tasks.
    pub files: Vec<Kept>,
    /// One for each simulation.
    pub schedules: Vec<Schedule>,
}

/// The analysis that only gathers.
#[derive(Debug)]
pub struct Gather {
    selection: Selection,
    filter: Filter,
    is_for_timeline: bool,
    gathered: Mutex<Gathered>,
}

impl Gather {
    /// Checks the options.
    pub fn new(selection: &Selection, is_for_timeline: bool) -> Result<Self> {
        let filter = selection.name_filter()?;
        Ok(Self { selection: selection.clone(), filter, is_for_timeline, gathered: Mutex::default() })
    }

    /// What [`Analysis::report`] was given.
    pub fn finish(self) -> Gathered {
        self.gathered.into_inner().unwrap_or_default()
    }

    fn narrow(&self, schedule: &mut Schedule, range: Option<Interval>) {
        let range = range.unwrap_or(Interval::ALL);
        schedule.tasks.retain(|task| {
            task.interval().within(range) == Some(task.interval()) && self.filter.keeps(&task.label)
        });
    }
}

impl Analysis for Gather {
    type Summary = Kept;

    fn wants(&self) -> Wants {
        let arguments = if self.is_for_timeline { vec!["event-hint".to_owned()] } else { Vec::new() };
        let devices = self.is_for_timeline;
        Wants {
            links: true,
            communication: self.is_for_timeline,
            counters: true,
            instants: true,
            devices,
            shapes: devices,
            timeline: self.is_for_timeline,
            arguments,
            ..self.selection.wants()
        }
    }

    fn summarise(&self, run: &Run) -> Result<Option<Kept>> {
        self.take(run.clone())
    }

    fn take(&self, mut run: Run) -> Result<Option<Kept>> {
        let range = self.selection.interval(&run)?;
        if self.is_for_timeline {
            add_cpu_tracks(&mut run);
            ranks::align_and_link(&mut run)?;
        }
        let frames = run.frames.iter().map(|frame| self.filter.keeps(&run.strings[frame.label])).collect();
        Ok(Some(Kept { run, prefix: String::new(), range, frames }))
    }

    fn report(&self, runs: Vec<Summarised<Kept>>, report: &mut Report) -> Result<()> {
        let mut files = Vec::new();
        for Summarised { subject, parts } in runs {
            let is_job_of_pieces = parts.len() > 1 && subject.info.rank().is_none();
            for part in parts {
                let name = if is_job_of_pieces { &part.info.file } else { &subject.info.label };
                files.push(Kept { prefix: format!("{name}: "), ..part.summary });
            }
        }
        let has_tasks =
            |file: &Kept| file.run.schedule.as_ref().is_some_and(|schedule| !schedule.tasks.is_empty());
        let is_only_run = files.iter().filter(|file| has_tasks(file)).count() == 1;
        files.order_by_key(|file| {
            (!has_tasks(file), Reverse(if has_tasks(file) { file.run.timeline.span_count() } else { 0 }))
        });

        // Each schedule, with the position of the file that it began with.
        let (mut kept, mut schedules) = (Vec::<Kept>::new(), Vec::<(usize, Schedule)>::new());
        for mut file in files {
            let repeats = has_tasks(&file);
            if let Some(schedule) =
                file.run.schedule.as_mut().map(std::mem::take).filter(|each| *each != Schedule::default())
            {
                let fits = |(first, own): &&mut (usize, Schedule)| {
                    same_run((&kept[*first].run.info, own), (&file.run.info, &schedule), is_only_run)
                };
                if let Some((first, own)) = schedules.iter_mut().find(fits) {
                    own.absorb(schedule);
                    let has_pipes =
                        kept[*first].run.locations.iter().any(|place| place.kind == LocationKind::Pipe);
                    if repeats || has_pipes {
                        continue;
                    }
                    file.prefix.clone_from(&kept[*first].prefix);
                } else {
                    schedules.push((kept.len(), schedule));
                }
            }
            kept.push(file);
        }
        for (first, schedule) in &mut schedules {
            report.diagnostics.extend(schedule.match_graphs());
            self.narrow(schedule, kept[*first].range);
        }
        if kept.iter().all(|file| file.prefix == kept[0].prefix) {
            kept.iter_mut().for_each(|file| file.prefix.clear());
        } else {
            let message = "the inputs are separate runs, and are written side by side or summed";
            report.diagnostics.push(Diagnostic::note("several_runs", message));
        }
        let schedules = schedules.into_iter().map(|(_, schedule)| schedule).collect();
        if let Ok(mut gathered) = self.gathered.lock() {
            *gathered = Gathered { files: kept, schedules };
        }
        Ok(())
    }
}

/// Turns a kernel's switches into a track per CPU, which is how timelines can hold them.
fn add_cpu_tracks(run: &mut Run) {
    let Some(states) = run.schedule.as_mut().map(|schedule| std::mem::take(&mut schedule.threads)) else {
        return;
    };
    let frames: Vec<_> =
        states.threads.iter().map(|(tid, name)| run.frame_named(&format!("{name} ({tid})"))).collect();
    let mut cpus: Map<u32, Vec<Span>> = Map::default();
    for stretch in &states.stretches {
        if let ThreadState::Running(cpu) = stretch.state {
            let (Interval { start, end }, frame) = (stretch.time, frames[stretch.thread as usize]);
            cpus.entry(cpu).or_default().push(Span { start, end, frame, tag: TagId::NONE });
        }
    }
    // Beside marks they repeat time that is counted already.
    let role = if run.timeline.tracks.is_empty() { Role::Work } else { Role::Overlay };
    for (cpu, mut spans) in states.cpus.iter().filter_map(|(cpu, _)| cpus.remove_entry(cpu)) {
        spans.sort_by_key(|span| (span.start, Reverse(span.end)));
        for span in &mut spans {
            span.frame = run.frames.intern(Frame { role, ..run.frames[span.frame] });
        }
        let location =
            Location { name: format!("CPUs / CPU {cpu}"), group: "CPUs".to_owned(), ..Location::default() };
        let location = run.add_location(location);
        run.timeline.tracks.push(Track { location, spans });
    }
}
