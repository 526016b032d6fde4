//! Vertices and edges that come with named attributes, as in XML, GML, DOT and JSON.

use std::borrow::Cow;

use superstep_base::{Error, Result, Value, abridged, choices, counted, grouped};
pub use superstep_graph::AttributeType;
use superstep_graph::Attributes;

use super::collector::{Collector, located};
use super::json;
use super::weights::WEIGHT_NAMES;
use crate::{Column, cells};

/// The summary lists this many attributes, and this many cells of each.
pub const MOST_COLUMNS: usize = 100;
pub const SAMPLE_CELLS: usize = 3;

/// From the name of a type in GraphML or GEXF.
pub fn declared_type(name: Option<&str>) -> AttributeType {
    match name.unwrap_or_default().to_lowercase().as_str() {
        "string" => AttributeType::Text,
        "boolean" => AttributeType::Boolean,
        "float" | "double" => AttributeType::Float,
        _ => AttributeType::Untyped,
    }
}

#[derive(Clone, Debug)]
pub struct Attribute<'a> {
    pub name: Cow<'a, str>,
    pub text: Cow<'a, str>,
    pub kind: AttributeType,
    pub role: AttributeRole,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AttributeRole {
    /// Data, unless its name makes it the label, the first value or the weight.
    Usual,
    /// A part of a drawing, such as a position. It is no data.
    Drawn,
    /// Data, whatever its name.
    Data,
}

impl<'a> Attribute<'a> {
    pub fn new(name: impl Into<Cow<'a, str>>, text: impl Into<Cow<'a, str>>, kind: AttributeType) -> Self {
        Self { name: name.into(), text: text.into(), kind, role: AttributeRole::Usual }
    }

    pub fn drawn(self) -> Self {
        Self { role: AttributeRole::Drawn, ..self }
    }

    pub fn is_called(&self, name: &str) -> bool {
        self.role != AttributeRole::Data && self.name.trim().eq_ignore_ascii_case(name)
    }

    fn keep_in(&self, data: &mut Attributes, row: u32) {
        if let Some(column) = (self.role != AttributeRole::Drawn).then(|| data.column(&self.name)).flatten() {
            data.set(column, row, &self.text, self.kind);
        }
    }

    /// The text, without JSON's quotes.
    pub fn plain(&self) -> Cow<'_, str> {
        match self.kind {
            AttributeType::Json => json::string(&self.text).unwrap_or(Cow::Borrowed(&self.text)),
            _ => Cow::Borrowed(&self.text),
        }
    }

    fn value(&self) -> Result<Value> {
        match (self.kind, self.text.trim().parse()) {
            (AttributeType::Json, _) => json::value(&self.text),
            (AttributeType::Text, _) => Ok((*self.text).into()),
            (AttributeType::Number, _) if let Ok(int) = self.text.trim().parse() => Ok(Value::Int(int)),
            (AttributeType::Float | AttributeType::Number, Ok(float)) => Ok(Value::Float(float)),
            _ => Ok(cells::value_of(&self.text)),
        }
    }
}

/// The last attribute with this name, in any letter case. Callers put defaults first in the list.
pub fn named<'l, 'a>(attributes: &'l [Attribute<'a>], name: &str) -> Option<&'l Attribute<'a>> {
    attributes.iter().rfind(|attribute| attribute.is_called(name))
}

/// `true` or `false`, however it is spelt.
pub fn flag(text: &str) -> Result<bool> {
    match text.trim().to_lowercase().as_str() {
        "true" | "1" | "1.0" | "yes" => Ok(true),
        "false" | "0" | "0.0" | "no" => Ok(false),
        _ => Err(Error::input(format!("`{}` is neither true nor false", abridged(text, 40)))),
    }
}

/// Whether an edge of this type runs both ways.
pub fn is_two_way(kind: &str) -> Result<bool> {
    match kind.trim().to_lowercase().as_str() {
        "directed" => Ok(false),
        "undirected" | "mutual" => Ok(true),
        _ => Err(Error::input(format!("an edge's type is Directed or Undirected, not `{}`", abridged(kind, 40)))),
    }
}

#[derive(Default)]
pub struct AttributeState {
    /// By number, the vertices that the file lists.
    listed: Vec<bool>,
    /// The attribute of weights that the user named.
    chosen: Option<String>,
    /// The place in [`WEIGHT_NAMES`] of the attribute that gives the weights so far, or 0 for the user's.
    weight_rank: Option<usize>,
    /// Its first value that is no number. That is an error only if no attribute of a better rank turns up.
    bad_weight: Option<Error>,
    /// The columns of data that it has filled meanwhile, one for each spelling.
    weight_columns: Vec<usize>,
}

impl AttributeState {
    pub fn with_weight(chosen: Option<String>) -> Self {
        Self { chosen, ..Self::default() }
    }
}

impl Collector<'_> {
    /// Adds a vertex of the file's list, in which each may stand once.
    pub fn list_vertex(&mut self, name: &str, attributes: &[Attribute<'_>]) -> Result<u32> {
        let number = self.describe_vertex(name, attributes)?;
        let listed = &mut self.attribute_state.listed;
        listed.resize(listed.len().max(number as usize + 1), false);
        match std::mem::replace(&mut listed[number as usize], true) {
            true => Err(Error::input(format!("two vertices have the id `{}`", abridged(name, 40)))),
            false => Ok(number),
        }
    }

    /// Adds a vertex if it is new, and takes its label, position, first value and data from `attributes`.
    pub fn describe_vertex(&mut self, name: &str, attributes: &[Attribute<'_>]) -> Result<u32> {
        let number = self.builder.number(name)?;
        let said = |name| {
            // pandas writes NaN for a missing label.
            let attribute = named(attributes, name).filter(|attribute| attribute.text != json::BARE_NAN);
            attribute.map(Attribute::plain).filter(|text| !text.trim().is_empty())
        };
        if let Some(label) = said("label").or_else(|| said("name")) {
            self.builder.set_label(number, &label);
        }
        let coordinate = |name| said(name)?.trim().parse().ok();
        if let (Some(x), Some(y)) = (coordinate("x"), coordinate("y")) {
            self.builder.set_point(number, [x, y]);
        }
        if let Some(value) = named(attributes, "value") {
            self.builder.set_first_value(number, value.value()?);
        }
        for other in attributes.iter().filter(|other| !other.is_called("label") && !other.is_called("value")) {
            other.keep_in(&mut self.builder.vertex_data, number);
        }
        Ok(number)
    }

    /// Adds the edge that stands at byte `at`, and its ends if they are new.
    pub fn edge(&mut self, at: usize, ends: [&str; 2], all: &[Attribute<'_>], two_way: Option<bool>) -> Result<()> {
        let ends = [self.builder.number(ends[0])?, self.builder.number(ends[1])?];
        let weight = self.describe_edge(at, all)?;
        self.add_edge(at, ends, weight, two_way)
    }

    /// Keeps the attributes of the edge at byte `at`, which is added next, and returns the weight among them.
    pub fn describe_edge(&mut self, at: usize, attributes: &[Attribute<'_>]) -> Result<Option<f64>> {
        let (weight, record) = (self.weight_among(at, attributes)?, self.builder.num_edges() as u32);
        // A weight of a lower rank may still give way to another, and is then data.
        let settled = self.weight_name().filter(|_| self.attribute_state.weight_rank == Some(0));
        let settled = settled.and_then(|name| named(attributes, name));
        for other in attributes.iter().filter(|&other| settled.is_none_or(|weight| !std::ptr::eq(weight, other))) {
            other.keep_in(&mut self.builder.edge_data, record);
        }
        Ok(weight)
    }

    /// The attribute that gives the weights so far.
    fn weight_name(&self) -> Option<&str> {
        let AttributeState { chosen, weight_rank, .. } = &self.attribute_state;
        let rank = weight_rank.filter(|_| !self.options.unweighted)?;
        Some(chosen.as_deref().map_or(WEIGHT_NAMES[rank], str::trim))
    }

    fn weight_among(&mut self, at: usize, attributes: &[Attribute<'_>]) -> Result<Option<f64>> {
        attributes.iter().for_each(|attribute| self.sample(attribute));
        let AttributeState { chosen, weight_rank, .. } = &self.attribute_state;
        let filled = |name: &str| named(attributes, name).filter(|attribute| !attribute.plain().trim().is_empty());
        let found = match chosen {
            Some(name) => named(attributes, name.trim()).map(|attribute| (0, attribute)),
            None => {
                let mut names = WEIGHT_NAMES.iter().enumerate().take(weight_rank.map_or(usize::MAX, |rank| rank + 1));
                names.find_map(|(rank, name)| Some((rank, filled(name)?)))
            }
        };
        let Some((rank, attribute)) = found else { return Ok(None) };
        if self.attribute_state.weight_rank.replace(rank) != Some(rank) {
            self.forget_weights();
            (self.attribute_state.bad_weight, self.attribute_state.weight_columns) = (None, Vec::new());
            self.weights_from = format!("attribute “{}”", attribute.name);
            self.columns.weight = self.columns.found.iter().position(|column| column.key == attribute.name);
        }
        let column = (rank > 0).then(|| self.builder.edge_data.column(&attribute.name)).flatten();
        let columns = &mut self.attribute_state.weight_columns;
        columns.extend(column.filter(|column| !columns.contains(column)));
        match self.weight(attribute.plain().trim()) {
            Err(error) if rank > 0 => {
                let error = || located(other_weights_hint(error, &self.weights_from), self.text, at);
                self.attribute_state.bad_weight.get_or_insert_with(error);
                Ok(None)
            }
            weight => weight,
        }
    }

    fn sample(&mut self, attribute: &Attribute<'_>) {
        let found = &mut self.columns.found;
        if attribute.role == AttributeRole::Data {
            return;
        }
        let index = found.iter().position(|column| column.key == attribute.name).unwrap_or(found.len());
        if index == found.len() && index < MOST_COLUMNS {
            let name = attribute.name.to_string();
            found.push(Column { title: name.clone(), key: name, samples: Vec::new() });
        }
        if let Some(column) = found.get_mut(index).filter(|column| column.samples.len() < SAMPLE_CELLS) {
            column.samples.push(abridged(&attribute.plain(), 40));
        }
    }

    /// Call this at the end of a file whose format lists its vertices.
    pub fn warn_of_unlisted_vertices(&mut self) {
        let listed = self.attribute_state.listed.iter().filter(|&&listed| listed).count();
        let unlisted = self.builder.num_vertices() - listed;
        if listed > 0 && unlisted > 0 {
            self.doubt(format!("the edges name {} that the file does not list", counted(unlisted, "vertex")));
        }
    }

    /// Takes the weights out of the data, and reports what can be known only at the end of the file.
    pub(super) fn finish_attributes(&mut self) -> Result<()> {
        if self.weight_name().is_some() {
            self.attribute_state.weight_columns.iter().for_each(|&column| self.builder.edge_data.clear(column));
        }
        if self.builder.vertex_data.is_past_limit() || self.builder.edge_data.is_past_limit() {
            self.doubt(format!("attributes past the first {} were left out", grouped(Attributes::COLUMNS.most)));
        }
        let AttributeState { chosen, weight_rank, bad_weight, .. } = &mut self.attribute_state;
        if let Some(name) = chosen.as_ref().filter(|_| weight_rank.is_none() && !self.options.unweighted) {
            let known: Vec<&str> = self.columns.found.iter().map(|column| &*column.key).collect();
            return Err(Error::input(format!("no edge has an attribute called `{name}`")).hint(choices(name, &known)));
        }
        bad_weight.take().map_or(Ok(()), Err)
    }
}

/// For a bad weight in a column or an attribute that the user did not choose.
pub fn other_weights_hint(error: Error, source: &str) -> Error {
    let hint = || format!("Weights are read from {source}. Choose others with --weight, or none with --unweighted.");
    error.with(|fault| _ = fault.hint.get_or_insert_with(hint))
}
