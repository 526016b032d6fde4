//! A text that defines `verify(graph, values)`, and so says whether a result is right.

use superstep_base::{Error, Result, Value};
use superstep_graph::{Graph, Id};
use superstep_language::{
    Embedder, Fallible, HostMember, HostObject, HostType, Interrupt, LoadOptions, Module, NoEmbedder, Object,
    SyntaxTree, VirtualMachine,
};

use crate::explain;
use crate::host::id_object;

const EDGE: &[HostType] = &[HostType {
    name: "edge",
    members: &[
        HostMember::attribute("target"),
        HostMember::attribute("data"),
        HostMember::attribute("weight"),
        HostMember::attribute("value"),
    ],
}];

#[derive(Clone)]
pub struct Verifier {
    module: Module,
    function: Object,
}

/// An edge's index is that of its arc.
struct Edges<'a>(&'a Graph);

impl Embedder for Edges<'_> {
    fn get(&mut self, machine: &mut VirtualMachine, edge: HostObject, member: usize) -> Result<Object, Interrupt> {
        let (arcs, arc) = (&self.0.arcs(false).outgoing, edge.index() as usize);
        Ok(match member {
            0 => id_object(machine, self.0.id(arcs.end(arc) as usize)),
            1 => machine.to_object(&self.0.arc_data(false, arc))?,
            _ => arcs.weight(arc).into(),
        })
    }
}

/// The classes of another text mean nothing here.
fn without_classes(value: &Value) -> Value {
    let all = |items: &[Value]| items.iter().map(without_classes).collect();
    match value.plain() {
        Value::List(items) => Value::List(all(&items)),
        Value::Tuple(items) => Value::Tuple(all(&items)),
        Value::Set(items) => Value::Set(all(&items)),
        Value::Dict(pairs) => {
            Value::Dict(pairs.iter().map(|(a, b)| (without_classes(a), without_classes(b))).collect())
        }
        plain => plain,
    }
}

impl Verifier {
    pub fn new(file: &str, text: &str) -> Result<Self> {
        let tree = SyntaxTree::parse(file, text).map_err(|failure| explain::unparsed(failure, text))?;
        let module = Module::load(tree, LoadOptions { host_types: EDGE, ..LoadOptions::default() }, &mut NoEmbedder)
            .map_err(|failure| explain::plain(failure).with(|fault| fault.while_running = false))?;
        let function = module.global("verify").filter(|it| module.arity(*it).is_some_and(|arity| arity.contains(&2)));
        let missing = || Error::input("the text does not define `verify(graph, values)`").in_file(file);
        Ok(Self { function: function.ok_or_else(missing)?, module })
    }

    /// Why `values` are wrong, if they are. A value of the wrong type makes `verify` raise, which is a refusal too.
    pub fn refusal(&self, graph: &Graph, values: &[(Id, Value)]) -> Option<String> {
        match self.call(graph, values) {
            Ok(Value::Bool(false)) => Some("it returns False".to_owned()),
            Ok(_) => None,
            Err(failure) if failure.summary().starts_with("AssertionError") => Some(match &*failure.message {
                "" => format!("`{}` fails", failure.traceback.last().map_or("assert", |call| &call.source)),
                message => message.to_owned(),
            }),
            Err(failure) => Some(format!("it stops on line {} with {}", failure.line.unwrap_or(1), failure.summary())),
        }
    }

    fn call(&self, graph: &Graph, values: &[(Id, Value)]) -> Fallible<Value> {
        let (mut machine, arcs) = (self.module.machine(), &graph.arcs(false).outgoing);
        let entry = |position: u32| {
            let edges = arcs.range(position).map(|arc| HostObject::new(0, arc as u32).into());
            (id_object(&mut machine, graph.id(position as usize)), machine.new_list(edges.collect()))
        };
        let entries: Vec<_> = (0..graph.num_vertices() as u32).map(entry).collect();
        let mut pairs = Vec::new();
        for (id, value) in values {
            pairs.push((id_object(&mut machine, id.clone()), machine.to_object(&without_classes(value))?));
        }
        let arguments = [machine.new_dict(&entries)?, machine.new_dict(&pairs)?];
        let returned = machine.call(&mut Edges(graph), self.function, &arguments)?;
        Ok(machine.to_value(returned).unwrap_or_default())
    }
}
