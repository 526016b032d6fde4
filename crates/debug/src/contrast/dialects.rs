//! The PageRanks of the catalogue, on one graph.

use superstep_answers::{Dialect, Dialects};
use superstep_base::{Error, Result, counted};
use superstep_graph::Graph;
use superstep_model::{Options, Status};
use superstep_programs::Source;

use super::runner::PiecewiseRun;

const DIALECTS: [(&str, &str); 4] = [
    ("pagerank", "A sink's rank is lost, so with sinks the ranks sum to less than 1."),
    ("pagerank-ldbc", "A sink's rank is shared among all vertices in each superstep, so the ranks sum to 1."),
    ("pagerank-graphx", "A sink's rank is lost, and at the end all ranks are scaled to sum to the number of vertices."),
    ("pagerank-networkx", "A sink's rank is shared, rank follows the weights, and the run ends once the ranks settle."),
];

pub struct DialectsJob {
    graph: Graph,
    params: Vec<(String, String)>,
    /// The run of the next column. `None` after the end.
    runner: Option<PiecewiseRun>,
    result: Dialects,
}

impl DialectsJob {
    /// Each gets those of `params` that it declares.
    pub fn new(graph: &Graph, params: &[(String, String)]) -> Result<Self> {
        let params = params.to_vec();
        let outgoing = &graph.arcs(false).outgoing;
        let sinks: Vec<u32> = (0..graph.num_vertices() as u32).filter(|&slot| outgoing.ends(slot).is_empty()).collect();
        let text = match sinks.len() {
            0 => "Every vertex has an out-edge, so none of them loses rank.".into(),
            all => format!("The graph has {}, from which no edge passes the rank on.", counted(all, "sink")),
        };
        let result = Dialects { columns: Vec::new(), sinks, text };
        let mut job = Self { graph: graph.clone(), params, runner: None, result };
        job.start_next().map(|()| job)
    }

    pub fn result(&self) -> &Dialects {
        &self.result
    }

    /// An error ends the job.
    pub fn advance(&mut self) -> Result<bool> {
        let Some(mut runner) = self.runner.take() else { return Ok(false) };
        if runner.advance(|_| {})? {
            self.runner = Some(runner);
        } else {
            let (program, text) = DIALECTS[self.result.columns.len()];
            if runner.run.status() != Some(Status::Halted) {
                let took = counted(runner.run.supersteps(), "superstep");
                return Err(Error::input(format!(
                    "{program} has not ended after {took}, so it has no ranks to compare"
                )));
            }
            let ranks: Vec<f64> = runner.values().map(|rank| rank.as_f64().unwrap_or(f64::NAN)).collect();
            let (sum, mut text) = (ranks.iter().sum(), text.to_owned());
            if self.params.iter().any(|(name, _)| name == "tolerance")
                && !declares(&Source::catalogue(program)?, "tolerance")
            {
                text += " It has no `tolerance`, and always does all its `iterations`.";
            }
            self.result.columns.push(Dialect { program: program.into(), ranks, sum, text });
            self.start_next()?;
        }
        Ok(self.runner.is_some())
    }

    fn start_next(&mut self) -> Result<()> {
        let Some((name, _)) = DIALECTS.get(self.result.columns.len()) else { return Ok(()) };
        let plain = Source::catalogue(name)?;
        let given = self.params.iter().filter(|(name, _)| declares(&plain, name));
        let source = given.fold(plain.clone(), |source, (name, value)| source.param(name, value));
        self.runner = Some(PiecewiseRun::start(&source, &self.graph, &Options::default())?);
        Ok(())
    }
}

fn declares(source: &Source, param: &str) -> bool {
    source.outline().params.iter().any(|(name, _)| name == param)
}
