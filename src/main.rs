//! The `superstep` command, with the page that it serves.

use std::process::ExitCode;

use include_dir::Dir;

/// `./x build` sets both the flag and the variable, and so does `build.rs` for the feature `site`.
#[cfg(site)]
static SITE: Dir = include_dir::include_dir!("$SUPERSTEP_SITE");
#[cfg(not(site))]
static SITE: Dir = Dir::new("", &[]);

fn main() -> ExitCode {
    let site = |name: &str| SITE.get_file(name).map(|file| file.contents());
    superstep_command::main(std::env::args_os().collect(), Box::new(site)).into()
}
