//! Files that the command writes. They are checked before the work starts, never replace an input, and are replaced
//! whole or not at all.

use std::fs::{self, Metadata, OpenOptions};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use superstep_base::{Error, Result};
use tempfile::NamedTempFile;

use crate::terminal::EscapingWriter;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// The same for all paths of one file.
#[derive(PartialEq)]
enum FileIdentity {
    #[cfg(unix)]
    Inode(u64, u64),
    Path(PathBuf),
}

impl FileIdentity {
    /// `None` unless `path` leads to a regular file.
    fn of_existing(path: &Path) -> Option<Self> {
        #[cfg(unix)]
        let identity = |file: Metadata| {
            use std::os::unix::fs::MetadataExt;
            Some(Self::Inode(file.dev(), file.ino()))
        };
        #[cfg(not(unix))]
        let identity = |_| path.canonicalize().ok().map(Self::Path);
        path.metadata().ok().filter(Metadata::is_file).and_then(identity)
    }

    fn of_new(path: &Path) -> Self {
        let ignores_case = cfg!(any(windows, target_os = "macos"));
        Self::Path(if ignores_case { path.to_string_lossy().to_lowercase().into() } else { path.into() })
    }
}

/// Where a path leads once its links are followed.
enum Destination {
    /// A regular file, or a name that is free.
    File(PathBuf),
    /// The command's own standard output, whose order must be kept with what is printed.
    Stdout,
    /// A device, a pipe or an open descriptor, which cannot be replaced.
    Stream,
}

impl Destination {
    fn of(path: &Path) -> io::Result<Self> {
        let stdout = FileIdentity::of_existing("/dev/stdout".as_ref());
        match path.metadata() {
            _ if path == "-" => return Ok(Self::Stdout),
            Ok(found) if found.is_dir() => return Err(io::Error::other("it is a folder")),
            Ok(found) if !found.is_file() => return Ok(Self::Stream),
            Ok(_) if stdout.is_some() && stdout == FileIdentity::of_existing(path) => return Ok(Self::Stdout),
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
        // `canonicalize` would fail on a link to a file that is not there yet.
        let mut path = path.to_owned();
        for _ in 0..MOST_LINKS {
            let ends_in_name = !path.to_string_lossy().ends_with(std::path::is_separator);
            let name = path.file_name().filter(|_| ends_in_name).ok_or_else(|| io::Error::other("it names no file"))?;
            let folder = Path::new(".").join(path.parent().unwrap_or(&path)).canonicalize()?;
            if folder.starts_with("/dev/fd") || folder.starts_with("/proc") && folder.ends_with("fd") {
                return Ok(Self::Stream);
            }
            match folder.join(name).read_link() {
                Ok(target) => path = folder.join(target),
                Err(_) => return Ok(Self::File(folder.join(name))),
            }
        }
        Err(io::Error::other("it leads through too many links"))
    }
}

pub fn cannot_write(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::input(format!("cannot write {}: {cause}", path.display()))
}

/// Refuses an output that cannot be written, that is one of `inputs`, or that is named twice. It changes no file.
pub fn check<'a>(outputs: impl IntoIterator<Item = &'a Path>, inputs: &[&Path]) -> Result<()> {
    let identity = |input: &Path| FileIdentity::of_existing(if input == "-" { "/dev/stdin".as_ref() } else { input });
    let mut earlier: Vec<(FileIdentity, &Path)> = Vec::new();
    for path in outputs {
        let refuse = |cause: String| Err(cannot_write(path, cause).hint("Save to another file.".to_owned()));
        let existing = FileIdentity::of_existing(path).filter(|_| path != "-");
        if let Some(input) = inputs.iter().find(|input| existing.is_some() && identity(input) == existing) {
            return refuse(format!("that would overwrite the input {}", input.display()));
        }
        let Destination::File(file) = Destination::of(path).map_err(|error| cannot_write(path, error))? else {
            continue;
        };
        let own = existing.unwrap_or_else(|| FileIdentity::of_new(&file));
        if let Some((_, other)) = earlier.iter().find(|(identity, _)| *identity == own) {
            return refuse(format!("--save names this file twice, the first time as {}", other.display()));
        }
        earlier.push((own, path));
        temporary_beside(&file).map_err(|error| cannot_write(path, error))?;
    }
    Ok(())
}

/// Writes `content` to `path`. If that fails or is interrupted, a file that was there is unchanged.
pub fn write(path: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let written = Destination::of(path).and_then(|destination| match destination {
        Destination::File(file) => replace(&file, content),
        Destination::Stdout => write_stream(io::stdout(), content),
        Destination::Stream => write_stream(OpenOptions::new().append(true).open(path)?, content),
    });
    written.map_err(|error| cannot_write(path, error))
}

fn replace(file: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let temporary = temporary_beside(file)?;
    let mut out = BufWriter::new(temporary.as_file());
    content(&mut out)?;
    out.into_inner()?.sync_all()?;
    temporary.persist(file)?;
    Ok(())
}

fn write_stream(
    mut stream: impl Write + IsTerminal,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut bytes = Vec::new();
    content(&mut bytes)?;
    let written = match stream.is_terminal() {
        true => EscapingWriter(&mut stream).write_all(&bytes),
        false => stream.write_all(&bytes),
    };
    match written.and_then(|()| stream.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// An empty file in the folder of `file`, with its owner and permissions. It is deleted when dropped.
fn temporary_beside(file: &Path) -> io::Result<NamedTempFile> {
    // A rename would replace even a file that is read-only.
    let old = match OpenOptions::new().write(true).open(file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        opened => Some(opened?.metadata()?),
    };
    let folder = file.parent().unwrap_or(file);
    let temporary =
        tempfile::Builder::new().prefix(".superstep-").make_in(folder, |path| fs::File::create_new(path))?;
    if let Some(old) = old {
        // Some file systems have neither owners nor permissions, and only root may give a file away.
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            fchown(&temporary, None, Some(old.gid())).and_then(|()| fchown(&temporary, Some(old.uid()), None)).ok();
        }
        temporary.as_file().set_permissions(old.permissions()).ok();
    }
    Ok(temporary)
}
