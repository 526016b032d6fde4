//! Everything that the page knows, as signals, and the ways in which a gesture can change it.

mod address;
mod breakpoints;
mod cluster;
mod connection;
mod debug;
mod embed;
mod files;
mod freshness;
mod graph;
mod graph_editing;
mod items;
mod marking;
mod memory;
mod playback;
mod processors;
mod program;
mod queries;
mod recovery;
mod run;
mod scenario_file;
mod second_run;
mod sketch_change;
mod tab_state;
mod teaching;
mod undo;

use leptos::prelude::*;
use superstep_wire::{
    Error, GraphChoice, LayoutStyle, ListCell, Look, Machine, Model, Options, ProgramText, Reading, Scenario,
};

use self::cluster::ClusterState;
use self::connection::Connection;
use self::debug::DebugState;
use self::files::GraphFiles;
use self::graph_editing::GraphEditing;
use self::playback::Playback;
use self::tab_state::TabState;
use self::teaching::TeachingState;
use self::undo::UndoHistory;
use crate::store::Store;

pub use superstep_scene::{Beat, Position};

pub use self::address::link_to;
pub use self::breakpoints::HitSearch;
pub use self::cluster::{ScalingForm, WorkersPage};
pub use self::debug::{Highlight, Panel};
pub use self::graph::graph_title;
pub use self::program::{ProgramOrigin, TEMPLATES};
pub use self::queries::{LiveQuery, ManualQuery, QueryStatus};
pub use self::run::RunData;
pub use self::scenario_file::{MOST_SUPERSTEPS, spec_of, written};
pub use self::teaching::{ExerciseForm, LESSONS, LessonPlace};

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
pub struct Startup {
    store: Store,
    address: address::Address,
    /// `None` unless this is a reload.
    tab: Option<TabState>,
}

impl Startup {
    pub async fn read() -> Self {
        // A page that frames this one could otherwise read the user's things out of it.
        let is_framed = embed::host().is_some();
        let (store, tab) = (if is_framed { Store::write_only() } else { Store::open() }, TabState::read());
        match address::query().has("kept") {
            _ if is_framed => {}
            true => store.move_kept_scenarios().await,
            false => wasm_bindgen_futures::spawn_local(async move {
                store.move_kept_scenarios().await;
                // A failure has been reported below, or will be on the next visit.
                _ = store.migrate_drafts().await;
            }),
        }
        let migrated = store.migrate_drafts().await;
        let mut address = address::read(store, tab.as_ref().and_then(|tab| tab.overflow.as_deref())).await;
        address.problem = address.problem.or(migrated.err());
        Self { store, address, tab }
    }
}

/// What the user has chosen to look at. None of it changes the run.
#[derive(Clone, Copy, Default)]
pub struct DisplayState {
    pub tab: RwSignal<StageTab>,
    pub selected: RwSignal<Option<u32>>,
    /// Of the selected processor.
    pub selected_cell: RwSignal<Option<ListCell>>,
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
    /// Fires when the editor is to take the focus.
    pub focus_editor: Trigger,
    /// The text that was put there, without the edits made since.
    pub as_opened: RwSignal<ProgramText>,
    /// The digest of the text that this tab last stored as a draft.
    last_written: StoredValue<Option<String>>,
    pub store: Store,
    /// The digests of the items that the user has saved as files.
    downloaded: RwSignal<Vec<String>>,
    graph_files: GraphFiles,
    pub undo_history: UndoHistory,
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
    pub refused_file: RwSignal<Option<(GraphChoice, Option<Reading>)>>,
    /// An error that is not the program's.
    pub notice: RwSignal<Option<Error>>,
    /// Something that the user should know, and that is no error.
    pub remark: RwSignal<Option<String>>,
    /// The address without `embed`. `None` if no address can hold the scenario.
    pub full_page_address: RwSignal<Option<String>>,
    /// Those that a program can import, each with its names. Empty until the editor has asked for them.
    pub modules: RwSignal<Vec<(String, Vec<String>)>>,
    connection: Connection,
}

impl App {
    pub fn start(Startup { store, mut address, tab }: Startup) -> Self {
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
            focus_editor: Trigger::new(),
            as_opened: RwSignal::new(program),
            last_written: StoredValue::default(),
            store,
            downloaded: RwSignal::default(),
            graph_files: GraphFiles::default(),
            undo_history: UndoHistory::default(),
            chose_graph: StoredValue::default(),
            display: DisplayState::default(),
            playback: Playback::new(run),
            run,
            second_run: RunData::default(),
            debug: DebugState::default(),
            cluster: ClusterState::default(),
            graph_editing: GraphEditing::default(),
            teaching: TeachingState::default(),
            is_embedded: address::query().has("embed") || embed::is_in_notebook(),
            summarized_file: RwSignal::default(),
            refused_file: RwSignal::default(),
            notice: RwSignal::new(address.problem.take()),
            remark: RwSignal::default(),
            full_page_address: RwSignal::default(),
            modules: RwSignal::default(),
            connection: Connection::default(),
        }));
        app.connect(address.threads);
        app.open_scenario_file(&address.saved, address.file).expect("the address has been checked");
        address.draft.into_iter().for_each(|id| app.open_draft(id));
        match tab {
            Some(tab) => app.restore_tab_state(&tab),
            None if embed::host().is_none() && !address::query().has("kept") => app.keep_parts_of(&address.saved),
            None => {}
        }
        app.sync_undo();
        app.sync_draft();
        app.sync_graph_files();
        app.guard_unsaved();
        app.sync_playback();
        app.sync_debugger();
        app.sync_second_run();
        app.sync_failure_run();
        app.sync_lesson(&address::query(), address.names_scenario);
        app.resume_lesson_of(&address.saved);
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
        self.display().selected_cell.set(None);
        self.graph_editing().chosen.set(Some(untrack(|| self.run().name(vertex))));
        self.display().reveal.notify();
    }

    /// What a file that shows `what` of this run is called, less its ending.
    pub fn file_stem(self, what: &str) -> String {
        let Scenario { program, graph, .. } = self.scenario().get();
        let stem = |name: &str| {
            name.rsplit_once('.').map_or(name, |(stem, _)| stem).replace(|c: char| !c.is_alphanumeric(), "-")
        };
        let graph = (!self.has_processors() || self.run().outline.read().reads_graph).then(|| stem(&graph.name));
        [Some(stem(&program.file)), graph, Some(what.to_owned())].into_iter().flatten().collect::<Vec<_>>().join("-")
    }

    /// The same for a file that shows the beat on the screen.
    pub fn file_stem_at_beat(self, what: &str) -> String {
        let position = self.playback().shown.get();
        let when = position
            .superstep()
            .zip(position.beat())
            .map(|(superstep, beat)| format!("{superstep}-{}", beat.name(self.model())));
        self.file_stem(&format!("{what}-{}", when.unwrap_or("start".into()).to_lowercase()))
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
