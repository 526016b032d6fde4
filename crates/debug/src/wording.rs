//! Pieces of the debugger's sentences.

use superstep_answers::NamedVertex;
use superstep_base::{Value, counted, grouped, listed};

/// A value in a sentence.
pub fn in_sentence(value: &Value) -> String {
    match value {
        Value::Float(x) if x.is_finite() && x.fract() != 0.0 => {
            Value::Float(format!("{x:.5e}").parse().unwrap_or(*x)).to_string()
        }
        Value::Text(_) => superstep_base::abridged(&value.repr(), 60),
        _ => value.brief(60),
    }
}

/// Two values in a sentence, with enough digits to tell them apart.
pub fn contrasted(a: &Value, b: &Value) -> [String; 2] {
    if in_sentence(a) == in_sentence(b) { [a, b].map(superstep_programs::shown) } else { [a, b].map(in_sentence) }
}

/// `vertex A`, `vertices A and B`, `9 vertices (A, B, C, D and 5 more)`.
pub fn vertex_list(vertices: &[NamedVertex]) -> String {
    let names = vertices.iter().map(|vertex| vertex.label.clone());
    match vertices.len() {
        0 => "no vertex".into(),
        1 => format!("vertex {}", listed(names)),
        2..=6 => format!("vertices {}", listed(names)),
        all => {
            let more = format!("{} more", grouped(all - 4));
            format!("{} ({})", counted(all, "vertex"), listed(names.take(4).chain([more])))
        }
    }
}

/// ` on line 7`, if the line is known.
pub fn on_line(line: Option<usize>) -> String {
    line.map_or(String::new(), |line| format!(" on line {line}"))
}
