//! Everything that the page knows, as signals, and the ways in which a gesture can change it.

mod asking;
mod class;
mod cluster;
mod debug;
mod drafts;
mod embed;
mod engine;
mod graph;
mod playback;
mod program;
mod rival;
mod room;
mod run;
mod saved;
mod sketching;
mod url;

use leptos::prelude::*;
pub use superstep_scene::{Beat, Position};
use superstep_wire::{Error, GraphChoice, Look, Machine, Model, Options, ProgramText, Reading, Scenario, Style};

use self::class::Class;
use self::cluster::Cluster;
use self::debug::Debug;
use self::drafts::Draft;
use self::engine::Link;
use self::playback::Playback;
use self::sketching::Sketching;

pub use self::asking::{Asking, Errand, Mailbox};
pub use self::class::{LESSONS, Place};
pub use self::cluster::Bench;
pub use self::debug::{Spotlight, Topic};
pub use self::program::{Origin, TEMPLATES};
pub use self::run::Run;
pub use self::saved::{MOST_SUPERSTEPS, position_in, spec_of, written};
pub use self::url::link_to;

/// The state lives as long as the page.
pub type App = &'static State;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tab {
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
pub struct Opening(Vec<Draft>, url::Address);

impl Opening {
    pub async fn read() -> Self {
        // A page that frames this one could otherwise read the user's programs out of it.
        let drafts = if embed::host().is_some() { Vec::new() } else { drafts::load_all() };
        let address = url::read(&drafts).await;
        Self(drafts, address)
    }
}

/// What the user has chosen to look at. None of it changes the run.
#[derive(Default)]
pub struct Gaze {
    pub tab: RwSignal<Tab>,
    pub selected: RwSignal<Option<u32>>,
    /// Asks for the selected vertex to be brought into view.
    pub reveal: Trigger,
    /// For these three, `None` leaves the choice to the page.
    pub field: RwSignal<Option<String>>,
    pub look: RwSignal<Option<Look>>,
    pub layout: RwSignal<Option<Style>>,
    pub dark: RwSignal<bool>,
    /// Asks for the drawing as a file.
    pub print: RwSignal<Option<PrintAs>>,
}

pub struct State {
    pub scenario: RwSignal<Scenario>,
    pub machine: RwSignal<Machine>,
    /// Where the program's text came from.
    pub origin: RwSignal<Origin>,
    /// Fires when another text is put in the editor.
    pub opened: Trigger,
    /// That text, without the edits made since.
    pub as_opened: RwSignal<ProgramText>,
    pub drafts: RwSignal<Vec<Draft>>,
    /// Until the user picks a graph, each program brings its own.
    chose_graph: StoredValue<bool>,
    pub gaze: Gaze,
    pub playback: Playback,
    pub run: Run,
    pub rival: Run,
    pub debug: Debug,
    pub cluster: Cluster,
    pub sketching: Sketching,
    pub class: Class,
    /// Whether the page is the compact one for a frame.
    pub is_embedded: bool,
    /// The file whose summary is to be shown.
    pub announced: RwSignal<Option<u32>>,
    /// A file that could not be read, with what could be seen of it, so that it can be tried another way.
    pub refused: RwSignal<Option<(GraphChoice, Reading)>>,
    /// Trouble that is not the program's.
    pub notice: RwSignal<Option<Error>>,
    link: Link,
}

impl State {
    pub fn start(Opening(drafts, mut address): Opening) -> App {
        let (run, program) = (Run::default(), ProgramText { file: String::new(), text: String::new() });
        let blank = Scenario {
            graph: GraphChoice::built_in(""),
            program: program.clone(),
            params: Vec::new(),
            options: Options::default(),
        };
        let app: App = Box::leak(Box::new(Self {
            scenario: RwSignal::new(blank),
            machine: RwSignal::default(),
            origin: RwSignal::new(Origin::Given),
            opened: Trigger::new(),
            as_opened: RwSignal::new(program),
            drafts: RwSignal::new(drafts),
            chose_graph: StoredValue::default(),
            gaze: Gaze::default(),
            playback: Playback::new(run),
            run,
            rival: Run::default(),
            debug: Debug::default(),
            cluster: Cluster::default(),
            sketching: Sketching::default(),
            class: Class::default(),
            is_embedded: url::query().has("embed"),
            announced: RwSignal::default(),
            refused: RwSignal::default(),
            notice: RwSignal::new(address.problem.take()),
            link: Link::default(),
        }));
        app.connect(address.threads);
        app.open_saved(&address.saved, address.file).expect("the address has been checked");
        address.draft.into_iter().for_each(|id| app.open_draft(id));
        app.keep_playing();
        app.keep_debugging();
        app.keep_rival();
        app.keep_drilling();
        app.keep_teaching(&url::query(), address.names_scenario);
        url::follow(app);
        embed::listen(app);
        app
    }

    pub fn model(&self) -> Model {
        self.run.info.get().map(|info| info.outline.model).unwrap_or_default()
    }

    pub fn is_async(&self) -> bool {
        self.run.is_async()
    }

    /// What one step of the run is called.
    pub fn unit(&self) -> &'static str {
        if self.is_async() { "update" } else { "superstep" }
    }

    pub fn change(&self, change: impl FnOnce(&mut Scenario)) {
        self.scenario.update(change);
    }

    /// Selects a vertex, and brings it into view.
    pub fn select(&self, vertex: u32) {
        self.gaze.selected.set(Some(vertex));
        self.sketching.chosen.set(Some(untrack(|| self.run.name(vertex))));
        self.gaze.reveal.notify();
    }

    pub fn complain(&self, message: impl Into<String>) {
        self.notice.set(Some(Error::input(message)));
    }

    /// How values are drawn: as the user says, or the catalogue, or else as they look.
    pub fn look(&self) -> Look {
        let guess = || self.run.frame.with(|frame| frame.as_ref().map_or(Look::Ramp, |frame| frame.look));
        let known = self.origin.get().entry().filter(|_| self.gaze.field.with(Option::is_none));
        self.gaze.look.get().or(known.map(|entry| entry.look)).unwrap_or_else(guess)
    }
}
