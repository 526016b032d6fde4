//! METIS's partition files: one worker's number a line, for each vertex in vertex order.

use superstep_base::{Error, File, Result, abridged, counted};
use superstep_graph::Graph;

use crate::Partition;
use crate::method::{check_workers, no_such_worker};

impl Partition {
    /// Reads a partition of `graph` in the form that `gpmetis` writes.
    pub fn read(file: File<'_>, graph: &Graph, workers: usize) -> Result<Self> {
        check_workers(workers)?;
        let (text, n) = (file.text()?, graph.num_vertices());
        let rows = text.lines().map(str::trim).zip(1..).filter(|(row, _)| !row.is_empty() && !row.starts_with('%'));
        let (mut worker_of, mut last_line) = (Vec::with_capacity(n), 1);
        let form = || "A partition file has one worker's number a line, for each vertex in vertex order.".to_owned();
        for (row, line) in rows.clone() {
            let error = match row.parse::<u64>() {
                Err(_) => Error::input(format!("`{}` is not a worker's number", abridged(row, 40))).hint(form()),
                Ok(_) if worker_of.len() == n => {
                    Error::input(format!("the file goes on past the graph's {}", counted(n, "vertex"))).hint(form())
                }
                Ok(worker) if worker >= workers as u64 => {
                    let highest = rows.filter_map(|(row, _)| row.parse::<u64>().ok()).max().unwrap_or(worker);
                    let wanted = counted(highest.saturating_add(1), "worker");
                    no_such_worker(worker, workers).hint(format!("This file is for {wanted}."))
                }
                Ok(worker) => {
                    worker_of.push(worker as u16);
                    last_line = line;
                    continue;
                }
            };
            return Err(error.in_file(file.name).on_line(line));
        }
        if worker_of.len() < n {
            let message = format!("the file ends after {} of the graph's {}", worker_of.len(), counted(n, "vertex"));
            return Err(Error::input(message).hint(form()).in_file(file.name).on_line(last_line));
        }
        Ok(Self::Explicit(worker_of))
    }
}
