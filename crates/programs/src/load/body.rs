//! Which model a program is in, and what it declares for that.

use superstep_base::{Error, Result, Value, choices};
use superstep_engine::{ActiveDirection, Edges};
use superstep_language::{Module, Object};
use superstep_model::Model;

use super::ParsedText;

/// A function's name, its parameters, and for one that must return something, an example.
pub type Signature = (&'static str, &'static str, Option<&'static str>);

/// What a program of any model may define.
pub(super) const COMMON: &[Signature] = &[
    ("init", "vertex", None),
    ("output", "vertex", Some("vertex.value")),
    ("master", "master", None),
    ("idle", "master", None),
];
const PREGEL: &[Signature] = &[("compute", "vertex, messages", None), ("combine", "a, b", Some("min(a, b)"))];
const GAS: &[Signature] = &[
    ("gather", "vertex, edge", Some("edge.other_value")),
    ("merge", "a, b", Some("a + b")),
    ("apply", "vertex, total", None),
    ("scatter", "vertex, edge, old", None),
];
const GRAPHX: &[Signature] = &[
    ("vprog", "id, value, message", Some("min(value, message)")),
    ("send_msg", "triplet", None),
    ("merge_msg", "a, b", Some("min(a, b)")),
];
const PROCESSORS: &[Signature] = &[("main", "bsp", None)];

/// The functions that the run calls.
#[derive(Clone)]
pub enum Body {
    Pregel(Object),
    /// In place of `compute`: see [`Script::asking`](crate::Script::asking).
    Condition(Object),
    Gas(GasBody),
    Graphx(GraphxBody),
    /// `main`.
    Processors(Object),
}

/// A function that has no edges to be called for may be left out, and is then `None`.
#[derive(Clone)]
pub struct GasBody {
    pub gather: Object,
    pub merge: Object,
    pub apply: Object,
    pub scatter: Object,
    pub gather_edges: Edges,
    pub scatter_edges: Edges,
}

#[derive(Clone)]
pub struct GraphxBody {
    pub vprog: Object,
    /// Whether `vprog` has a fourth parameter, for the vertex.
    pub takes_vertex: bool,
    pub send_msg: Object,
    pub merge_msg: Object,
    pub initial_message: Value,
    pub direction: ActiveDirection,
}

/// The top-level names that the models other than Pregel read as values.
pub const SETTINGS: [&str; 4] = ["GATHER_EDGES", "SCATTER_EDGES", "INITIAL_MESSAGE", "ACTIVE_DIRECTION"];

/// With `compute`, the other names are free for helpers. With `main`, so are such as `gather` and `scatter`.
pub(super) fn model_of(defines: impl Fn(&str) -> bool) -> Model {
    if defines("main") && !["compute", "apply", "vprog"].into_iter().any(&defines) {
        return Model::Processors;
    }
    let models = [Model::Graphx, Model::Gas].into_iter().filter(|_| !defines("compute"));
    let telling = |model: &Model| signatures(*model).iter().any(|(name, ..)| *name != "merge" && defines(name));
    models.into_iter().find(telling).unwrap_or(Model::Pregel)
}

pub(super) fn signatures(model: Model) -> &'static [Signature] {
    [PREGEL, GAS, GRAPHX, PROCESSORS][model as usize]
}

pub(super) fn title(model: Model) -> &'static str {
    ["Pregel", "Gather-Apply-Scatter", "GraphX", "processor"][model as usize]
}

/// Refuses what only a Pregel program can have, which would otherwise be ignored.
pub(super) fn check_extras(model: Model, text: &ParsedText, defines: impl Fn(&str) -> bool) -> Result<()> {
    let merger = if model == Model::Gas { "merge" } else { "merge_msg" };
    let extras: &[&str] =
        if model == Model::Processors { &["AGGREGATORS", "MISSING"] } else { &["combine", "MISSING"] };
    let Some(name) = extras.iter().copied().find(|name| model != Model::Pregel && defines(name)) else { return Ok(()) };
    let hint = match name {
        "combine" => format!("`{merger}` does its job here."),
        _ => "It belongs with `compute`. Remove it, or write the program with `compute`.".to_owned(),
    };
    Err(text.at_definition(Error::input(format!("a {} program has no `{name}`", title(model))).hint(hint), name))
}

pub(super) fn vprog_takes_vertex(module: &Module) -> bool {
    module.global("vprog").and_then(|vprog| module.arity(vprog)).is_some_and(|arity| *arity.start() == 4)
}

impl Body {
    pub fn model(&self) -> Model {
        match self {
            Self::Pregel(_) | Self::Condition(_) => Model::Pregel,
            Self::Gas(_) => Model::Gas,
            Self::Graphx(_) => Model::Graphx,
            Self::Processors(_) => Model::Processors,
        }
    }

    /// `settings` are the values of [`SETTINGS`].
    pub(super) fn read(model: Model, text: &ParsedText, module: &Module, settings: [Option<Value>; 4]) -> Result<Self> {
        let [gather_edges, scatter_edges, initial_message, direction] = settings;
        let required = |name: &'static str, otherwise: &str| {
            module.global(name).ok_or_else(|| {
                let parameters = signatures(model).iter().find(|known| known.0 == name).map_or("", |known| known.1);
                let hint = format!("Every {} program has `def {name}({parameters}):`{otherwise}.", title(model));
                Error::input(format!("the program has no {name} function")).hint(hint)
            })
        };
        let choice = |name: &str, value: Option<Value>, words: [&str; 4]| {
            let word = value.map_or(words[0].to_owned(), |value| value.to_string());
            words.iter().position(|known| *known == word).ok_or_else(|| {
                text.at_definition(
                    Error::input(format!("{name} cannot be `{word}`")).hint(choices(&word, &words)),
                    name,
                )
            })
        };
        Ok(match model {
            Model::Pregel => Self::Pregel(required(
                "compute",
                ". GAS programs have `apply`, GraphX ones `vprog`, and processor programs `main`",
            )?),
            Model::Processors => Self::Processors(required("main", "")?),
            Model::Gas => {
                let gather_edges = [Edges::In, Edges::Out, Edges::All, Edges::None]
                    [choice("GATHER_EDGES", gather_edges, ["in", "out", "all", "none"])?];
                let scatter_edges = [Edges::Out, Edges::In, Edges::All, Edges::None]
                    [choice("SCATTER_EDGES", scatter_edges, ["out", "in", "all", "none"])?];
                let on_edges = |name, edges, setting: &str| match edges {
                    Edges::None => Ok(Object::None),
                    _ => required(name, &format!(", unless it says `{setting} = \"none\"`")),
                };
                Self::Gas(GasBody {
                    gather: on_edges("gather", gather_edges, "GATHER_EDGES")?,
                    merge: on_edges("merge", gather_edges, "GATHER_EDGES")?,
                    apply: required("apply", "")?,
                    scatter: on_edges("scatter", scatter_edges, "SCATTER_EDGES")?,
                    gather_edges,
                    scatter_edges,
                })
            }
            Model::Graphx => {
                use ActiveDirection::{Both, Either, In, Out};
                let hint = "It is what vprog first gets for every vertex. Write it like `INITIAL_MESSAGE = inf`.";
                let missing = || Error::input("the program has no INITIAL_MESSAGE").hint(hint.to_owned());
                Self::Graphx(GraphxBody {
                    vprog: required("vprog", "")?,
                    takes_vertex: vprog_takes_vertex(module),
                    send_msg: required("send_msg", "")?,
                    merge_msg: required("merge_msg", "")?,
                    initial_message: initial_message.ok_or_else(missing)?,
                    direction: [Either, Out, In, Both]
                        [choice("ACTIVE_DIRECTION", direction, ["either", "out", "in", "both"])?],
                })
            }
        })
    }
}
