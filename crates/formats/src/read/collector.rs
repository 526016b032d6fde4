//! Collects the vertices and edges from a reader, and applies the rules that all formats share.

use superstep_base::{Error, Result, counted, line_at};
use superstep_graph::GraphBuilder;

use super::attributes::AttributeState;
use super::table::doubt_names;
use super::weights::WeightParser;
use crate::{Columns, DirectionSource, GraphFormat, Loaded, ReadOptions, Reading};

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
    pub doubts: Vec<String>,
    pub(super) attribute_state: AttributeState,
    /// Whether the file says that it is directed, and where it says so.
    declared: Option<(bool, String)>,
    /// How many edges declare themselves one-way, and how many two-way.
    edges_by_direction: [usize; 2],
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
            weights: WeightParser::default(),
            columns: Columns::default(),
            weights_from: "the file".into(),
            first_notes: Vec::new(),
            notes: Vec::new(),
            doubts: Vec::new(),
            attribute_state: AttributeState::default(),
            declared: None,
            edges_by_direction: [0; 2],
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
        if let Some(two_way) = two_way {
            self.edges_by_direction[usize::from(two_way)] += 1;
            if two_way {
                self.builder.mark_two_way();
            }
        }
        if self.builder.num_edges().is_multiple_of(EDGES_PER_PROGRESS) {
            (self.progress)(at as f64 / self.text.len() as f64);
        }
        Ok(())
    }

    pub fn forget_weights(&mut self) {
        self.builder.forget_weights();
        (self.weighted, self.weights) = (0, WeightParser::default());
    }

    fn direction(&self) -> (bool, DirectionSource) {
        let [one_way, two_way] = self.edges_by_direction;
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
            _ if one_way + two_way > 0 => declared(one_way > 0),
            (_, Some((directed, _))) => declared(*directed),
            _ => (true, DirectionSource::Unsaid),
        }
    }

    pub fn reading(&self, gzipped: bool) -> Reading {
        let mut columns = self.columns.clone();
        columns.weight = columns.weight.filter(|_| self.weighted > 0);
        let doubts = self.doubts.iter().cloned().chain(self.weights.doubt()).collect();
        Reading { format: self.format, gzipped, direction: self.direction().1, columns, doubts }
    }

    pub fn finish(mut self, gzipped: bool) -> Result<Loaded> {
        if self.builder.num_vertices() == 0 {
            return Err(Error::input("the file holds no edges"));
        }
        self.check_attributes()?;
        let ((directed, direction_source), mut reading) = (self.direction(), self.reading(gzipped));
        if direction_source != DirectionSource::Mixed {
            self.builder.forget_two_way();
        }
        let (mut notes, without) = (self.first_notes, self.builder.num_edges() - self.weighted);
        notes.push(if self.weighted > 0 { format!("weights from {}", self.weights_from) } else { "no weights".into() });
        if self.weighted > 0 && without > 0 {
            notes.push(format!("weight 1 for {} with none", counted(without, "edge")));
        }
        if direction_source == DirectionSource::Mixed {
            notes.push(format!("{} running both ways", counted(self.edges_by_direction[1], "edge")));
        }
        notes.extend(self.notes);
        let graph = self.builder.build(directed);
        if self.format.is_table() {
            reading.doubts.extend(doubt_names(graph.names()));
        }
        Ok(Loaded { graph, notes, reading: Some(reading) })
    }
}

/// Gives `error` the line of byte `at`, unless it has one.
pub fn located(error: Error, text: &str, at: usize) -> Error {
    if error.fault().line.is_some() { error } else { error.on_line(line_at(text, at.min(text.trim_end().len()))) }
}
