//! The `superstep` command. All of the crate's I/O is here.

mod args;
mod debug;
mod failure_log;
mod info;
mod input;
mod partition;
mod run;
mod save;
mod scenario;
mod serve;

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;
use superstep_base::{Error, Result};

use crate::args::{Cli, Command};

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
    let args = match scenario::expand(std::env::args_os().collect()) {
        Ok(args) => args,
        Err(error) => return report_error(&error).into(),
    };
    let done = match Cli::parse_from(args).command {
        Command::Info(args) => info::info(&args),
        Command::Run(args) => args.scenario.on_threads(|| run::run(&args)),
        Command::Partition(args) => partition::partition(&args),
        Command::Debug(command) => command.run(),
        Command::Serve { port } => serve::serve(port),
    };
    done.unwrap_or_else(|error| report_error(&error).into())
}

/// Prints the error, and returns the exit status for it.
fn report_error(error: &Error) -> u8 {
    eprintln!("error: {error}");
    if error.fault().while_running { 1 } else { 2 }
}

/// Writes to standard output. A reader that stops early, as `head` does, is no error.
fn print(write: impl FnOnce(&mut dyn Write) -> std::io::Result<()>) -> Result<ExitCode> {
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Error::input(format!("cannot write the output: {error}")))
        }
        _ => Ok(ExitCode::SUCCESS),
    }
}

fn print_json(value: &impl serde::Serialize) -> Result<ExitCode> {
    print(|out| serde_json::to_writer(&mut *out, value).map_err(Into::into).and_then(|()| writeln!(out)))
}
