//! Collects the vertices and edges from a reader, and applies the rules that all formats share.

use superstep_base::{Error, Remedy, Result, counted, line_at};
use superstep_graph::{AttributeType, GraphBuilder};

use super::attributes::AttributeState;
use super::both_ways;
use super::table::doubt_names;
use super::weights::WeightParser;
use crate::{Columns, DirectionSource, Doubt, GraphFormat, Loaded, ReadOptions, Reading};

const EDGES_PER_PROGRESS: usize = 1 << 16;

pub struct Collector<'a> {
    pub text: &'a str,
    pub format: GraphFormat,
    pub options: &'a ReadOptions,
    pub builder: GraphBuilder,
    pub weights: WeightParser,
    pub columns: Columns,
    /// Where the weights come from, as in `column 3`.
    pub weights_from: String,
    /// Notes that go before the one on weights, and after it.
    pub first_notes: Vec<String>,
    pub notes: Vec<String>,
    pub doubts: Vec<Doubt>,
    pub(super) attribute_state: AttributeState,
    /// Whether the file says that it is directed, and where it says so.
    declared: Option<(bool, String)>,
    /// What each edge declares for itself. May be shorter than the list of edges.
    two_way: Vec<Option<bool>>,
    weighted: usize,
    progress: &'a mut dyn FnMut(f64),
}

impl<'a> Collector<'a> {
    pub fn new(text: &'a str, format: GraphFormat, options: &'a ReadOptions, progress: &'a mut dyn FnMut(f64)) -> Self {
        Self {
            text,
            format,
            options,
            builder: GraphBuilder::for_file(text.len()),
            weights: WeightParser::new(options.decimal, false),
            columns: Columns::default(),
            weights_from: "the file".into(),
            first_notes: Vec::new(),
            notes: Vec::new(),
            doubts: Vec::new(),
            attribute_state: AttributeState::with_weight(options.weight.clone().filter(|_| !format.is_table())),
            declared: None,
            two_way: Vec::new(),
            weighted: 0,
            progress,
        }
    }

    /// The byte at which `part`, a slice of the text, starts.
    pub fn offset(&self, part: &str) -> usize {
        super::lines::offset(self.text, part)
    }

    /// Does `work`, and gives its error the line of byte `at` unless it has one.
    pub fn at<R>(&mut self, at: usize, work: impl FnOnce(&mut Self) -> Result<R>) -> Result<R> {
        work(self).map_err(|error| located(error, self.text, at))
    }

    pub fn declare_direction(&mut self, directed: bool, part: impl Into<String>) {
        self.declared = Some((directed, part.into()));
    }

    pub fn note(&mut self, note: &str) {
        if !self.notes.iter().any(|other| other == note) {
            self.notes.push(note.to_owned());
        }
    }

    /// For a doubt that no flag settles.
    pub fn doubt(&mut self, text: String) {
        self.doubts.push(text.into());
    }

    /// The number of a source (`end` 0) or a target. In a bipartite file, its name tells its side.
    pub fn end(&mut self, end: usize, name: &str, bipartite: bool) -> Result<u32> {
        match bipartite {
            true => self.builder.number(&format!("{}{}", ["L", "R"][end], name.trim())),
            false => self.builder.number(name),
        }
    }

    pub fn note_sides(&mut self) {
        self.note("bipartite, with the two sides named L… and R…");
    }

    /// Gives the edge that is added next an attribute.
    pub fn edge_attribute(&mut self, name: &str, text: &str, kind: AttributeType) {
        let record = self.builder.num_edges() as u32;
        let data = &mut self.builder.edge_data;
        data.column(name).into_iter().for_each(|column| data.set(column, record, text, kind));
    }

    pub fn vertex_attribute(&mut self, number: u32, name: &str, text: &str) {
        let data = &mut self.builder.vertex_data;
        data.column(name).into_iter().for_each(|column| data.set(column, number, text, AttributeType::Untyped));
    }

    /// The number in `cell`, unless the user wants no weights.
    #[inline]
    pub fn weight(&mut self, cell: &str) -> Result<Option<f64>> {
        if self.options.unweighted { Ok(None) } else { self.weights.parse(cell) }
    }

    /// Adds the edge that stands at byte `at`. With `two_way` `None`, it runs as the whole file says.
    #[inline]
    pub fn add_edge(&mut self, at: usize, ends: [u32; 2], weight: Option<f64>, two_way: Option<bool>) -> Result<()> {
        let weight = weight.filter(|_| !self.options.unweighted);
        self.builder.edge_by_number(ends, weight)?;
        self.weighted += usize::from(weight.is_some());
        if two_way.is_some() {
            self.two_way.resize(self.builder.num_edges() - 1, None);
            self.two_way.push(two_way);
        }
        if self.builder.num_edges().is_multiple_of(EDGES_PER_PROGRESS) {
            (self.progress)(at as f64 / self.text.len() as f64);
        }
        Ok(())
    }

    pub fn forget_weights(&mut self) {
        self.builder.forget_weights();
        self.weights.reset();
        self.weighted = 0;
    }

    /// Whether each edge runs both ways. It is empty if no edge declares that for itself.
    fn two_way_edges(&self) -> impl Iterator<Item = bool> {
        let usual = matches!(self.declared, Some((false, _)));
        let edges = if self.two_way.is_empty() { 0 } else { self.builder.num_edges() };
        (0..edges).map(move |edge| self.two_way.get(edge).copied().flatten().unwrap_or(usual))
    }

    fn direction(&self) -> (bool, DirectionSource) {
        let two_way = self.two_way_edges().filter(|&two_way| two_way).count();
        let declared = |directed: bool| match &self.declared {
            Some((declared, part)) if *declared == directed => (directed, DirectionSource::Said(part.clone())),
            _ => (directed, DirectionSource::Said("each edge".into())),
        };
        match (self.options.directed, &self.declared) {
            (Some(directed), _) => (directed, DirectionSource::Asked),
            // A `digraph` stays one, however its edges are drawn.
            _ if two_way > 0 && (two_way < self.builder.num_edges() || self.format == GraphFormat::Dot) => {
                (true, DirectionSource::Mixed)
            }
            _ if !self.two_way.is_empty() => declared(two_way == 0),
            (_, Some((directed, _))) => declared(*directed),
            _ => (true, DirectionSource::Unsaid),
        }
    }

    pub fn reading(&self) -> Reading {
        let mut columns = self.columns.clone();
        columns.weight = columns.weight.filter(|_| self.weighted > 0);
        let doubts = self.doubts.iter().cloned().chain(self.weights.doubt()).collect();
        let (format, direction) = (self.format, self.direction().1);
        Reading { format, gzipped: false, sheets: Vec::new(), sheet: None, direction, columns, doubts }
    }

    pub fn finish(mut self) -> Result<Loaded> {
        self.finish_attributes()?;
        self.weights.check(self.text)?;
        // A blank file is more often a failed download than an empty graph.
        if self.builder.num_vertices() == 0 && self.text.trim().is_empty() {
            return Err(Error::input("the file is empty"));
        }
        if self.builder.num_vertices() == 0 && self.format.is_table() {
            self.doubt("the file holds no edges, so the graph is empty".into());
        }
        let ((directed, direction_source), mut reading) = (self.direction(), self.reading());
        if direction_source == DirectionSource::Mixed {
            let two_way: Vec<bool> = self.two_way_edges().collect();
            let count = two_way.iter().filter(|&&two_way| two_way).count();
            self.notes.insert(0, format!("{} running both ways", counted(count, "edge")));
            self.builder.set_two_way(two_way);
        }
        let (mut notes, without) = (self.first_notes, self.builder.num_edges() - self.weighted);
        notes.push(if self.weighted > 0 { format!("weights from {}", self.weights_from) } else { "no weights".into() });
        if self.weighted > 0 && without > 0 {
            notes.push(format!("weight 1 for {} with none", counted(without, "edge")));
        }
        notes.extend(self.weights.note().filter(|_| self.weighted > 0));
        notes.extend(self.notes);
        if self.options.simple {
            let before = self.builder.num_edges();
            self.builder.simplify(directed);
            notes.push(format!("made simple by dropping {}", counted(before - self.builder.num_edges(), "edge")));
        }
        self.builder.edge_data.set_decimal(self.weights.likely_mark());
        let graph = self.builder.build(directed);
        if let Some([a, b]) = (!directed).then(|| both_ways::example(&graph)).flatten() {
            let text = format!("pairs that are listed both ways, such as `{a}` and `{b}`, count as two edges");
            reading.doubts.push(Doubt::new(text, [Remedy::new("simple", None, "count each pair once")]));
        }
        if self.format.is_table() || self.format == GraphFormat::AdjacencyList {
            reading.doubts.extend(doubt_names(graph.names()).map(Doubt::from));
        }
        Ok(Loaded { graph, notes, reading: Some(reading) })
    }
}

/// Gives `error` the line of byte `at`, unless it has one.
pub fn located(error: Error, text: &str, at: usize) -> Error {
    if error.fault().line.is_some() { error } else { error.on_line(line_at(text, at.min(text.trim_end().len()))) }
}
