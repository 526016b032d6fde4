//! The `superstep` command. All of the crate's I/O is here.

// These macros panic on a closed stream, and do not escape. Use `terminal`.
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod args;
mod debug;
mod failure_log;
mod info;
mod input;
mod mark;
mod output_file;
mod partition;
mod picture;
mod results;
mod run;
mod save;
mod scenario;
mod serve;
mod sweep;
mod terminal;

use std::process::ExitCode;

use clap::Parser;
use superstep_base::Result;

use crate::args::{Cli, Command};
use crate::terminal::{print, print_json};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// mimalloc keeps freed memory for a second, so a run would otherwise pile its own on top of what loading left.
fn release_memory() {
    // SAFETY: this is the signature in mimalloc.h, and the function may be called at any time.
    #[expect(unsafe_code)]
    unsafe extern "C" {
        safe fn mi_collect(force: bool);
    }
    mi_collect(true);
}

fn main() -> ExitCode {
    run_command().unwrap_or_else(|error| terminal::report_error(&error).into())
}

fn run_command() -> Result<ExitCode> {
    let command = match Cli::try_parse_from(scenario::expand(std::env::args_os().collect())?) {
        Ok(cli) => cli.command,
        // The message repeats an argument, which may have come from a scenario file.
        Err(error) if error.use_stderr() => {
            terminal::note(error.to_string().trim_end());
            return Ok(ExitCode::from(2));
        }
        Err(help) => return terminal::printed(help.print()),
    };
    match command {
        Command::Info(args) => info::info(&args),
        Command::Run(args) => args.scenario.on_threads(|| run::run(&args)),
        Command::Partition(args) => partition::partition(&args),
        Command::Sweep(args) => args.scenario.on_threads(|| sweep::sweep(&args)),
        Command::Debug(command) => command.run(),
        Command::Mark(args) => mark::mark(&args),
        Command::Serve { port } => serve::serve(port),
    }
}
