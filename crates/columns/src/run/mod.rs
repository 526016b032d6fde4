//! Walks the tree for one batch.

mod arithmetic;
mod changes;
mod effects;
mod folds;
mod host;
mod loops;
mod primitives;
mod roles;
mod sequences;
mod statements;
mod terms;

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use superstep_base::Random;
use superstep_engine::{BatchCalls, BatchEffects, BatchRole, Codec, Declined, Packed};
use superstep_graph::Adjacency;
use superstep_language::VirtualMachine;

use self::effects::Effect;
use crate::column::{Column, Runs, Variable};
use crate::heap::BatchHeap;
use crate::item::Tagged;
use crate::lanes::Lanes;
use crate::tree::{FoldStep, Local, Routine};

/// Of terms and statements, through calls too.
const MOST_NESTING: usize = 120;
/// What a term or a line costs beside its lanes. It ends an endless loop of one lane soon.
const STEP_FUEL: usize = 8;

pub struct CompiledProgram {
    pub routines: Vec<Routine>,
    /// For each role, its routine and the number of its arguments.
    pub entries: Vec<(BatchRole, usize, usize)>,
    /// By loop. Set from the start, or once a turn has been seen to depend on another.
    pub in_lockstep: Vec<AtomicBool>,
    /// By class.
    pub frozen_records: Vec<bool>,
    pub merge_step: Option<FoldStep>,
    pub params: Option<Tagged>,
    pub codec: Codec,
    /// The arcs by target, for the weights of in-edges.
    pub incoming: OnceLock<Adjacency>,
}

pub fn run_batch(
    program: &CompiledProgram,
    calls: BatchCalls<'_>,
    heap: &mut BatchHeap,
    machine: &mut VirtualMachine,
) -> Result<BatchEffects, Declined> {
    loop {
        let mut batch = RunningBatch { program, calls, heap, machine, state: BatchState::default() };
        let (effects, BatchState { line, must_restart, .. }) = (batch.run(), batch.state);
        heap.clear();
        match effects {
            Some(effects) => return Ok(effects),
            None if must_restart => {}
            None => return Err(Declined { line: Some(line).filter(|&line| line > 0) }),
        }
    }
}

struct RunningBatch<'a> {
    program: &'a CompiledProgram,
    calls: BatchCalls<'a>,
    heap: &'a mut BatchHeap,
    machine: &'a mut VirtualMachine,
    state: BatchState,
}

/// The lanes here are those of the calls.
#[derive(Default)]
struct BatchState {
    line: usize,
    nesting: usize,
    /// These four are made when they are first read.
    value: Option<Variable>,
    far_value: Option<Column>,
    inbox: Option<Runs>,
    degrees: Option<Column>,
    value_written: Vec<Lanes>,
    halted: Vec<Lanes>,
    work: Vec<u64>,
    random: Vec<Option<Random>>,
    /// Messages and contributions, as they were when they were given.
    copied: Vec<Packed>,
    /// The innermost loop that has a lane for each turn.
    flat_loop: Option<FlatLoop>,
    /// The containers below this one were not made by a turn, even if they were unpacked during one.
    unpacked_below: usize,
    /// The containers that the views of the next loop's iterable stand for.
    viewed: Vec<Column>,
    must_restart: bool,
}

#[derive(Clone, Copy)]
struct FlatLoop {
    index: usize,
    /// The containers from this one on are those of single turns.
    first_container: usize,
}

/// The variables of a call, or of a loop's turns.
struct LaneFrame<'a> {
    count: usize,
    /// For each lane, that of its call.
    roots: Lanes,
    /// The most lanes that one call has here.
    weight: usize,
    variables: Vec<Variable>,
    /// The locals whose items are handed to the frame around this one.
    totals: &'a [Local],
    effects: Vec<Effect>,
    broken: Vec<Lanes>,
    continued: Vec<Lanes>,
    result: Variable,
}

impl LaneFrame<'_> {
    fn new(roots: Lanes, weight: usize, locals: usize) -> Self {
        Self {
            count: roots.len(),
            roots,
            weight,
            variables: vec![Variable::new(Column::UNBOUND); locals],
            totals: &[],
            effects: Vec::new(),
            broken: Vec::new(),
            continued: Vec::new(),
            result: Variable::new(Column::NONE),
        }
    }

    fn all(&self) -> Lanes {
        Lanes::All(self.count)
    }

    fn read(&mut self, local: Local, lanes: &Lanes) -> Column {
        self.variables[local].read(self.count, lanes)
    }

    fn write(&mut self, local: Local, lanes: &Lanes, column: Column) {
        self.variables[local].write(self.count, lanes, column);
    }
}

impl<'a> RunningBatch<'a> {
    /// Runs one term or line.
    #[inline]
    fn nested<T>(&mut self, weight: usize, run: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.heap.spend(STEP_FUEL.saturating_add(weight)).filter(|()| self.state.nesting < MOST_NESTING)?;
        self.state.nesting += 1;
        let result = run(self);
        self.state.nesting -= 1;
        result
    }

    /// Calls a routine for these lanes of `frame`.
    fn call(
        &mut self,
        frame: &mut LaneFrame<'a>,
        lanes: &Lanes,
        routine: usize,
        arguments: Vec<Column>,
    ) -> Option<Column> {
        let (routine, line) = (&self.program.routines[routine], self.state.line);
        let mut own = LaneFrame::new(frame.roots.at(lanes), frame.weight, routine.locals);
        own.variables.iter_mut().zip(arguments).for_each(|(variable, argument)| *variable = Variable::new(argument));
        let all = own.all();
        self.lines(&mut own, &routine.body, all.clone())?;
        frame.effects.extend(own.effects.into_iter().map(|effect| Effect { lanes: lanes.at(&effect.lanes), ..effect }));
        self.state.line = line;
        Some(own.result.read(own.count, &all))
    }

    /// Has the batch start again, with that loop's turns one after another.
    fn restart_in_lockstep<T>(&mut self, index: usize) -> Option<T> {
        self.program.in_lockstep[index].store(true, Relaxed);
        self.state.must_restart = true;
        None
    }

    /// For what must happen in the order of the turns.
    fn require_lockstep(&mut self) -> Option<()> {
        self.state.flat_loop.map_or(Some(()), |it| self.restart_in_lockstep(it.index))
    }

    /// Whether several lanes can hold this container.
    #[inline]
    fn is_shared_by_turns(&self, container: Tagged) -> bool {
        let first_own = |it: FlatLoop| it.first_container.max(self.state.unpacked_below);
        self.state.flat_loop.is_some_and(|it| (container.bits as usize) < first_own(it))
    }
}
