//! Marks as a table, a gradebook, feedback, and Gradescope's results.

use std::collections::HashSet;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::json;
use superstep_answers::{Mark, MarkedGraph};
use superstep_base::{Value, abridged, counted};
use superstep_formats::write_rows;

use crate::debug::write_smallest;
use crate::terminal::{EscapingWriter, one_line};

/// The rule, the graph and the reason.
fn first_failure(mark: &Mark) -> String {
    let text = |(nth, finding): (usize, &superstep_answers::Finding)| {
        format!("{} on {}: {}", finding.kind.name(), mark.graphs[nth].name, finding.text)
    };
    mark.first_failure().map(text).unwrap_or_default()
}

pub fn table(marked: &[(&str, &Mark)], out: &mut dyn Write) -> io::Result<()> {
    let width = marked.iter().map(|(program, _)| one_line(program).chars().count()).max().unwrap_or(0).max(7);
    writeln!(out, "{:width$}  {:>7}  first failure", "program", "passed")?;
    for (program, mark) in marked {
        let passed = format!("{}/{}", mark.passed(), mark.graphs.len());
        let row =
            format!("{:width$}  {passed:>7}  {}", one_line(program), abridged(&one_line(&first_failure(mark)), 160));
        writeln!(out, "{}", row.trim_end())?;
    }
    let full = marked.iter().filter(|(_, mark)| mark.is_full()).count();
    writeln!(out, "\nFull marks for {full} of {}.", counted(marked.len(), "program"))
}

pub fn json<'a>(marked: &'a [(&'a str, &'a Mark)]) -> impl Serialize {
    #[derive(Serialize)]
    struct MarksJson<M> {
        marks: Vec<M>,
    }
    MarksJson { marks: marked.iter().map(|(program, mark)| mark.json(program)).collect() }
}

pub fn csv(marked: &[(&str, &Mark)], out: &mut dyn Write) -> io::Result<()> {
    let row = |(program, mark): &(&str, &Mark)| {
        let cells = [
            ("program", Value::from(*program)),
            ("score", Value::Float(mark.score())),
            ("passed", Value::Int(mark.passed() as i64)),
            ("graphs", Value::Int(mark.graphs.len() as i64)),
            (
                "first_failure",
                Some(first_failure(mark)).filter(|it| !it.is_empty()).map_or(Value::None, |it| it.as_str().into()),
            ),
        ];
        cells.map(|(name, cell)| (name.to_owned(), cell)).into()
    };
    write_rows(&marked.iter().map(row).collect::<Vec<_>>(), out)
}

/// A file name for each program. Folders that not all share are part of it, since they often name the student.
pub fn feedback_names(programs: &[String]) -> Vec<String> {
    let parts: Vec<Vec<&str>> = programs.iter().map(|program| program.split(['/', '\\']).collect()).collect();
    let is_shared = |depth: &usize| parts.iter().all(|path| path.len() > depth + 1 && path[*depth] == parts[0][*depth]);
    let (shared, mut taken) = ((0..).take_while(is_shared).count(), HashSet::new());
    let name = |path: &Vec<&str>| {
        let joined = path[shared..].join("-").replace(':', "");
        let stem = joined.trim_end_matches(".py").trim_start_matches(['.', '-']);
        let mut names = (1..).map(|nth| if nth == 1 { format!("{stem}.txt") } else { format!("{stem}-{nth}.txt") });
        names.find(|name| taken.insert(name.to_lowercase())).expect("the numbers do not end")
    };
    parts.iter().map(name).collect()
}

pub fn feedback(program: &str, mark: &Mark, out: &mut dyn Write) -> io::Result<()> {
    let out = &mut EscapingWriter(out);
    writeln!(out, "{program} is right on {} of {}.\n", mark.passed(), counted(mark.graphs.len(), "graph"))?;
    for MarkedGraph { name, finding } in &mark.graphs {
        match finding {
            None => writeln!(out, "{name}: passed")?,
            Some(finding) => writeln!(out, "{name}: {}\n  {}", finding.kind.name(), finding.text)?,
        }
    }
    mark.smallest.iter().try_for_each(|smallest| write_smallest(smallest, out))
}

/// A test for each graph, worth a point. Without an `output_format`, Gradescope shows a test's output as text.
pub fn gradescope(mark: &Mark, out: &mut dyn Write) -> io::Result<()> {
    let mut counterexample = Vec::new();
    mark.smallest.iter().try_for_each(|smallest| write_smallest(smallest, &mut counterexample))?;
    let test = |(nth, MarkedGraph { name, finding }): (usize, &MarkedGraph)| {
        let mut output = finding.as_ref().map_or("Passed.".to_owned(), |it| format!("{}: {}", it.kind.name(), it.text));
        if mark.first_failure().is_some_and(|(first, _)| first == nth) {
            output += &String::from_utf8_lossy(&counterexample);
        }
        json!({"name": name, "score": u8::from(finding.is_none()), "max_score": 1, "output": output})
    };
    let results = json!({
        "score": mark.passed(),
        "output": format!("Right on {} of {}.", mark.passed(), counted(mark.graphs.len(), "graph")),
        "tests": mark.graphs.iter().enumerate().map(test).collect::<Vec<_>>(),
    });
    writeln!(out, "{results:#}")
}
