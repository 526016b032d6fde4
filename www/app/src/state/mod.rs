//! Everything that the page knows, as signals, and the ways in which a gesture can change it.

mod address;
mod breakpoints;
mod cluster;
mod connection;
mod debug;
mod drafts;
mod embed;
mod freshness;
mod graph;
mod graph_editing;
mod memory;
mod playback;
mod program;
mod queries;
mod recovery;
mod run;
mod scenario_file;
mod second_run;
mod teaching;

use leptos::prelude::*;
use superstep_wire::{Error, GraphChoice, LayoutStyle, Look, Machine, Model, Options, ProgramText, Reading, Scenario};

use self::cluster::ClusterState;
use self::connection::Connection;
use self::debug::DebugState;
use self::drafts::ProgramDraft;
use self::graph_editing::GraphEditing;
use self::playback::Playback;
use self::teaching::TeachingState;

pub use superstep_scene::{Beat, Position};

pub use self::address::link_to;
pub use self::breakpoints::HitSearch;
pub use self::cluster::WorkersPage;
pub use self::debug::{Highlight, Panel};
pub use self::program::{ProgramOrigin, TEMPLATES};
pub use self::queries::{LiveQuery, ManualQuery, QueryStatus};
pub use self::run::RunData;
pub use self::scenario_file::{MOST_SUPERSTEPS, position_in, spec_of, written};
pub use self::teaching::{LESSONS, LessonPlace};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StageTab {
    #[default]
    Graph,
    Table,
    Workers,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PrintAs {
    Svg,
    Png,
}

/// What the address and the browser's storage hold when the page starts.
pub struct Startup(Vec<ProgramDraft>, address::Address);

impl Startup {
    pub async fn read() -> Self {
        // A page that frames this one could otherwise read the user's programs out of it.
        let drafts = if embed::host().is_some() { Vec::new() } else { drafts::load_all() };
        let address = address::read(&drafts).await;
        Self(drafts, address)
    }
}

/// What the user has chosen to look at. None of it changes the run.
#[derive(Clone, Copy, Default)]
pub struct DisplayState {
    pub tab: RwSignal<StageTab>,
    pub selected: RwSignal<Option<u32>>,
    /// Asks for the selected vertex to be brought into view.
    pub reveal: Trigger,
    /// For these three, `None` leaves the choice to the page.
    pub field: RwSignal<Option<String>>,
    pub look: RwSignal<Option<Look>>,
    pub layout: RwSignal<Option<LayoutStyle>>,
    pub dark: RwSignal<bool>,
    /// Asks for the drawing as a file.
    pub print: RwSignal<Option<PrintAs>>,
}

/// A handle on all the state. Each view is given a copy.
#[derive(Clone, Copy)]
pub struct App(StoredValue<AppState>);

/// Declares the parts of the state, and gives [`App`] a getter for each.
macro_rules! app_state {
    ($($(#[$doc:meta])* $visibility:vis $name:ident: $type:ty,)+) => {
        struct AppState {
            $($name: $type,)+
        }

        impl App {
            $($(#[$doc])* $visibility fn $name(self) -> $type {
                self.0.read_value().$name
            })+
        }
    };
}

app_state! {
    pub scenario: RwSignal<Scenario>,
    pub machine: RwSignal<Machine>,
    /// Where the program's text came from.
    pub origin: RwSignal<ProgramOrigin>,
    /// Fires when another text is put in the editor.
    pub opened: Trigger,
    /// That text, without the edits made since.
    pub as_opened: RwSignal<ProgramText>,
    pub drafts: RwSignal<Vec<ProgramDraft>>,
    /// Until the user picks a graph, each catalogue program opens with its own.
    chose_graph: StoredValue<bool>,
    pub display: DisplayState,
    pub playback: Playback,
    pub run: RunData,
    pub second_run: RunData,
    pub debug: DebugState,
    pub cluster: ClusterState,
    pub graph_editing: GraphEditing,
    pub teaching: TeachingState,
    /// Whether the page is the compact one for a frame.
    pub is_embedded: bool,
    /// The file whose summary is to be shown.
    pub summarized_file: RwSignal<Option<u32>>,
    /// A file that could not be read, with what could be seen of it, so that it can be tried another way.
    pub refused_file: RwSignal<Option<(GraphChoice, Reading)>>,
    /// An error that is not the program's.
    pub notice: RwSignal<Option<Error>>,
    connection: Connection,
}

impl App {
    pub fn start(Startup(drafts, mut address): Startup) -> Self {
        let (run, program) = (RunData::default(), ProgramText { file: String::new(), text: String::new() });
        let blank = Scenario {
            graph: GraphChoice::built_in(""),
            program: program.clone(),
            params: Vec::new(),
            options: Options::default(),
        };
        let app = Self(StoredValue::new(AppState {
            scenario: RwSignal::new(blank),
            machine: RwSignal::default(),
            origin: RwSignal::new(ProgramOrigin::Given),
            opened: Trigger::new(),
            as_opened: RwSignal::new(program),
            drafts: RwSignal::new(drafts),
            chose_graph: StoredValue::default(),
            display: DisplayState::default(),
            playback: Playback::new(run),
            run,
            second_run: RunData::default(),
            debug: DebugState::default(),
            cluster: ClusterState::default(),
            graph_editing: GraphEditing::default(),
            teaching: TeachingState::default(),
            is_embedded: address::query().has("embed"),
            summarized_file: RwSignal::default(),
            refused_file: RwSignal::default(),
            notice: RwSignal::new(address.problem.take()),
            connection: Connection::default(),
        }));
        app.connect(address.threads);
        app.open_scenario_file(&address.saved, address.file).expect("the address has been checked");
        address.draft.into_iter().for_each(|id| app.open_draft(id));
        app.sync_playback();
        app.sync_debugger();
        app.sync_second_run();
        app.sync_failure_run();
        app.sync_lesson(&address::query(), address.names_scenario);
        address::follow(app);
        embed::listen(app);
        app
    }

    pub fn model(self) -> Model {
        self.run().info.get().map(|info| info.outline.model).unwrap_or_default()
    }

    pub fn is_async(self) -> bool {
        self.run().is_async()
    }

    /// What one step of the run is called.
    pub fn unit(self) -> &'static str {
        if self.is_async() { "update" } else { "superstep" }
    }

    pub fn change(self, change: impl FnOnce(&mut Scenario)) {
        self.scenario().update(change);
    }

    /// Selects a vertex, and brings it into view.
    pub fn select(self, vertex: u32) {
        self.display().selected.set(Some(vertex));
        self.graph_editing().chosen.set(Some(untrack(|| self.run().name(vertex))));
        self.display().reveal.notify();
    }

    pub fn report(self, message: impl Into<String>) {
        self.notice().set(Some(Error::input(message)));
    }

    /// How values are drawn: as the user says, or the catalogue, or else as they look.
    pub fn look(self) -> Look {
        let guess = || self.run().frame.with(|frame| frame.as_ref().map_or(Look::Ramp, |frame| frame.look));
        let known = self.origin().get().entry().filter(|_| self.display().field.with(Option::is_none));
        self.display().look.get().or(known.map(|entry| entry.look)).unwrap_or_else(guess)
    }
}
