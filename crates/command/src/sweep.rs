//! `superstep sweep`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;
use superstep_answers::{Study, StudyPoint, Unfinished, Variable, Variation};
use superstep_base::{Error, Result, Value, abridged, counted, grouped};
use superstep_cluster::{Sweep, SweepPlan};
use superstep_formats::write_rows;
use superstep_model::JsonObject;
use superstep_programs::Source;
use superstep_scenario::ScenarioFile;
use superstep_scene::{Headless, Theme, scaling_figure};

use crate::args::{ScenarioArgs, pair};
use crate::listener::check_cancelled;
use crate::run::cost;
use crate::save::by_ending;
use crate::terminal::{self, ExitStatus, Spinner, one_line};
use crate::{input, output_file};

#[derive(Args)]
pub struct SweepArgs {
    /// workers, partition, seed, g, L or a parameter, with values such as 1,2,4 or 1..8 or 1,2,4,...,64 (repeats)
    #[arg(long, value_name = "NAME=VALUES")]
    vary: Vec<String>,
    /// A second program to run beside the first
    #[arg(long, value_name = "PROGRAM")]
    against: Option<String>,
    /// Set a parameter of the second program alone, which without --against is the first again (repeats)
    #[arg(long, value_name = "KEY=VALUE", value_parser = pair)]
    against_param: Vec<(String, String)>,
    /// A cost in n, p, g and L to hold against the counted one, such as "2n/p + p + (p-1)g + 2L"
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    formula: Option<String>,
    /// Write the rows to a .csv or .json file, or the plots to an .svg file (repeats)
    #[arg(long, value_name = "FILE", value_parser = study_file)]
    save: Vec<(StudyFormat, PathBuf)>,
    #[command(flatten)]
    pub scenario: ScenarioArgs,
}

#[derive(Clone, Copy)]
enum StudyFormat {
    Csv,
    Json,
    Svg,
}

fn study_file(file: &str) -> Result<(StudyFormat, PathBuf), String> {
    let all = [StudyFormat::Csv, StudyFormat::Json, StudyFormat::Svg];
    Ok((by_ending(file, &all, |format| ["csv", "json", "svg"][format as usize])?, file.into()))
}

#[derive(Serialize)]
struct StudyJson<'a> {
    programs: &'a [String],
    rows: Vec<JsonObject<'a, String>>,
    crossovers: Vec<CrossoverJson<'a>>,
    verdicts: Vec<String>,
}

#[derive(Serialize)]
struct CrossoverJson<'a> {
    /// Counted from 0.
    rows: [usize; 2],
    at: Option<f64>,
    cheaper: &'a str,
}

impl SweepArgs {
    /// What the flags leave out comes from `saved`.
    fn plan(&self, saved: &ScenarioFile, first: Source) -> Result<SweepPlan> {
        let scenario = &self.scenario;
        let varied = if self.vary.is_empty() { saved.vary.as_slice() } else { &self.vary };
        if varied.is_empty() {
            let hint = "Add, for example, `--vary workers=1,2,4`.".to_owned();
            return Err(Error::input("a sweep needs something to vary").hint(hint));
        }
        let variations = varied.iter().map(|text| text.parse()).collect::<Result<Vec<Variation>>>()?;
        let (second, mut own) = match (&self.against, &saved.against) {
            (Some(name), _) => (Some(input::program(name, scenario)?), Vec::new()),
            (None, Some(spec)) => {
                (Some(spec.resolve().and_then(|(file, text)| Source::new(&file, &text))?), saved.against_params())
            }
            (None, None) => (None, saved.against_params()),
        };
        own.extend(self.against_param.iter().cloned());
        let second = second.or_else(|| input::program(&scenario.program, scenario).ok().filter(|_| !own.is_empty()));

        let graph = input::graph_for(&first, &scenario.graph)?.graph;
        let options = scenario.options(&first, &graph)?;
        if scenario.partition_file().is_some() && variations.iter().any(|it| it.variable == Variable::Workers) {
            let workers = counted(options.workers, "worker");
            terminal::warn(format!("the partition is for {workers}, so multilevel stands in for it elsewhere"));
        }
        let programs = [(first, Vec::new())].into_iter().chain(second.map(|second| (second, own))).collect();
        let params = scenario.param.clone();
        Ok(SweepPlan { graph, options, slow: None, params, programs, variations, with_speed_up: true })
    }
}

/// Makes the runs, and saves what is asked for. Gives the study and its caption.
fn run_all(args: &SweepArgs) -> Result<(Study, String)> {
    let (scenario, machine) = (&args.scenario, args.scenario.machine());
    let inputs: Vec<&Path> =
        scenario.files().into_iter().chain(args.against.as_deref().and_then(input::program_file)).collect();
    output_file::check(args.save.iter().map(|(_, path)| &**path), &inputs)?;
    let saved = crate::scenario::at(scenario.program.as_ref())?.unwrap_or_default();
    let plan = args.plan(&saved, input::source(scenario)?)?;
    let workers = plan.options.workers;
    let mut sweep = Sweep::new(plan)?;
    let formula = args.formula.as_ref().or(saved.formula.as_ref());
    let study = |sweep: &Sweep| {
        let mut study = sweep.study(machine);
        formula.iter().try_for_each(|formula| study.predict(formula)).map(|()| study)
    };
    // A mistake in the formula shows before the runs.
    study(&sweep)?;

    let progress = Spinner::with_bar(sweep.progress().1);
    while sweep.advance()? {
        check_cancelled()?;
        let (done, all) = sweep.progress();
        progress.show_part(done, || format!("run {} of {all}", done + 1));
    }
    drop(progress);

    let study = study(&sweep)?;
    let (rows, caption) = (study.rows(), study.caption(workers, machine));
    for (format, path) in &args.save {
        output_file::write(path, |out| match format {
            StudyFormat::Csv => write_rows(&rows, out),
            StudyFormat::Json => writeln!(out, "{}", serde_json::to_string(&json(&study, &rows))?),
            StudyFormat::Svg => out.write_all(svg(&study, &caption).as_bytes()),
        })?;
    }
    Ok((study, caption))
}

fn svg(study: &Study, caption: &str) -> String {
    scaling_figure(study, caption, &Theme::LIGHT, &Headless).to_svg(|_| String::new())
}

pub fn sweep(args: &SweepArgs) -> Result<ExitStatus> {
    let (study, caption) = run_all(args)?;
    let has_failed = warn_of_unfinished(&study);
    match args.scenario.json {
        true => crate::print_json(&json(&study, &study.rows()))?,
        false => crate::print(|out| summarise(&study, &caption, out))?,
    };
    Ok(u8::from(has_failed))
}

/// The JSON, and the plots as SVG.
pub fn answer(args: &SweepArgs) -> Result<(String, Option<String>)> {
    let (study, caption) = run_all(args)?;
    warn_of_unfinished(&study);
    let json = serde_json::to_string(&json(&study, &study.rows())).expect("a study is plain data");
    Ok((json, Some(svg(&study, &caption))))
}

/// Returns whether a run has failed.
fn warn_of_unfinished(study: &Study) -> bool {
    let unfinished = study.unfinished();
    for (place, why) in unfinished.iter().take(5) {
        match why {
            Unfinished::CutOff(_) => terminal::warn(format!("{place}: {} (--max-supersteps)", why.error())),
            Unfinished::Failed(error) => terminal::note(format!("error: {place}: {error}")),
        }
    }
    if unfinished.len() > 5 {
        terminal::warn(format!("{} more have no cost either", grouped(unfinished.len() - 5)));
    }
    unfinished.iter().any(|(_, why)| matches!(why, Unfinished::Failed(_)))
}

fn json<'a>(study: &'a Study, rows: &'a [Vec<(String, Value)>]) -> StudyJson<'a> {
    let crossovers = study.series().into_iter().enumerate().flat_map(|(nth, series)| {
        series.overtakings().into_iter().map(move |overtaking| CrossoverJson {
            rows: overtaking.between.map(|point| nth * series.points.len() + point),
            at: overtaking.price,
            cheaper: &study.programs[overtaking.winner],
        })
    });
    let rows = rows.iter().map(|row| JsonObject(row)).collect();
    StudyJson { programs: &study.programs, rows, crossovers: crossovers.collect(), verdicts: verdicts(study) }
}

fn verdicts(study: &Study) -> Vec<String> {
    let all = study.series().into_iter().flat_map(|series| {
        let others = Some(series.others()).filter(|others| !others.is_empty());
        let start = others.map_or(String::new(), |others| format!("With {others}: "));
        series.verdicts().into_iter().map(move |verdict| format!("{start}{verdict}"))
    });
    all.collect()
}

fn summarise(study: &Study, caption: &str, out: &mut dyn Write) -> io::Result<()> {
    let has_second = study.programs.len() > 1;
    let titles = ["supersteps", "w", "h", "cost", "speed-up", "efficiency"].into_iter();
    let titles = titles.chain(study.formula.as_ref().map(|_| "formula")).chain(has_second.then_some("against"));
    let header = study.variations.iter().map(|it| it.variable.to_string()).chain(titles.map(str::to_owned));
    let row = |point: &StudyPoint| {
        let total = |program: usize| match &point.runs[program].outcome {
            Ok(trial) => Some(cost(trial.sums.cost(point.machine))),
            Err(Unfinished::CutOff(_)) => Some("cut off".into()),
            Err(Unfinished::Failed(_)) => Some("failed".into()),
        };
        let sums = point.sums(0);
        let counts = [sums.map(|it| it.supersteps.into()), sums.map(|it| it.w), sums.map(|it| it.h)];
        let cells = counts.map(|count| count.map(cost)).into_iter().chain([
            total(0),
            point.speed_up(0).map(|ratio| format!("{ratio:.2}")),
            point.efficiency(0).map(|share| format!("{:.0}%", 100.0 * share)),
        ]);
        let signed = |value: f64| format!("{}{}", if value < 0.0 { "-" } else { "" }, cost(value.abs()));
        let cells = cells.chain(study.formula.as_ref().map(|_| point.predicted.map(signed)));
        let cells = cells.chain(has_second.then(|| total(1))).map(|cell| cell.unwrap_or("–".into()));
        point.values.iter().map(|value| one_line(&abridged(value, 24))).chain(cells).collect()
    };
    let table: Vec<Vec<String>> = [header.collect()].into_iter().chain(study.points.iter().map(row)).collect();
    let width = |column: usize| 3 + table.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..table[0].len()).map(width).collect();

    writeln!(out, "{caption}\n")?;
    for row in &table {
        writeln!(
            out,
            "{}",
            row.iter().zip(&widths).map(|(cell, width)| format!("{cell:>width$}")).collect::<String>()
        )?;
    }
    let verdicts = verdicts(study);
    if verdicts.is_empty() { Ok(()) } else { writeln!(out, "\n{}", verdicts.join("\n")) }
}
