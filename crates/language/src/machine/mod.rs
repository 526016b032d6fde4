//! The interpreter.

mod arguments;
mod builtin;
mod cache;
mod calls;
mod execute;
mod frames;
mod generators;
mod host;
mod instances;
mod limits;
mod quick;
mod quick_access;
mod raise;
mod report;
mod run;

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;

pub use self::builtin::{Builtin, BuiltinKind, CallShape};
use self::cache::MemberCache;
pub(crate) use self::calls::prepended;
use self::frames::{CallFrame, FrameExit, FrameStack};
pub use self::generators::Resumed;
pub(crate) use self::host::lend;
pub use self::host::{Embedder, ExceptionKind, HostMember, HostType, Interrupt, NoEmbedder};
pub use self::limits::CallLimits;
use self::limits::OpenLoop;
use self::raise::{Pending, Unwound};
use crate::bytecode::Code;
use crate::heap::{Epoch, Heap, Name, Object, Ref};

/// Says that the machine holds an exception, or another reason to leave the running code.
#[derive(Debug)]
pub struct Raised;

pub type Eval<T = Object> = Result<T, Raised>;

/// What loading has made, beside the frozen heap.
#[derive(Clone, Default)]
pub struct LoadedImage {
    pub codes: Vec<Arc<Code>>,
    pub builtins: IndexMap<String, Object>,
    pub modules: IndexMap<&'static str, Ref>,
    pub host_types: &'static [HostType],
    pub host_classes: Vec<Ref>,
    /// The classes that values can name.
    pub classes: HashMap<Name, Ref>,
}

/// Runs the calls of one [`Module`](crate::Module), one after another. Make one for each thread, and keep it.
///
/// An [`Object`] belongs to the machine that made it. One that is made or returned outside a call is valid until
/// [`Machine::reset`]. One that an [`Embedder`] meets during a call is valid until its method returns, unless it is
/// given to [`Machine::keep`].
///
/// A clone is a full copy, with any call that is suspended.
#[derive(Clone)]
pub struct Machine {
    pub(crate) heap: Heap,
    pub(crate) image: Arc<LoadedImage>,
    /// The image as it was frozen. A call that defines a data class adds code to the other one.
    frozen_image: Arc<LoadedImage>,
    pub(crate) limits: CallLimits,
    frames: FrameStack,
    cache: MemberCache,
    /// What is left of the limit on steps, in units of work.
    pub(crate) fuel: i64,
    /// Once the fuel is nearly gone, the loops that have been open since then.
    steady_loops: Option<Vec<OpenLoop>>,
    /// How deeply native code has called itself or the program.
    nesting: u32,
    /// Native code may hold anything that was made up to here.
    spared: Epoch,
    /// What the latest collection spared.
    last_spared: Epoch,
    pending: Pending,
    unwound: Unwound,
    /// What the last frame that native code had called gave back.
    returned: Object,
    tracing: bool,
    pub(crate) kept: Vec<Object>,
    /// For each frozen object that asked, a dict that lasts until the next reset.
    pub(crate) scratch: Vec<(Object, Object)>,
    /// The containers whose text is being written.
    pub(crate) writing: Vec<Object>,
    /// While a value is copied in, its shared parts by their addresses, which holding them keeps from being reused.
    pub(crate) imported: HashMap<usize, (Object, superstep_base::Value), foldhash::fast::FixedState>,
    /// Whether the call was begun with [`Machine::start`].
    can_suspend: bool,
    /// The names that values have needed.
    pub(crate) shared_names: HashMap<Name, Arc<str>, foldhash::fast::FixedState>,
}

impl Machine {
    pub(crate) fn empty() -> Self {
        let image = Arc::<LoadedImage>::default();
        let mut machine = Self {
            heap: Heap::default(),
            frozen_image: image.clone(),
            image,
            limits: CallLimits::default(),
            frames: FrameStack::default(),
            cache: MemberCache::new(),
            fuel: 0,
            steady_loops: None,
            nesting: 0,
            spared: Epoch::default(),
            last_spared: Epoch::default(),
            pending: Pending::Nothing,
            unwound: Unwound::default(),
            returned: Object::None,
            tracing: false,
            kept: Vec::new(),
            scratch: Vec::new(),
            writing: Vec::new(),
            imported: HashMap::default(),
            can_suspend: false,
            shared_names: HashMap::default(),
        };
        machine.reset();
        machine
    }

    /// Drops every object that is not frozen, cycles too, and any suspended call. Do this after each call.
    #[inline]
    pub fn reset(&mut self) {
        self.heap.clear();
        self.cache.forget_private();
        self.frames.clear();
        self.can_suspend = false;
        self.kept.clear();
        self.scratch.clear();
        self.unwound.clear();
        (self.pending, self.returned, self.last_spared) = (Pending::Nothing, Object::None, Epoch::default());
        if !Arc::ptr_eq(&self.image, &self.frozen_image) {
            self.image = self.frozen_image.clone();
        }
        self.refuel();
        self.plan_collection();
    }

    /// Makes all that there is permanent.
    pub(crate) fn freeze(&mut self) {
        self.register_classes();
        self.heap.freeze();
        self.frozen_image = self.image.clone();
        self.reset();
    }

    /// Whether [`Embedder::line`] is called before each statement.
    pub fn set_tracing(&mut self, tracing: bool) {
        self.tracing = tracing;
    }

    pub(crate) fn code(&self, index: u32) -> &Code {
        &self.image.codes[index as usize]
    }

    pub(crate) fn code_of(&self, function: Ref) -> &Code {
        self.code(self.heap.function(function).code)
    }

    /// Whether a call is running, and not merely suspended.
    pub(crate) fn is_running(&self) -> bool {
        self.nesting > 0
    }
}
