//! `superstep mark`.

mod reports;

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use clap::Args;
use superstep_answers::Mark;
use superstep_base::{Error, File, Result, choices};
use superstep_marking::{Assignment, TimeLimits, finish};
use superstep_scenario::{EXERCISES, ScenarioFile};

use crate::args::thread_pool;
use crate::terminal::{ExitStatus, Spinner};
use crate::{input, output_file};

const SHRINK_TIME: Duration = Duration::from_secs(2);
/// Progress is a line this often where standard error is no terminal.
const PROGRESS_INTERVAL: Duration = Duration::from_secs(5);

#[derive(Args)]
pub struct MarkArgs {
    /// A saved exercise, or the name of a ready one
    exercise: PathBuf,
    /// .py files, or names from the catalogue
    #[arg(required = true, value_name = "PROGRAM")]
    programs: Vec<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Write a row for each program, for a gradebook
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a text file for each program into this folder
    #[arg(long, value_name = "FOLDER")]
    feedback: Option<PathBuf>,
    /// Write one program's mark as Gradescope's results.json
    #[arg(long, value_name = "FILE")]
    gradescope: Option<PathBuf>,
    /// A program fails once it has taken this long on one graph
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..))]
    seconds: u64,
    /// Real threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

fn exercise(path: &Path) -> Result<ScenarioFile> {
    let name = path.to_string_lossy();
    match (crate::scenario::at(path)?, EXERCISES.iter().find(|(ready, ..)| *ready == name)) {
        (Some(scenario), _) => Ok(scenario),
        (None, Some((.., text))) => ScenarioFile::read(text),
        (None, None) if path.exists() => Err(Error::input(format!("{name} is not a saved exercise"))
            .hint("The exercise comes first, and then the programs.".to_owned())),
        (None, None) => Err(Error::input(format!("there is no file or ready exercise called `{name}`"))
            .hint(choices(&name, &EXERCISES.map(|(name, ..)| name)))),
    }
}

fn text_of(program: &str) -> Result<String> {
    match input::program_file(program) {
        Some(path) => Ok(File { name: program, bytes: &input::bytes(path)? }.text()?.into_owned()),
        None => superstep_scenario::ProgramSpec::Named(program.to_owned()).resolve().map(|(_, text)| text),
    }
}

pub fn mark(args: &MarkArgs) -> Result<ExitStatus> {
    if args.gradescope.is_some() && args.programs.len() > 1 {
        return Err(Error::input("--gradescope is for one program, as Gradescope marks one submission at a time"));
    }
    let scenario = exercise(&args.exercise)?;
    let load = |case: &ScenarioFile| Ok(case.load_graph(superstep_formats::load)?.graph);
    let assignment = thread_pool(args.threads)?.install(|| finish(Assignment::prepare(&scenario, load, |_| {})))?;
    let mut feedback = Vec::new();
    if let Some(folder) = &args.feedback {
        std::fs::create_dir_all(folder).map_err(|error| output_file::cannot_write(folder, error))?;
        feedback.extend(reports::feedback_names(&args.programs).into_iter().map(|name| folder.join(name)));
    }
    let inputs: Vec<&Path> = args.programs.iter().map(Path::new).chain([&*args.exercise]).collect();
    output_file::check(args.csv.iter().chain(&args.gradescope).chain(&feedback).map(PathBuf::as_path), &inputs)?;

    let marks = mark_all(args, &assignment)?;
    let marked: Vec<(&str, &Mark)> = args.programs.iter().map(String::as_str).zip(&marks).collect();
    args.csv.iter().try_for_each(|path| output_file::write(path, |out| reports::csv(&marked, out)))?;
    args.gradescope.iter().try_for_each(|path| output_file::write(path, |out| reports::gradescope(&marks[0], out)))?;
    for (path, (program, mark)) in feedback.iter().zip(&marked) {
        output_file::write(path, |out| reports::feedback(program, mark, out))?;
    }
    match args.json {
        true => crate::print_json(&reports::json(&marked)),
        false => crate::print(|out| reports::table(&marked, out)),
    }
}

/// Each thread marks one program at a time, on a pool of its own. In a shared pool, a thread that waits would take on
/// another program, whose time would count against the first.
fn mark_all(args: &MarkArgs, assignment: &Assignment) -> Result<Vec<Mark>> {
    let wants_counterexamples = args.feedback.is_some() || args.gradescope.is_some();
    let shrink = if wants_counterexamples { SHRINK_TIME } else { Duration::ZERO };
    let limits = TimeLimits { run: Duration::from_secs(args.seconds), shrink };
    let (programs, next, marks) = (&args.programs, AtomicUsize::new(0), Mutex::new(Vec::new()));
    let progress = Spinner::with_bar(programs.len());
    let work = || {
        loop {
            let nth = next.fetch_add(1, Ordering::Relaxed);
            let Some(program) = programs.get(nth) else { return };
            let mark = match text_of(program) {
                Ok(text) => finish(assignment.mark(program, &text, limits, |_, _| {})),
                Err(error) => assignment.refuse(&error),
            };
            let mut marks = marks.lock().expect("no thread panics with the lock");
            marks.push((nth, mark));
            let message = format!("{} of {} marked", marks.len(), programs.len());
            progress.note_every(PROGRESS_INTERVAL, &message);
            progress.show_part(marks.len(), || message);
        }
    };
    let threads = args.threads.map_or_else(rayon::current_num_threads, usize::from).min(programs.len());
    let pools = (0..threads).map(|_| thread_pool(Some(1))).collect::<Result<Vec<_>>>()?;
    std::thread::scope(|scope| pools.iter().for_each(|pool| drop(scope.spawn(|| pool.install(work)))));
    let mut marks = marks.into_inner().expect("no thread panics with the lock");
    marks.sort_by_key(|(nth, _)| *nth);
    Ok(marks.into_iter().map(|(_, mark)| mark).collect())
}
