//! Reading the address. It comes from anyone, so each part is checked.

use leptos::prelude::*;
use superstep_scenario::{GraphSpec, PartitionSpec, ProgramSpec, ScenarioFile};
use superstep_wire::{Error, Result, abridged};
use web_sys::File;

use super::{FRAGMENT, query};
use crate::migration::migrate_scenario;
use crate::state::items::parse_partition;
use crate::state::program::last_open_draft;
use crate::state::scenario_file::{check_for_page, written};
use crate::store::{Item, ItemId, ItemKind, Store};

/// More threads than this rarely help, and each takes memory.
const USUAL_THREADS: u32 = 8;

#[derive(Default)]
pub struct Address {
    pub saved: ScenarioFile,
    /// The graph's file, if the store has it.
    pub file: Option<(File, ItemId)>,
    pub draft: Option<ItemId>,
    /// Whether it has a scenario of its own, and not just a lesson's name.
    pub names_scenario: bool,
    pub threads: u32,
    /// The first part that was bad. Its default is used.
    pub problem: Option<Error>,
}

impl Address {
    /// `overflow` is the scenario that was too large for the fragment when this tab last wrote its address.
    async fn read_long_parts(&mut self, store: Store, overflow: Option<&str>) -> Result<()> {
        let hash = window().location().hash().unwrap_or_default();
        let linked = hash.strip_prefix(FRAGMENT).map(ScenarioFile::from_link);
        if let Some(saved) = linked.or(overflow.map(ScenarioFile::read)).transpose()? {
            check_for_page(&saved)?;
            (self.saved, self.names_scenario) = (migrate_scenario(saved).await?, true);
        }
        for key in query().get_all("kept").iter().take(10).filter_map(|key| key.as_string()) {
            let items =
                untrack(|| store.list(|item| item.id.to_string() == key || item.kept_key.as_ref() == Some(&key)));
            if items.is_empty() {
                return Err(Error::input("this address names a graph or an exercise that is not kept in this browser")
                    .hint("To pass a large scenario on, save it as a file under Share.".to_owned()));
            }
            for item in items.iter().rev() {
                self.take_item(store, item).await?;
            }
            self.names_scenario = true;
        }
        Ok(())
    }

    async fn take_item(&mut self, store: Store, item: &Item) -> Result<()> {
        let mut saved = self.saved.clone();
        match item.kind {
            ItemKind::GraphFile => {
                self.file = Some((store.file(item).await?, item.id));
                saved.graph = item.read_as.clone().map(GraphSpec::Written);
            }
            ItemKind::Drawing => saved.graph = Some(written(&item.name, &store.text(item).await?)),
            ItemKind::Partition => saved.partition = PartitionSpec::Listed(parse_partition(&store.text(item).await?)?),
            ItemKind::Exercise => {
                saved.exercise = migrate_scenario(ScenarioFile::read(&store.text(item).await?)?).await?.exercise;
            }
            ItemKind::Program => {
                saved.program = ProgramSpec::Written { file: item.name.clone(), text: store.text(item).await? };
                self.draft = Some(item.id);
            }
            ItemKind::Lesson => {}
        }
        check_for_page(&saved).map(|()| self.saved = saved)
    }

    fn reject(&mut self, key: &str, value: &str, error: &Error) {
        let message = format!("the address has `{key}={}`, but {}", abridged(value, 40), error.fault().message);
        self.problem.get_or_insert(Error::input(message).hint(error.fault().hint.clone()));
    }

    /// A parameter that is a number for which `is_valid` holds.
    fn number(&mut self, key: &str, cause: &str, is_valid: impl Fn(u64) -> bool) -> Option<u64> {
        let text = query().get(key)?;
        let number = text.parse().ok().filter(|number| is_valid(*number));
        if number.is_none() {
            self.reject(key, &text, &Error::input(cause));
        }
        number
    }
}

pub async fn read(store: Store, overflow: Option<&str>) -> Address {
    let (query, mut address) = (query(), Address::default());
    address.problem = address.read_long_parts(store, overflow).await.err();
    address.names_scenario |= ["program", "draft", "graph"].iter().any(|name| query.has(name));
    if !address.names_scenario {
        let saved = &mut address.saved;
        (saved.workers, saved.partition, saved.combiner) = (2, PartitionSpec::Named("range".into()), false);
    }
    for pair in query.entries().into_iter().flatten().take(2000).map(|pair| js_sys::Array::from(&pair)) {
        let [key, value] = [0, 1].map(|i| pair.get(i).as_string().unwrap_or_default());
        let mut changed = address.saved.clone();
        match changed.set(&key, &value).and_then(|()| check_for_page(&changed)) {
            Ok(()) => address.saved = changed,
            Err(error) => address.reject(&key, &value, &error),
        }
    }
    let is_draft = |id: ItemId| untrack(|| store.get(id)).is_some_and(|item| item.kind == ItemKind::Program);
    let has_text = address.saved.exercise.is_some() && matches!(address.saved.program, ProgramSpec::Written { .. });
    let named = address.number("draft", "no such program is kept in this browser", |id| has_text || is_draft(id));
    let named = named.filter(|id| is_draft(*id));
    address.draft = named.or(address.draft).or(last_open_draft().filter(|id| !address.names_scenario && is_draft(*id)));
    let threads = address.number("threads", "it is not from 1 to 32", |threads| (1..=32).contains(&threads));
    let cores = window().navigator().hardware_concurrency() as u32;
    address.threads = threads.map_or(cores.clamp(1, USUAL_THREADS), |threads| threads as u32);
    address
}
