//! Random programs as plain data, which the engine, the script layer and the reference interpreter each run their own way.
//!
//! Every call folds its inbox, its edges and the aggregates into its value by float arithmetic that is neither
//! commutative nor associative. Any slip in order or content then shows in the bits.

use proptest::prelude::*;
use superstep_base::{Result, Value};
use superstep_engine::{Aggregator, Combiner, Fold, Inspectable, Master, Missing, NewVertex, Program, Rules, Vertex};
use superstep_graph::{Graph, GraphBuilder, Id};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Broadcast,
    Halt,
    Aggregate,
    Work,
    SendAlongEdges,
    Send,
    SetEdgeValue,
    AddEdge,
    RemoveEdges,
    RequestAddVertex,
    RequestRemoveVertex,
    RequestAddEdge,
    RequestRemoveEdges,
}

#[derive(Clone, Debug)]
pub struct Recipe {
    /// Each is taken, in turn, with its chance.
    pub actions: Vec<(Action, f64)>,
    pub combines: bool,
    pub undirected: bool,
    pub missing: Missing,
    /// Whether it also reads weights and in-edges, has an aggregator of its own, and wakes the vertices when idle.
    pub extended: bool,
    /// Actions pick their vertices from these.
    pub ids: Vec<Id>,
}

pub const MASTER_SETS_AT: u32 = 2;
pub const WAKES_UNTIL: u32 = 5;
pub const MASTER_HALTS_AT: u32 = 7;

pub fn merge(a: f64, b: f64) -> f64 {
    a * 0.7 + b
}

/// The function of the aggregator `last`, which starts from 0. It is associative, but not commutative.
pub fn last(a: f64, b: f64) -> f64 {
    if b == 0.0 { a } else { b }
}

/// Graphs with loops, repeats and isolated vertices, and a program to go with each.
pub fn cases(most_vertices: usize) -> impl Strategy<Value = (Graph, Recipe)> {
    use Action::*;
    let all = [
        Broadcast,
        Halt,
        Aggregate,
        Work,
        SendAlongEdges,
        Send,
        SetEdgeValue,
        AddEdge,
        RemoveEdges,
        RequestAddVertex,
        RequestRemoveVertex,
        RequestAddEdge,
        RequestRemoveEdges,
    ];
    let chance = prop::sample::select(&[0.05, 0.5, 1.0][..]);
    // The first few actions leave the mail fit to be pulled, and the next few leave the graph as it is.
    let actions = prop::sample::select(vec![4, 6, all.len(), all.len()]).prop_flat_map(move |kinds| {
        prop::collection::vec((prop::sample::select(all[..kinds].to_vec()), chance.clone()), 1..7)
    });
    let missing = prop::sample::select(&[Missing::Drop, Missing::Create, Missing::Create, Missing::Error][..]);
    let edges = prop::collection::vec((0..most_vertices, 0..most_vertices, -9..9), 0..3 * most_vertices);
    (1..most_vertices, edges, actions, missing, any::<[bool; 5]>()).prop_map(|(n, edges, actions, missing, flags)| {
        let [text, directed, combines, undirected, extended] = flags;
        let id = |number: usize| if text { Id::Text(format!("v{number}").into()) } else { Id::Int(number as i64 - 20) };
        let mut builder = GraphBuilder::new();
        // Odd numbers are left for new vertices, which thus fall between the graph's own.
        (0..n).for_each(|v| builder.vertex(&id(2 * v).to_string(), Value::None).unwrap());
        for (a, b, weight) in edges {
            builder
                .edge(&id(a % n * 2).to_string(), &id(b % n * 2).to_string(), Some(f64::from(weight) / 3.0))
                .unwrap();
        }
        let reshapes = actions.iter().any(|(action, _)| *action as usize > Send as usize);
        let ids = (0..2 * n).step_by(if reshapes { 1 } else { 2 }).map(id).collect();
        (builder.build(directed), Recipe { actions, combines, undirected, missing, extended, ids })
    })
}

impl Program for Recipe {
    type Value = f64;
    type Message = f64;
    type Edge = f64;

    fn init(&self, vertex: &NewVertex<'_>) -> Result<f64> {
        Ok(0.1 + vertex.edges().len() as f64)
    }

    fn compute(&self, vertex: &mut Vertex<'_, Self>, messages: &[f64]) -> Result<()> {
        let seen =
            ["sum", "kept", "least"].map(|name| vertex.aggregated(name).unwrap().as_f64().unwrap().min(1e3) / 1e3);
        let counts = [vertex.num_vertices() as f64, vertex.num_edges() as f64];
        let inputs = messages.iter().copied().chain(vertex.edges().map(|edge| edge.value)).chain(seen).chain(counts);
        let mut x = inputs.fold(*vertex.value(), merge);
        if self.extended {
            let weights = vertex.edges().map(|edge| vertex.weight(&edge));
            let weights = weights.chain(vertex.in_edges().into_iter().map(|edge| edge.weight));
            x = weights.chain([vertex.in_degree() as f64, vertex.aggregated("last")?.as_f64().unwrap()]).fold(x, merge);
        }
        let x = x / 50.0;
        *vertex.value_mut() = x;
        for &(action, chance) in &self.actions {
            if vertex.random() >= chance {
                continue;
            }
            let [a, b] = [(); 2].map(|()| &self.ids[(vertex.random() * self.ids.len() as f64) as usize]);
            let handle = |id| vertex.handle_of(id);
            match action {
                Action::Broadcast => vertex.send_to_neighbors(x),
                Action::Halt => vertex.vote_to_halt(),
                Action::Aggregate => {
                    let names = &["sum", "kept", "least", "last"][..3 + usize::from(self.extended)];
                    names.iter().try_for_each(|name| vertex.aggregate(name, x))?;
                }
                Action::Work => vertex.work(3),
                Action::SendAlongEdges => vertex.send_along_edges(|edge| x + edge.value),
                Action::Send => vertex.send(handle(a)?, x + 1.0),
                Action::SetEdgeValue => vertex.set_edge_value(0, x),
                Action::AddEdge => drop(vertex.add_edge(handle(a)?, x)),
                Action::RemoveEdges => {
                    let last = vertex.edges().last().map_or_else(|| handle(a), |edge| Ok(edge.target))?;
                    vertex.remove_edges(last);
                }
                Action::RequestAddVertex => vertex.request_add_vertex(handle(a)?, x),
                Action::RequestRemoveVertex => vertex.request_remove_vertex(handle(a)?),
                Action::RequestAddEdge => vertex.request_add_edge(handle(a)?, handle(b)?, x),
                Action::RequestRemoveEdges => vertex.request_remove_edges(handle(a)?, vertex.handle()),
            }
        }
        Ok(())
    }

    fn combiner(&self) -> Option<impl Combiner<f64>> {
        self.combines.then_some(|a: &f64, b: &f64| merge(*a, *b))
    }

    fn master(&self, master: &mut Master<'_>) -> Result<()> {
        match master.superstep() {
            MASTER_SETS_AT => master.set("kept", 0.3).and(master.set("sum", 0.4))?,
            MASTER_HALTS_AT => master.halt(),
            _ => {}
        }
        Ok(())
    }

    fn idle(&self, master: &mut Master<'_>) -> Result<()> {
        if self.extended && master.superstep() <= WAKES_UNTIL {
            master.set("kept", f64::from(master.superstep()))?;
            master.wake()?;
        }
        Ok(())
    }

    fn weight(value: &f64) -> f64 {
        *value
    }

    fn rules(&self) -> Rules {
        let mut aggregators = vec![
            Aggregator::new("sum", Fold::Sum),
            Aggregator::new("kept", Fold::Sum).persistent(),
            Aggregator::new("least", Fold::Min),
        ];
        let custom = |a: &Value, b: &Value| Ok(last(a.as_f64().unwrap(), b.as_f64().unwrap()).into());
        aggregators.extend(self.extended.then(|| Aggregator::custom("last", 0.0, custom)));
        let Self { undirected, missing, extended: in_edges, .. } = *self;
        Rules { aggregators, undirected, missing, in_edges, ..Rules::default() }
    }
}

impl Inspectable for Recipe {
    fn show_value(&self, value: &f64) -> Value {
        Value::Float(*value)
    }

    fn show_message(&self, message: &f64) -> Value {
        Value::Float(*message)
    }
}

impl Recipe {
    /// The same program, as text.
    pub fn python(&self) -> String {
        let actions = self.actions.iter().map(|(action, chance)| {
            let line = match action {
                Action::Broadcast => "vertex.send_to_neighbors(x)",
                Action::Halt => "vertex.vote_to_halt()",
                Action::Aggregate => "[vertex.aggregate(name, x) for name in AGGREGATORS]",
                Action::Work => "vertex.work(3)",
                Action::SendAlongEdges => "[vertex.send(edge.target, x + edge.value) for edge in vertex.edges]",
                Action::Send => "vertex.send(a, x + 1)",
                Action::SetEdgeValue => "if vertex.edges: vertex.edges[0].value = x",
                Action::AddEdge => "vertex.add_edge(a, x)",
                Action::RemoveEdges => "vertex.remove_edges(vertex.edges[-1].target if vertex.edges else a)",
                Action::RequestAddVertex => "vertex.request_add_vertex(a, x)",
                Action::RequestRemoveVertex => "vertex.request_remove_vertex(a)",
                Action::RequestAddEdge => "vertex.request_add_edge(a, b, x)",
                Action::RequestRemoveEdges => "vertex.request_remove_edges(a, vertex.id)",
            };
            format!("    if vertex.random() < {chance}:\n        a, b = pick(vertex), pick(vertex)\n        {line}\n")
        });
        let merge = if self.combines { "combine" } else { "merge" };
        let if_extended = |text: &str| if self.extended { text.to_owned() } else { String::new() };
        format!(
            r#"
AGGREGATORS = {{"sum": "sum", "kept": "persistent sum", "least": "min"{last}}}
UNDIRECTED = {undirected}
MISSING = "{missing}"
IDS = {ids}
def init(vertex):
    return 0.1 + len(vertex.edges)
def {merge}(a, b):
    return a * 0.7 + b
def pick(vertex):
    return IDS[int(vertex.random() * len(IDS))]
def master(master):
    if master.superstep == {MASTER_SETS_AT}:
        master.set("kept", 0.3)
        master.set("sum", 0.4)
    if master.superstep == {MASTER_HALTS_AT}:
        master.halt()
def compute(vertex, messages):
    x = vertex.value
    seen = [min(vertex.aggregated(name), 1e3) / 1e3 for name in ["sum", "kept", "least"]]
    for y in messages + [edge.value for edge in vertex.edges] + seen + [vertex.num_vertices, vertex.num_edges]:
        x = {merge}(x, y)
{more}    x = x / 50
    vertex.value = x
{actions}{idle}"#,
            last = if_extended(r#", "last": (0.0, lambda a, b: b or a)"#),
            more = if_extended(&format!(
                "    for y in [e.weight for e in vertex.edges + vertex.in_edges] + [vertex.in_degree, \
                 vertex.aggregated('last')]:\n        x = {merge}(x, y)\n"
            )),
            idle = if_extended(&format!(
                "def idle(master):\n    if master.superstep <= {WAKES_UNTIL}:\n        \
                 master.set('kept', float(master.superstep))\n        master.wake()\n"
            )),
            undirected = Value::Bool(self.undirected),
            missing = format!("{:?}", self.missing).to_lowercase(),
            ids = Value::List(self.ids.iter().cloned().map(Value::from).collect()),
            actions = actions.collect::<String>(),
        )
    }
}
