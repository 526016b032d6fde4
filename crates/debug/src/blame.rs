//! Finds the line of a traced call that did something, or that kept it from being done, by the syntax tree.

use superstep_model::Model;
use superstep_programs::{Access, Statement, StatementKind};

use crate::debuggee::{Debuggee, TracedCall};

/// Something that a statement can do to its vertex.
#[derive(Clone, Copy)]
pub enum VertexAction {
    SetValue,
    Send,
    Vote,
    Aggregate,
    RequestVertex,
    RequestEdge,
}

impl VertexAction {
    /// The lines of the statements that do it.
    fn lines(self, debuggee: &Debuggee) -> Vec<usize> {
        let (names, access): (&[&str], _) = match self {
            Self::SetValue => (&["value"], Access::Written),
            Self::Send => (&["send", "send_to_neighbors"], Access::Called),
            Self::Vote => (&["vote_to_halt"], Access::Called),
            Self::Aggregate => (&["aggregate"], Access::Called),
            Self::RequestVertex => (&["request_add_vertex", "request_remove_vertex"], Access::Called),
            Self::RequestEdge => (&["request_add_edge"], Access::Called),
        };
        let facts = debuggee.script.facts();
        let uses = facts.attributes.iter().filter(|it| it.access == access && names.contains(&&*it.name));
        uses.map(|attribute| facts.statements[attribute.statement].line).collect()
    }
}

impl TracedCall {
    fn ran(&self, line: usize) -> bool {
        self.notes.counts.get(line).is_some_and(|&times| times > 0)
    }

    /// The line that gave the vertex the value that it ends with.
    pub fn line_of_change(&self, debuggee: &Debuggee) -> Option<usize> {
        let (outline, facts) = (debuggee.source.outline(), debuggee.script.facts());
        // There it is a `return` that gives the value.
        if let Some(vprog) = outline.function("vprog").filter(|_| outline.model == Model::Graphx) {
            let mut lines = self.notes.moments.iter().map(|moment| moment.line);
            return lines.rfind(|line| (vprog.first..=vprog.last).contains(line));
        }
        let moments = &self.notes.moments[..=self.notes.last_without(&self.effects.value)?];
        let mut blamed = moments.last()?;
        // A `return` sets nothing: it is the statement that made the call that does.
        while facts.statement_on(blamed.line).is_some_and(|statement| statement.kind == StatementKind::Return)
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
        let sending = VertexAction::Send.lines(debuggee);
        moments.iter().rfind(|moment| sending.contains(&moment.line)).or(moments.last()).map(|moment| moment.line)
    }

    /// The last line that ran and does `action`.
    pub fn line_of(&self, debuggee: &Debuggee, action: VertexAction) -> Option<usize> {
        action.lines(debuggee).into_iter().filter(|&line| self.ran(line)).max()
    }

    /// The line that uses the inbox, if only one does. A mere test for mail does not count.
    pub fn line_reading_mail(&self, debuggee: &Debuggee) -> Option<usize> {
        let facts = debuggee.script.facts();
        let inbox = facts.function("compute")?.parameters.get(1)?;
        let reads =
            facts.names.iter().filter(|it| it.name == *inbox && !matches!(it.access, Access::Tested | Access::Written));
        let mut lines = reads.map(|name| facts.statements[name.statement].line).filter(|&line| self.ran(line));
        lines.next().filter(|first| lines.all(|line| line == *first))
    }

    /// The line that led the call past a line that does `action`: the test that guards it, or a jump before it.
    pub fn line_that_avoided(&self, debuggee: &Debuggee, action: VertexAction) -> Option<usize> {
        let facts = debuggee.script.facts();
        let skipped: Vec<usize> = action.lines(debuggee).into_iter().filter(|&line| !self.ran(line)).collect();
        let avoided = |statement: &Statement| {
            let mut around = std::iter::successors(Some(statement), |inner| Some(&facts.statements[inner.parent?]));
            let left = match statement.kind {
                StatementKind::Return => around.find(|outer| outer.kind == StatementKind::Def),
                StatementKind::Break | StatementKind::Continue => {
                    around.find(|outer| outer.kind == StatementKind::Loop)
                }
                _ => Some(statement),
            };
            left.is_some_and(|left| skipped.iter().any(|line| (statement.line + 1..=left.last_line).contains(line)))
        };
        let mut latest_first = self.notes.moments.iter().rev().map(|moment| moment.line);
        latest_first.find(|&line| facts.statement_on(line).is_some_and(avoided))
    }
}
