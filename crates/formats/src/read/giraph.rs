//! Giraph's JSON lines: `[id, value, [[target, weight], …]]` for each vertex.

use superstep_base::{Error, Result};

use super::attributes::{Attribute, AttributeType};
use super::collector::Collector;
use super::json;

pub fn read(graph: &mut Collector<'_>) -> Result<()> {
    graph.declare_direction(true, "the format");
    for line in json::documents(graph.text) {
        let line = line?;
        graph.at(graph.offset(line), |graph| vertex(line, graph))?;
    }
    Ok(())
}

fn vertex(line: &str, graph: &mut Collector<'_>) -> Result<()> {
    let bad_shape = || Error::input("a line of Giraph's JSON is `[id, value, [[target, weight], …]]`");
    let [id, value, edges] = json::array(line).unwrap_or_default()[..] else { return Err(bad_shape()) };
    let source = graph.list_vertex(&json::name(id)?, &[Attribute::new("value", value, AttributeType::Json)])?;
    for edge in json::array(edges).ok_or_else(bad_shape)? {
        let (target, weight) = match json::array(edge).unwrap_or_else(|| vec![edge])[..] {
            [target] | [target, "null"] => (target, "".into()),
            [target, weight] => (target, json::string(weight).unwrap_or(weight.into())),
            _ => return Err(bad_shape()),
        };
        let (target, weight) = (graph.builder.number(&json::name(target)?)?, graph.weight(&weight)?);
        graph.add_edge(graph.offset(edge), [source, target], weight, None)?;
    }
    Ok(())
}
