//! A saved scenario on the command line. It can stand for a program, for a graph, or for both with all their flags.

use std::ffi::OsString;
use std::io::Read;
use std::path::Path;

use superstep_base::{File, Result};
use superstep_language::migrate_from_starlark;
use superstep_scenario::{PartitionSpec, ScenarioFile};

use crate::input::bytes;

/// The settings that only the page has a use for, and those that the file itself is asked for.
const NO_FLAGS: [&str; 9] = ["program", "graph", "undirected", "slow", "superstep", "beat", "vertex", "tab", "panel"];
const SWEEP_KEYS: [&str; 4] = ["vary", "against", "against-param", "formula"];
const FAILURE_FLAGS: [&str; 3] = ["checkpoint-every", "fail", "recovery"];

/// `None` if the path is of anything else.
pub fn at(path: &Path) -> Result<Option<ScenarioFile>> {
    let mut start = Vec::new();
    // A pipe could not be read a second time.
    let is_read =
        path.is_file() && std::fs::File::open(path).and_then(|file| file.take(4096).read_to_end(&mut start)).is_ok();
    let is_one = || ScenarioFile::is_one(&encoding_rs::UTF_8.decode(&start).0);
    if !is_read || path.extension().is_some_and(|ending| ending == "py") || !is_one() {
        return Ok(None);
    }
    let name = path.to_string_lossy();
    let scenario = ScenarioFile::read(&File { name: &name, bytes: &bytes(path)? }.text()?);
    scenario
        .map(|scenario| Some(scenario.migrate(migrate_from_starlark)))
        .map_err(|error| error.with(|fault| fault.file = Some(name.into())))
}

/// Spells `run FILE` out as `run FILE FILE FLAGS…`. The user's own flags come last, and so win.
pub fn expand(mut args: Vec<OsString>) -> Result<Vec<OsString>> {
    let [_, command, path, rest @ ..] = &args[..] else { return Ok(args) };
    let is_alone = ["run", "why", "check", "sweep"].iter().any(|name| command == name)
        && rest.first().is_none_or(|next| next.to_string_lossy().starts_with("--"));
    let Some(scenario) = is_alone.then(|| at(path.as_ref())).transpose()?.flatten() else { return Ok(args) };
    let is_flag = |key: &str| {
        !NO_FLAGS.contains(&key) && !SWEEP_KEYS.contains(&key) && (command == "run" || !FAILURE_FLAGS.contains(&key))
    };
    let flag = |(key, value)| match key {
        "combiner" => "--no-combiner".into(),
        "words" => "--words".into(),
        _ => format!("--{key}={value}").into(),
    };
    let mut more = vec![path.clone()];
    more.extend(scenario.settings().into_iter().filter(|(key, _)| is_flag(key)).map(flag));
    if matches!(scenario.partition, PartitionSpec::Listed(_)) {
        more.extend(["--partition".into(), path.clone()]);
    }
    args.splice(3..3, more);
    Ok(args)
}
