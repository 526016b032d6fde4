//! Cytoscape's SIF: a source, the kind of its interaction, and one or more targets. A lone name is a vertex.

use superstep_base::{Error, Result, abridged};
use superstep_graph::AttributeType;

use super::collector::Collector;
use super::lines::lines;

pub fn read(graph: &mut Collector<'_>) -> Result<()> {
    let bipartite = graph.options.bipartite;
    // With a tab anywhere in the file, names may hold spaces.
    let gap = if lines(graph.text).any(|line| line.contains('\t')) { '\t' } else { ' ' };
    for line in lines(graph.text).filter(|line| !line.starts_with("# ")) {
        let at = graph.offset(line);
        graph.at(at, |graph| {
            let mut cells = line.split(gap).map(str::trim).filter(|cell| !cell.is_empty()).peekable();
            let source = graph.end(0, cells.next().unwrap_or_default(), bipartite)?;
            let Some(interaction) = cells.next() else { return Ok(()) };
            if cells.peek().is_none() {
                let message = format!("the interaction `{}` has no target", abridged(interaction, 40));
                return Err(Error::input(message).hint("A line of SIF is like `a binds b c`.".to_owned()));
            }
            cells.try_for_each(|target| {
                let target = graph.end(1, target, bipartite)?;
                graph.edge_attribute("interaction", interaction, AttributeType::Text);
                graph.add_edge(at, [source, target], None, None)
            })
        })?;
    }
    if bipartite {
        graph.note_sides();
    }
    Ok(())
}
