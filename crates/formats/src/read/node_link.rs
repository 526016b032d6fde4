//! Node-link JSON, as NetworkX, D3 and their like write it: a list of nodes, and one of links or edges.

use std::borrow::Cow;

use foldhash::HashSet;
use superstep_base::{Error, Result, abridged, grouped};
use superstep_graph::CapturedCall;

use super::attributes::{Attribute, AttributeRole, AttributeType, flag, is_two_way};
use super::collector::Collector;
use super::json::{self, JsonMembers};
use super::lines::lines;
use crate::cells::{CALL, DRAWN, TEXT_IDS};

const IDS: [&str; 2] = ["id", "key"];
const SOURCES: [&str; 3] = ["source", "from", "src"];
const TARGETS: [&str; 3] = ["target", "to", "dst"];
const EDGES: [&str; 2] = ["links", "edges"];
/// A longer first line is a whole graph, and is not parsed twice.
const LONGEST_EDGE_LINE: usize = 100_000;

struct JsonEdge<'a> {
    /// As JSON.
    ends: [&'a str; 2],
    attributes: Vec<Attribute<'a>>,
    two_way: Option<bool>,
}

pub fn read(graph: &mut Collector<'_>) -> Result<()> {
    // Spark and pandas write one edge a line.
    let first = lines(graph.text).next().filter(|line| line.len() < LONGEST_EDGE_LINE);
    if first.and_then(JsonMembers::of).is_some_and(|it| it.get(&EDGES).is_none() && it.get(&SOURCES).is_some()) {
        return json::documents(graph.text).try_for_each(|json| add_edge(json?, &[], false, None, graph));
    }
    let whole = json::document(graph.text)?;
    let mut top = JsonMembers::of(whole).unwrap_or_default();
    if top.get(&EDGES).is_none() {
        // The JSON Graph Format wraps all in one more object.
        top = top.get(&["graph"]).and_then(JsonMembers::of).filter(|inner| inner.get(&EDGES).is_some()).unwrap_or(top);
    }
    if top.get(&["links"]).is_some() && top.get(&["edges"]).is_some() {
        return Err(Error::input("the file has both `links` and `edges`"));
    }
    let list = top.get(&EDGES).unwrap_or(whole);
    let links = graph.at(graph.offset(list), |_| {
        let hint = "Node-link JSON looks like {\"nodes\": [{\"id\": 1}], \"links\": [{\"source\": 1, \"target\": 1}]}.";
        json::array(list)
            .ok_or_else(|| Error::input("this JSON has no list of `links` or `edges`").hint(hint.to_owned()))
    })?;
    let two_way = direction(&top, graph)?;
    let own = top.get(&["graph"]).and_then(JsonMembers::of).unwrap_or_default();
    let drawn = own.get(&[DRAWN]) == Some("true");
    graph.builder.text_ids = own.get(&[TEXT_IDS]) == Some("true");
    own.get(&[CALL]).into_iter().try_for_each(|call| graph.at(graph.offset(call), |graph| add_call(call, graph)))?;
    let (names, ids) = match top.get(&["nodes", "vertices"]) {
        Some(nodes) => graph.at(graph.offset(nodes), |graph| vertices(nodes, drawn, graph))?,
        None => (Vec::new(), NodeIdKind::Missing),
    };
    let by_place = ids.are_places(&links, &names, graph);
    if by_place {
        graph.first_notes.push("ends by their place in the list of nodes".into());
    }
    links.into_iter().try_for_each(|json| add_edge(json, &names, by_place, two_way, graph))
}

fn add_call(json: &str, graph: &mut Collector<'_>) -> Result<()> {
    let call = serde_json::from_str(json).ok().as_ref().and_then(CapturedCall::from_json);
    let call = call.ok_or_else(|| Error::input("the call to replay is damaged"))?;
    let (vertex, vertices) = (abridged(&call.vertex, 40), grouped(call.num_vertices));
    graph
        .first_notes
        .push(format!("the call of {vertex} in superstep {} of a run on {vertices} vertices", call.superstep));
    graph.builder.call = Some(call);
    Ok(())
}

/// `names` are those of the file's nodes, in order.
fn add_edge(
    json: &str,
    names: &[Cow<'_, str>],
    by_place: bool,
    two_way: Option<bool>,
    graph: &mut Collector<'_>,
) -> Result<()> {
    let at = graph.offset(json);
    graph.at(at, |graph| {
        let link = JsonEdge::read(json)?;
        let end = |json| match place(json).and_then(|place| names.get(place)).filter(|_| by_place) {
            Some(name) => Ok(Cow::Borrowed(&**name)),
            None => listed(json, !names.is_empty(), graph),
        };
        let ends = [end(link.ends[0])?, end(link.ends[1])?];
        graph.edge(at, [&ends[0], &ends[1]], &link.attributes, link.two_way.or(two_way))
    })
}

/// Takes note of what the top object says, and returns whether edges run both ways.
pub fn direction(top: &JsonMembers<'_>, graph: &mut Collector<'_>) -> Result<Option<bool>> {
    let graphology = top.get(&["options"]).and_then(JsonMembers::of).and_then(|options| options.get(&["type"]));
    let (two_way, part) = match (top.get(&["directed"]), graphology.and_then(json::string)) {
        (Some(said), _) => (!graph.at(graph.offset(said), |_| flag(said.trim_matches('"')))?, "`directed`"),
        (None, Some(kind)) if kind != "mixed" => (is_two_way(&kind)?, "`options`"),
        _ => return Ok(None),
    };
    graph.declare_direction(!two_way, part);
    Ok(Some(two_way))
}

fn place(json: &str) -> Option<usize> {
    json.strip_suffix(".0").unwrap_or(json).parse().ok()
}

fn listed<'a>(json: &'a str, must_be: bool, graph: &Collector<'_>) -> Result<Cow<'a, str>> {
    let name = json::name(json)?;
    match must_be && !graph.builder.has_vertex(name.trim()) {
        true => Err(Error::input(format!("an edge ends at `{}`, which is not among the nodes", abridged(&name, 40)))),
        false => Ok(name),
    }
}

/// What the nodes' ids are.
#[derive(Clone, Copy, PartialEq)]
enum NodeIdKind {
    Missing,
    Numbers,
    Other,
}

impl NodeIdKind {
    /// D3, and NetworkX before 2.0, give each end as a place in the list of nodes.
    fn are_places(self, links: &[&str], names: &[Cow<'_, str>], graph: &Collector<'_>) -> bool {
        let ends = || links.iter().filter_map(|json| JsonEdge::read(json).ok()).flat_map(|link| link.ends);
        self != Self::Numbers
            && !links.is_empty()
            && ends().all(|end| place(end).is_some_and(|place| place < names.len()))
            && (self == Self::Missing || ends().any(|end| listed(end, true, graph).is_err()))
    }
}

/// Adds the nodes, and returns their names in order. With `drawn`, their `x` and `y` are no data.
fn vertices<'a>(nodes: &'a str, drawn: bool, graph: &mut Collector<'_>) -> Result<(Vec<Cow<'a, str>>, NodeIdKind)> {
    let (items, keys): (Vec<&str>, Vec<Cow<'_, str>>) = match (json::array(nodes), JsonMembers::of(nodes)) {
        (Some(items), _) => (items, Vec::new()),
        (_, Some(by_id)) => by_id.0.into_iter().map(|(id, json)| (json, id)).unzip(),
        _ => return Err(Error::input("`nodes` is not a list")),
    };
    let member = |json: &'a str, names: &[&str]| JsonMembers::of(json).map_or(Some(json), |node| node.get(names));
    let ids: Vec<Option<&str>> = items.iter().map(|json| member(json, &IDS)).collect();
    let kind = match ids.iter().flatten().next() {
        _ if !keys.is_empty() => NodeIdKind::Other,
        None => NodeIdKind::Missing,
        _ if ids.iter().flatten().all(|id| id.parse::<f64>().is_ok()) => NodeIdKind::Numbers,
        _ => NodeIdKind::Other,
    };
    // Without ids, names serve if each node has its own. Otherwise the places do.
    let own_name = |json: &&'a str| json::name(member(json, &["name"])?).ok().filter(|name| !name.trim().is_empty());
    let own_names = items.iter().map(own_name).take_while(|_| kind == NodeIdKind::Missing).collect::<Option<Vec<_>>>();
    let distinct =
        |names: &Vec<Cow<'_, str>>| names.iter().map(|name| name.trim()).collect::<HashSet<_>>().len() == items.len();
    let given = if keys.is_empty() { own_names.filter(distinct).unwrap_or_default() } else { keys };
    let named = |(place, json): (usize, &&str)| {
        graph.at(graph.offset(json), |graph| {
            let name = match (given.get(place), ids[place]) {
                (Some(name), _) => name.clone(),
                (None, Some(id)) => json::name(id)?,
                (None, None) if kind == NodeIdKind::Missing => place.to_string().into(),
                (None, None) => return Err(Error::input("this node has no `id`, but others have")),
            };
            let node = JsonMembers::of(json).unwrap_or_default();
            let mut attributes = node.attributes(if node.get(&IDS[..1]).is_some() { &IDS[..1] } else { &IDS });
            let is_place = |it: &&mut Attribute<'_>| it.role == AttributeRole::Usual && ["x", "y"].contains(&&*it.name);
            attributes.iter_mut().filter(|_| drawn).filter(is_place).for_each(|it| it.role = AttributeRole::Drawn);
            graph.list_vertex(&name, &attributes)?;
            Ok(name)
        })
    };
    Ok((items.iter().enumerate().map(named).collect::<Result<_>>()?, kind))
}

impl<'a> JsonEdge<'a> {
    /// An object, or `[source, target]` with perhaps a weight or attributes.
    fn read(json: &'a str) -> Result<Self> {
        let no_ends = || Error::input("an edge needs a source and a target");
        let Some(link) = JsonMembers::of(json) else {
            let (ends, attributes) = match json::array(json).unwrap_or_default()[..] {
                [source, target] => ([source, target], Vec::new()),
                [source, target, third] => {
                    let weight = || vec![Attribute::new("weight", third, AttributeType::Json)];
                    ([source, target], JsonMembers::of(third).map_or_else(weight, |data| data.attributes(&[])))
                }
                _ => return Err(no_ends()),
            };
            return Ok(Self { ends, attributes, two_way: None });
        };
        // Once D3 has laid a graph out, each end is the whole node.
        let end = |names: &[&str]| {
            let json = link.get(names)?;
            JsonMembers::of(json).map_or(Some(json), |node| node.get(&["id", "key", "index", "name"]))
        };
        let said = |name| link.get(&[name]).map(|json| flag(json.trim_matches('"'))).transpose();
        Ok(Self {
            ends: [end(&SOURCES).ok_or_else(no_ends)?, end(&TARGETS).ok_or_else(no_ends)?],
            attributes: link.attributes(&["source", "from", "src", "target", "to", "dst", "directed", "undirected"]),
            two_way: said("directed")?.map(|directed| !directed).or(said("undirected")?),
        })
    }
}
