//! The texts that a graph comes in: one file, the sheets of a workbook, the files of an archive, or Spark's parts.

use std::borrow::Cow;

use superstep_base::{Error, File, Result, choices, line_at};
use superstep_graph::Limit;

use super::decode::{Decoders, trimmed};
use super::table;
use super::unpack::unpacked;
use crate::ReadOptions;

/// One file or sheet, or parts that are joined end to end.
pub struct Member<'a> {
    pub name: String,
    text: Cow<'a, str>,
    /// For a sheet, the name of its workbook.
    workbook: Option<String>,
    /// The name of each part, and the byte at which it starts.
    parts: Vec<(String, usize)>,
}

pub struct Contents<'a> {
    pub members: Vec<Member<'a>>,
    pub gzipped: bool,
    /// Whether the members have names of their own to be chosen by.
    pub is_container: bool,
}

/// Whether a file is one of those into which Spark and Hadoop cut a table.
pub fn is_part(path: &str) -> bool {
    base_name(path).starts_with("part-") && !path.ends_with(".crc")
}

fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

impl<'a> Member<'a> {
    fn new(name: &str, text: Cow<'a, str>) -> Self {
        Self { name: name.to_owned(), text, workbook: None, parts: Vec::new() }
    }

    /// `files` are in the order in which they are joined.
    fn joined(files: &[File<'_>], options: &ReadOptions, decoders: Decoders) -> Result<Self> {
        let (mut whole, mut parts) = (String::new(), Vec::new());
        for &file in files {
            let text = decoders.text_of(file, options.encoding.as_deref())?;
            Limit::BYTES.check(whole.len() as u64 + text.len() as u64)?;
            parts.push((file.name.to_owned(), whole.len()));
            // Spark starts each part with the header. Its line stays, empty, so that the others keep their numbers.
            let (text, header) =
                (trimmed(&text), whole.lines().next().filter(|row| !row.contains(|c: char| c.is_ascii_digit())));
            let repeated = header.filter(|header| text.lines().next() == Some(header)).map_or(0, str::len);
            whole += &text[repeated..];
            whole.extend((!whole.is_empty() && !whole.ends_with('\n')).then_some('\n'));
        }
        Ok(Self { parts, ..Self::new(files.first().map_or("", |file| file.name), whole.into()) })
    }

    pub fn text(&self) -> &str {
        trimmed(&self.text)
    }

    /// The name whose ending tells its format.
    pub fn file_name(&self) -> &str {
        if self.workbook.is_some() { "sheet.csv" } else { &self.name }
    }

    /// `sheet “Edges”`, `edges.csv` or `3 parts`.
    pub fn title(&self) -> String {
        match self.parts.len() {
            _ if self.workbook.is_some() => format!("sheet “{}”", self.name),
            0 | 1 => base_name(&self.name).to_owned(),
            parts => format!("{parts} parts"),
        }
    }

    /// Names the file, the sheet or the part in which the error lies, unless it has a file.
    pub fn blame(&self, error: Error) -> Error {
        if error.fault().file.is_some() {
            return error;
        }
        let mut found = (&self.name, 0);
        let ends = self.parts.iter().skip(1).map(|(_, start)| *start).chain([self.text.len()]);
        let mut above = 0;
        for ((name, start), end) in self.parts.iter().zip(ends) {
            if *start < end && Some(above) < error.fault().line {
                found = (name, above);
            }
            above += line_at(&self.text[*start..end], end - start) - 1;
        }
        let name = match self.workbook.as_deref() {
            Some("") => self.title(),
            Some(workbook) => format!("{workbook}, {}", self.title()),
            None => found.0.clone(),
        };
        File { name: &name, bytes: &[] }.blame(error.with(|fault| fault.line = fault.line.map(|line| line - found.1)))
    }

    /// Whether its name says that it holds edges, or vertices.
    pub fn is_named_for(&self, edges: bool) -> bool {
        let (words, ending): (&[&str], _) = match edges {
            true => (&["edge", "link", "relation", "ties", "connection", "arcs"], ".e"),
            false => (&["node", "vertex", "vertices", "attribute"], ".v"),
        };
        let name = base_name(&self.name).to_lowercase();
        words.iter().any(|word| name.contains(word)) || name.ends_with(ending)
    }
}

impl<'a> Contents<'a> {
    pub fn of_file(file: File<'a>, options: &ReadOptions, decoders: Decoders) -> Result<Self> {
        let attempt = || {
            let (bytes, gzipped) = unpacked(file.bytes, Limit::BYTES)?;
            let is_workbook = bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0");
            let is_tar = [&b"ustar\0"[..], b"ustar  \0"]
                .iter()
                .any(|mark| bytes.get(257..).is_some_and(|it| it.starts_with(mark)));
            let members = match () {
                () if is_workbook => sheets(file.name, &bytes, decoders)?,
                () if is_tar => archived(&bytes, options, decoders)?,
                () => vec![Member::new(file.name, decoders.decode(bytes, options.encoding.as_deref())?)],
            };
            match members.is_empty() {
                true => Err(Error::input("the file is empty")),
                false => Ok(Self { members, gzipped, is_container: is_workbook || is_tar }),
            }
        };
        attempt().map_err(|error| if error.fault().file.is_some() { error } else { file.blame(error) })
    }

    pub fn of_parts(parts: &[File<'_>], options: &ReadOptions, decoders: Decoders) -> Result<Self> {
        Ok(Self { members: vec![Member::joined(parts, options, decoders)?], gzipped: false, is_container: false })
    }

    /// The place of the member that holds the edges: the user's choice, or else the first that looks most like it.
    pub fn edges(&self, options: &ReadOptions) -> Result<usize> {
        let Some(wanted) = &options.sheet else {
            let likeness = |member: &Member<'_>| {
                let by_name = i32::from(member.is_named_for(true)) - i32::from(member.is_named_for(false));
                by_name * 3 + table::likeness_to_edges(member.text(), member.file_name())
            };
            return Ok(self.best(likeness));
        };
        let names = self.names();
        let place = |same: fn(&str, &str) -> bool| names.iter().position(|name| same(name, wanted));
        place(|a, b| a == b)
            .or_else(|| place(str::eq_ignore_ascii_case))
            .ok_or_else(|| Error::input(format!("there is no sheet called `{wanted}`")).hint(choices(wanted, &names)))
    }

    /// The place of the first member with the highest score.
    pub fn best(&self, score: impl Fn(&Member<'_>) -> i32) -> usize {
        let places = (0..self.members.len()).filter(|_| self.members.len() > 1);
        places.min_by_key(|&place| -score(&self.members[place])).unwrap_or(0)
    }

    pub fn names(&self) -> Vec<String> {
        self.members.iter().filter(|_| self.is_container).map(|member| member.name.clone()).collect()
    }
}

fn sheets(name: &str, bytes: &[u8], decoders: Decoders) -> Result<Vec<Member<'static>>> {
    let hint = "Unpack an archive first. A workbook can also be saved as CSV.".to_owned();
    let sheets =
        (decoders.workbook)(bytes, Limit::BYTES.most as usize).map_err(|cause| Error::input(cause).hint(hint))?;
    let member = |(sheet, csv): (String, String)| {
        // A table need not start in the first column.
        let filled = csv.lines().filter(|row| !row.is_empty());
        let margin = filled.map(|row| row.bytes().take_while(|&byte| byte == b',').count()).min().unwrap_or(0);
        let csv = csv.lines().flat_map(|row| [row.get(margin..).unwrap_or_default(), "\n"]).collect::<String>();
        Member { workbook: Some(name.to_owned()), ..Member::new(&sheet, csv.into()) }
    };
    Ok(sheets.into_iter().filter(|(_, csv)| !csv.is_empty()).map(member).collect())
}

/// The files of a tar archive, less the hidden and the empty ones. The parts of each folder are one member.
fn archived(bytes: &[u8], options: &ReadOptions, decoders: Decoders) -> Result<Vec<Member<'static>>> {
    let damaged = || Error::input("the tar archive is damaged or cut short");
    let mut entries = Vec::new();
    for entry in tar::Archive::new(bytes).entries().map_err(|_| damaged())? {
        let entry = entry.map_err(|_| damaged())?;
        let (name, start) = (String::from_utf8_lossy(&entry.path_bytes()).into_owned(), entry.raw_file_position());
        if entry.header().entry_type().is_file() && entry.size() > 0 && !base_name(&name).starts_with(['.', '_']) {
            let rest = bytes.get(start as usize..).ok_or_else(damaged)?;
            entries.push((name, rest.get(..entry.size() as usize).ok_or_else(damaged)?));
        }
    }
    entries.sort_by(|a, b| a.0.cmp(&b.0));
    let files: Vec<File<'_>> = entries.iter().map(|(name, bytes)| File { name, bytes }).collect();
    let folder = |file: &File<'_>| file.name[..file.name.len() - base_name(file.name).len()].to_owned();
    let mut size = 0;
    let member = |files: &[File<'_>]| {
        let member = Member::joined(files, options, decoders)?;
        size += member.text.len() as u64;
        Limit::BYTES.check(size).map(|()| member)
    };
    files.chunk_by(|a, b| is_part(a.name) && is_part(b.name) && folder(a) == folder(b)).map(member).collect()
}
