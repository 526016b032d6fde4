//! Giraph's JSON lines: `[id, value, [[target, weight], …]]` for each vertex.

use superstep_base::{Error, Result};

use super::attributes::{Attribute, Kind};
use super::collector::Collector;
use super::json;

pub fn read(graph: &mut Collector<'_>) -> Result<()> {
    graph.says(true, "the format");
    for line in json::documents(graph.text) {
        let line = line?;
        graph.at(graph.offset(line), |graph| vertex(line, graph))?;
    }
    Ok(())
}

fn vertex(line: &str, graph: &mut Collector<'_>) -> Result<()> {
    let misshapen = || Error::input("a line of Giraph's JSON is `[id, value, [[target, weight], …]]`");
    let [id, value, edges] = json::array(line).unwrap_or_default()[..] else { return Err(misshapen()) };
    let source = graph.list_vertex(&json::name(id)?, &[Attribute::new("value", value, Kind::Json)])?;
    for edge in json::array(edges).ok_or_else(misshapen)? {
        let (target, weight) = match json::array(edge).unwrap_or_else(|| vec![edge])[..] {
            [target] | [target, "null"] => (target, ""),
            [target, weight] => (target, weight.trim_matches('"')),
            _ => return Err(misshapen()),
        };
        let (target, weight) = (graph.builder.number(&json::name(target)?)?, graph.weight(weight)?);
        graph.link(graph.offset(edge), [source, target], weight, None)?;
    }
    Ok(())
}
