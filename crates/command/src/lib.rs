//! The `superstep` command: its flags, its files and its reports. The Python package calls the same work, through
//! [`Request`].

// These macros panic on a closed stream, and do not escape. Use `terminal`.
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod args;
mod debug;
mod failure_log;
mod info;
mod input;
mod listener;
mod mark;
mod output_file;
mod partition;
mod picture;
mod request;
mod results;
mod run;
mod save;
mod scenario;
mod serve;
mod sweep;
mod terminal;

use std::ffi::OsString;

use clap::Parser;
use superstep_base::Result;

pub use crate::args::thread_pool;
use crate::args::{Cli, Command};
pub use crate::input::find_program;
pub use crate::listener::{Heard, Listener};
pub use crate::request::{FinishedRun, Given, LoadedRun, Request, scenario_of, write_file};
pub use crate::serve::Site;
use crate::terminal::{ExitStatus, print, print_json};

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

/// Returns the exit status. `arguments` begin with the name of the binary.
pub fn main(arguments: Vec<OsString>, site: Site) -> ExitStatus {
    run_command(arguments, site).unwrap_or_else(|error| terminal::report_error(&error))
}

fn run_command(arguments: Vec<OsString>, site: Site) -> Result<ExitStatus> {
    let command = match Cli::try_parse_from(scenario::expand(arguments)?) {
        Ok(cli) => cli.command,
        // The message repeats an argument, which may have come from a scenario file.
        Err(error) if error.use_stderr() => {
            terminal::note(error.to_string().trim_end());
            return Ok(2);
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
        Command::Serve { port } => serve::serve(port, site),
    }
}
