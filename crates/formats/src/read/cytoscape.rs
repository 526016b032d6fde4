//! Cytoscape's JSON: elements with `data`, in one list or grouped as `nodes` and `edges`.

use superstep_base::{Error, Result};

use super::attributes::AttributeRole;
use super::collector::Collector;
use super::json::{self, JsonMembers};
use super::node_link::direction;

fn holder(whole: &str) -> &str {
    JsonMembers::of(whole).and_then(|top| top.get(&["elements"])).unwrap_or(whole)
}

/// Each element, as JSON.
fn elements(whole: &str) -> Option<Vec<&str>> {
    let holder = holder(whole);
    let Some(groups) = JsonMembers::of(holder) else { return json::array(holder) };
    let lists = ["nodes", "edges"].into_iter().filter_map(|group| groups.get(&[group])).map(json::array);
    lists.collect::<Option<Vec<_>>>().filter(|lists| !lists.is_empty()).map(|lists| lists.concat())
}

/// Whether the first element keeps its id or its ends under `data`, or `elements` is there and empty.
pub fn fits(text: &str) -> bool {
    let Some(elements) = elements(text) else { return false };
    let Some(first) = elements.first() else { return holder(text).len() < text.len() };
    JsonMembers::of(first).is_some_and(|element| {
        let data = element.get(&["data"]).and_then(JsonMembers::of).unwrap_or_default();
        element.get(&["id", "source"]).is_none() && data.get(&["id", "source"]).is_some()
    })
}

pub fn read(graph: &mut Collector<'_>) -> Result<()> {
    let whole = json::document(graph.text)?;
    let elements = elements(whole).ok_or_else(|| Error::input("this JSON has no list of `elements`"))?;
    direction(&JsonMembers::of(whole).unwrap_or_default(), graph)?;
    let nodes = JsonMembers::of(holder(whole)).and_then(|groups| groups.get(&["nodes"])).unwrap_or_default();
    let among_nodes = |json: &str| nodes.as_bytes().as_ptr_range().contains(&json.as_ptr());
    for json in elements {
        let at = graph.offset(json);
        graph.at(at, |graph| {
            let element = JsonMembers::of(json).unwrap_or_default();
            let data = element.get(&["data"]).and_then(JsonMembers::of).unwrap_or_default();
            let need = |key| {
                json::name(
                    data.get(&[key]).ok_or_else(|| Error::input(format!("this element's `data` has no `{key}`")))?,
                )
            };
            let group = element.get(&["group"]);
            // A node may have a `source` of its own, but then its group must tell that it is one.
            let has_end = group.is_none() && !among_nodes(json) && data.get(&["source", "target"]).is_some();
            if group == Some("\"edges\"") || has_end {
                let attributes = data.attributes(&["id", "source", "target"]);
                return graph.edge(at, [&need("source")?, &need("target")?], &attributes, None);
            }
            let (id, mut attributes) = (need("id")?, element.attributes(&["id"]));
            // The element's own members, such as `selected`, are the state of a view.
            let own = element.get(&["data"]).unwrap_or_default().as_bytes().as_ptr_range();
            let outside = attributes.iter_mut().filter(|attribute| !own.contains(&attribute.text.as_ptr()));
            outside.for_each(|attribute| attribute.role = AttributeRole::Drawn);
            // NetworkX repeats the id as `value`.
            let repeats_id = data.get(&["value"]).is_some_and(|value| json::name(value).is_ok_and(|value| value == id));
            attributes.retain(|attribute| !(repeats_id && attribute.name == "value"));
            graph.list_vertex(&id, &attributes).map(drop)
        })?;
    }
    graph.warn_of_unlisted_vertices();
    Ok(())
}
