//! Finds the line of a watched call that did something, or that kept it from being done.

use superstep_model::Model;

use crate::debuggee::{Debuggee, TracedCall};

impl TracedCall {
    /// The line that gave the vertex the value that it ends with.
    pub fn line_of_change(&self, debuggee: &Debuggee) -> Option<usize> {
        let outline = debuggee.source.outline();
        // There it is a `return` that gives the value.
        if let Some(vprog) = outline.function("vprog").filter(|_| outline.model == Model::Graphx) {
            return self
                .notes
                .moments
                .iter()
                .map(|moment| moment.line)
                .rfind(|line| (vprog.first..=vprog.last).contains(line));
        }
        let moments = &self.notes.moments[..=self.notes.last_without(&self.effects.value)?];
        let mut blamed = moments.last()?;
        // A `return` sets nothing: it is the statement that made the call that does.
        while starts(debuggee, blamed.line, "return")
            && let Some(caller) = moments.iter().rfind(|moment| moment.depth < blamed.depth)
        {
            blamed = caller;
        }
        Some(blamed.line)
    }

    /// The line that sent the first message whose target `wanted` accepts.
    pub fn line_of_send(&self, debuggee: &Debuggee, wanted: impl Fn(u32) -> bool) -> Option<usize> {
        let nth = self.effects.sent.iter().position(|(target, _)| wanted(*target))?;
        let moments = &self.notes.moments[..self.notes.moments.partition_point(|moment| moment.sent <= nth)];
        // The last statement to start may belong to a function that only made the message.
        let sending = moments.iter().rfind(|moment| code(debuggee, moment.line).contains(".send"));
        sending.or(moments.last()).map(|moment| moment.line)
    }

    /// The last line that ran and holds `needle`.
    pub fn line_with(&self, debuggee: &Debuggee, needle: &str) -> Option<usize> {
        (1..self.notes.counts.len()).rfind(|&line| self.notes.counts[line] > 0 && code(debuggee, line).contains(needle))
    }

    /// The line that uses the inbox, if only one does. A mere test for mail does not count.
    pub fn line_reading_mail(&self, debuggee: &Debuggee) -> Option<usize> {
        let head = first_line_with(debuggee, "def compute(")?;
        let name = first_word(code(debuggee, head).split_once(',')?.1);
        let reads = |&line: &usize| {
            let words = || code(debuggee, line).split(|c: char| !c.is_alphanumeric() && c != '_');
            let only_tests = words().all(|word| ["", "if", "elif", "not", name].contains(&word));
            self.notes.counts[line] > 0 && words().any(|word| word == name) && !only_tests
        };
        let mut lines = (1..self.notes.counts.len()).filter(reads);
        lines.next().filter(|_| lines.next().is_none())
    }

    /// The line that led the call past a line with `needle`: the test that guards it, or a `return` before it.
    pub fn line_that_avoided(&self, debuggee: &Debuggee, needle: &str) -> Option<usize> {
        let lines: Vec<&str> = debuggee.script.code().lines().map(without_comment).collect();
        let ran = |index: usize| self.notes.counts.get(index + 1).is_some_and(|&times| times > 0);
        let indent = |line: &str| line.len() - line.trim_start().len();
        let avoided = |at: usize| {
            let (own, first) = lines.get(at).map_or((0, ""), |line| (indent(line), first_word(line)));
            let after = lines.iter().enumerate().skip(at + 1).filter(|(_, line)| !line.trim().is_empty());
            let mut governed = after.take_while(|(_, line)| match first {
                "return" => indent(line) > 0,
                _ => indent(line) > own || indent(line) == own && matches!(first_word(line), "elif" | "else"),
            });
            governed.any(|(index, line)| line.contains(needle) && !ran(index))
        };
        let mut tried = vec![false; self.notes.counts.len()];
        let mut latest_first = self.notes.moments.iter().rev().map(|moment| moment.line);
        latest_first.find(|&line| !std::mem::replace(&mut tried[line], true) && avoided(line - 1))
    }
}

/// The first line of the text that holds `needle`.
pub fn first_line_with(debuggee: &Debuggee, needle: &str) -> Option<usize> {
    debuggee.script.code().lines().position(|line| without_comment(line).contains(needle)).map(|index| index + 1)
}

fn code(debuggee: &Debuggee, line: usize) -> &str {
    debuggee.script.code().lines().nth(line - 1).map_or("", without_comment)
}

fn starts(debuggee: &Debuggee, line: usize, word: &str) -> bool {
    first_word(code(debuggee, line)) == word
}

fn first_word(line: &str) -> &str {
    line.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default()
}

fn without_comment(line: &str) -> &str {
    line.split_once('#').map_or(line, |(code, _)| code)
}
