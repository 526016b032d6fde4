//! A program's functions as batches, and what to tell the user when some calls were not made that way.

use std::sync::Arc;

use superstep_base::Result;
use superstep_columns::ColumnProgram;
use superstep_engine::{
    BatchCalls, BatchEffects, BatchModel, BatchProgram, BatchRole, Codec, Declined, KnownMerge, Simulation,
    start_in_batches,
};
use superstep_graph::Graph;
use superstep_language::Object;
use superstep_model::{GasSchedule, Model, Options, Setup};

use crate::Script;
use crate::load::{Body, Declarations};

struct ScriptBatches {
    script: Script,
    columns: ColumnProgram,
}

impl BatchProgram for ScriptBatches {
    fn codec(&self) -> &Codec {
        self.columns.codec()
    }

    fn known_merge(&self) -> Option<KnownMerge> {
        self.columns.known_merge()
    }

    fn call(&self, calls: BatchCalls<'_>) -> Result<BatchEffects, Declined> {
        // Only single calls have a log, for what the top of the file and `init` have printed.
        let has_lines =
            calls.context.superstep == 0 && calls.role != BatchRole::Init && !self.script.loaded.init_log.is_empty();
        if has_lines { Err(Declined::SILENTLY) } else { self.columns.call(calls) }
    }
}

/// Why no call of such a run is made in a batch.
fn why_never(model: Model, options: &Options) -> Option<&'static str> {
    match model {
        Model::Gas if options.schedule == GasSchedule::Async => Some("the async schedule updates one vertex at a time"),
        _ => options.words.then_some("traffic is counted in words"),
    }
}

/// A run that stands before superstep 0, unless batches are of no use to it.
pub(crate) fn start(script: &Script, graph: &Graph, options: &Options) -> Option<Result<Box<dyn Simulation>>> {
    use BatchRole::{Apply, Compute, Gather, Init, Merge, Scatter, SendMsg, Vprog};
    let Declarations { body, init, combine, .. } = &script.loaded.declared;
    let (model, mut functions) = match body {
        _ if why_never(body.model(), options).is_some() => return None,
        Body::Pregel(compute) => {
            (BatchModel::Pregel, vec![(Compute, *compute, 2), (Merge, combine.unwrap_or(Object::None), 2)])
        }
        Body::Gas(gas) => (
            BatchModel::Gas { gather_edges: gas.gather_edges, scatter_edges: gas.scatter_edges },
            vec![(Gather, gas.gather, 2), (Merge, gas.merge, 2), (Apply, gas.apply, 2), (Scatter, gas.scatter, 3)],
        ),
        Body::Graphx(it) => (
            BatchModel::Graphx { initial_message: it.initial_message.clone(), direction: it.direction },
            vec![
                (Vprog, it.vprog, 3 + usize::from(it.takes_vertex)),
                (SendMsg, it.send_msg, 1),
                (Merge, it.merge_msg, 2),
            ],
        ),
        Body::Condition(_) | Body::Processors(_) => return None,
    };
    functions.extend(init.map(|init| (Init, init, 1)));
    let batches =
        ScriptBatches { script: script.clone(), columns: ColumnProgram::new(&script.loaded.module, graph, &functions) };
    Some(start_in_batches((script.clone(), Arc::new(batches)), model, graph, options))
}

/// A sentence, if calls of the program `code` have gone to the general interpreter.
pub(crate) fn interpreter_note(code: &str, setup: &Setup) -> Option<String> {
    const START: &str = "The slower, general interpreter";
    if let Some(reason) = why_never(setup.model, &setup.options) {
        return (setup.model != Model::Processors).then(|| format!("{START} runs this program, since {reason}."));
    }
    let (superstep, line) = setup.interpreted_lines.first()?;
    let text = superstep_base::abridged(code.lines().nth(line - 1).unwrap_or_default().trim(), 60);
    Some(format!("{START} took over some calls, first in superstep {superstep}, because of line {line}: `{text}`"))
}
