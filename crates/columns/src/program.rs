//! A module's functions behind the engine's trait for batches.

use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use superstep_engine::{BatchCalls, BatchEffects, BatchProgram, BatchRole, Codec, Declined, KnownMerge};
use superstep_graph::Graph;
use superstep_language::{Module, Object, Operator, Relation, VirtualMachine, with_stack};

use crate::compile::{ColumnCompiler, Survey, merge_step};
use crate::heap::BatchHeap;
use crate::run::{CompiledProgram, run_batch};
use crate::tree::FoldStep;

/// A program whose calls on one graph can be made many at a time.
pub struct ColumnProgram {
    compiled: CompiledProgram,
    module: Module,
    /// Holds nothing but the constants.
    heap: Mutex<BatchHeap>,
    /// Those that no thread is using.
    spare: Mutex<Vec<(BatchHeap, VirtualMachine)>>,
}

impl ColumnProgram {
    /// Each of the `functions` comes with its role and the number of its arguments.
    pub fn new(module: &Module, graph: &Graph, functions: &[(BatchRole, Object, usize)]) -> Self {
        let (survey, codec) = Survey::of(module, graph);
        let mut compiler = ColumnCompiler::new(module, &survey, &codec);
        let mut entry =
            |&(role, function, count)| (role, compiler.entry(function, count, role == BatchRole::SendMsg), count);
        let entries: Vec<_> = with_stack(|| functions.iter().map(&mut entry).collect());
        let params = module.global("PARAMS").and_then(|params| compiler.constant(params));
        let ColumnCompiler { mut heap, routines, in_lockstep, .. } = compiler;
        heap.keep();
        let merge = entries.iter().find(|entry| entry.0 == BatchRole::Merge);
        let compiled = CompiledProgram {
            merge_step: merge.and_then(|&(_, routine, _)| merge_step(&routines, routine)),
            in_lockstep: in_lockstep.into_iter().map(AtomicBool::new).collect(),
            frozen_records: survey.records.iter().map(|record| record.is_frozen).collect(),
            incoming: OnceLock::new(),
            routines,
            entries,
            params,
            codec,
        };
        Self { compiled, module: module.clone(), heap: heap.into(), spare: Mutex::default() }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl BatchProgram for ColumnProgram {
    fn codec(&self) -> &Codec {
        &self.compiled.codec
    }

    fn known_merge(&self) -> Option<KnownMerge> {
        use FoldStep::{Apply, KeepIf, ReplaceIf};
        use Relation::{Ge, Gt, Le, Lt};
        Some(match self.compiled.merge_step? {
            Apply(Operator::Add) => KnownMerge::Sum,
            ReplaceIf(Lt | Le, true) | ReplaceIf(Gt | Ge, false) => KnownMerge::Least,
            ReplaceIf(Gt | Ge, true) | ReplaceIf(Lt | Le, false) => KnownMerge::Greatest,
            KeepIf(true) | Apply(Operator::Or) => KnownMerge::Any,
            KeepIf(false) | Apply(Operator::And) => KnownMerge::All,
            _ => return None,
        })
    }

    fn call(&self, calls: BatchCalls<'_>) -> Result<BatchEffects, Declined> {
        let taken = lock(&self.spare).pop();
        let (mut heap, mut machine) = taken.unwrap_or_else(|| (lock(&self.heap).clone(), self.module.machine()));
        let effects = run_batch(&self.compiled, calls, &mut heap, &mut machine);
        lock(&self.spare).push((heap, machine));
        effects
    }
}
