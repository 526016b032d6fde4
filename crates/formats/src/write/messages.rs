//! Each superstep's mail, as an answer key.

use std::io::{self, Write};

use superstep_base::{Error, Result, Value, grouped};
use superstep_graph::Id;

use super::sheet::{cell, csv, name_cell};
use crate::Format;

const MOST_MESSAGES: usize = 5_000_000;
const HEADER: [&str; 4] = ["superstep", "sender", "target", "message"];

/// Messages as they were sent, before any combiner.
#[derive(Default)]
pub struct MessageLog(Vec<(u32, [Id; 2], Value)>);

impl MessageLog {
    pub fn add(&mut self, superstep: u32, sender: Id, target: Id, message: Value) -> Result<()> {
        if self.0.len() == MOST_MESSAGES {
            let message = format!("the run is past the limit of {} saved messages", grouped(MOST_MESSAGES));
            return Err(Error::input(message).hint("Use a smaller graph, or --max-supersteps.".to_owned()));
        }
        self.0.push((superstep, [sender, target], message));
        Ok(())
    }

    /// `cut_off` is the note of a run that has not halted.
    pub fn write(&self, format: Format, cut_off: Option<&str>, out: impl Write) -> io::Result<()> {
        if format == Format::Csv {
            let row = |(superstep, [sender, target], message): &(u32, [Id; 2], Value)| {
                vec![superstep.to_string(), name_cell(sender), name_cell(target), cell(message)]
            };
            return csv(&HEADER, self.0.iter().map(row), cut_off, out);
        }
        let record = |(superstep, ends, message): &(u32, [Id; 2], Value)| {
            let [sender, target] = ends.each_ref().map(|id| Value::from(&*id.to_string()));
            let cells = [Value::Int((*superstep).into()), sender, target, message.clone()];
            let status = cut_off.map(|note| (super::STATUS.into(), note.into()));
            Value::Dict(HEADER.into_iter().map(Value::from).zip(cells).chain(status).collect())
        };
        super::tables::json(&Value::List(self.0.iter().map(record).collect()).json(), out)
    }
}
