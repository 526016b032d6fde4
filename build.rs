//! With the feature `site`, builds the page for `superstep serve` to carry. `./x build` hands the command its own.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io};

/// What cargo tells a build script is about this build, and would lead the inner one astray.
const OUTER_VARIABLES: [&str; 10] = [
    "CARGO_FEATURE_",
    "CARGO_CFG_",
    "CARGO_ENCODED_",
    "CARGO_TARGET_",
    "CARGO_BUILD_",
    "CARGO_MAKEFLAGS",
    "RUSTC",
    "RUSTDOC",
    "RUSTUP_TOOLCHAIN",
    "LD_LIBRARY_PATH",
];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs\ncargo::rustc-check-cfg=cfg(site)");
    if env::var_os("CARGO_FEATURE_SITE").is_some() {
        for source in ["index.html", "Cargo.lock", "crates", "src", "www"] {
            println!("cargo::rerun-if-changed={source}");
        }
        let folder = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default()).join("source");
        build_site(&folder)?;
        println!("cargo::rustc-cfg=site\ncargo::rustc-env=SUPERSTEP_SITE={}", folder.join("dist").display());
    }
    Ok(())
}

fn build_site(folder: &Path) -> io::Result<()> {
    let is_outer = |name: &str| OUTER_VARIABLES.iter().any(|start| name.starts_with(start));
    let kept = env::vars_os().filter(|(name, _)| !is_outer(&name.to_string_lossy()));
    let mut command = Command::new("python3");
    command.env_clear().envs(kept).args(["-B", "x", "site"]).arg(folder).stdout(io::stderr());
    match command.status() {
        Ok(status) if status.success() => Ok(()),
        Ok(_) => Err(io::Error::other("the page did not build: the lines above say why")),
        Err(error) => Err(io::Error::other(format!("building the page needs python3: {error}"))),
    }
}
