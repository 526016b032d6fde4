//! The short parts of a scenario as keys and values. An address has them as its query, and the command as flags.

use superstep_base::{Error, Result};

use crate::{GraphSpec, PartitionSpec, ProgramSpec, ScenarioFile};

fn number<T: std::str::FromStr>(text: &str) -> Result<T> {
    text.parse().map_err(|_| Error::input("it is not a number, or is out of range"))
}

fn switch(text: &str) -> Result<bool> {
    ["off", "on"]
        .iter()
        .position(|word| *word == text)
        .map(|on| on == 1)
        .ok_or_else(|| Error::input("it is neither `on` nor `off`"))
}

impl ScenarioFile {
    /// Those that differ from the default. A program's text, a graph's text and a listed partition have no such form.
    pub fn settings(&self) -> Vec<(&'static str, String)> {
        let usual = Self::default().all_settings();
        self.all_settings().into_iter().filter(|pair| pair.0 == "program" || !usual.contains(pair)).collect()
    }

    fn all_settings(&self) -> Vec<(&'static str, String)> {
        let text = |value: &dyn ToString| Some(value.to_string());
        let switch = |on: bool| text(&if on { "on" } else { "off" });
        let single = [
            ("program", if let ProgramSpec::Named(name) = &self.program { text(name) } else { None }),
            ("graph", if let Some(GraphSpec::Named(name)) = &self.graph { text(name) } else { None }),
            ("undirected", switch(self.undirected)),
            ("workers", text(&self.workers)),
            ("partition", if let PartitionSpec::Named(name) = &self.partition { text(name) } else { None }),
            ("balance", text(&self.balance)),
            ("combiner", switch(self.combiner)),
            ("seed", text(&self.seed)),
            ("max-supersteps", text(&self.max_supersteps)),
            ("schedule", text(&self.schedule)),
            ("order", text(&self.order)),
            ("words", switch(self.words)),
            ("g", text(&self.g)),
            ("L", text(&self.l)),
            ("slow", self.slow.clone()),
            ("checkpoint-every", self.checkpoint_every.and_then(|every| text(&every))),
            ("recovery", text(&self.recovery)),
            ("vary", self.vary.clone()),
            ("against", if let Some(ProgramSpec::Named(name)) = &self.against { text(name) } else { None }),
            ("formula", self.formula.clone()),
            ("superstep", self.superstep.and_then(|superstep| text(&superstep))),
            ("beat", text(&self.beat)),
            ("vertex", self.vertex.clone()),
            ("tab", text(&self.tab)),
            ("panel", self.panel.clone()),
        ];
        let params = [("param", self.params()), ("against-param", self.against_params())].into_iter();
        let params = params.flat_map(|(key, all)| all.into_iter().map(move |(name, it)| (key, format!("{name}={it}"))));
        let failures = self.fail.iter().map(|failure| ("fail", failure.clone()));
        single.into_iter().filter_map(|(key, value)| Some((key, value?))).chain(params).chain(failures).collect()
    }

    /// An unknown key is ignored. Follow it with [`Self::check`].
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let text = value.to_owned();
        match key {
            "program" => self.program = ProgramSpec::Named(text),
            "graph" => self.graph = Some(GraphSpec::Named(text)),
            "undirected" => self.undirected = switch(value)?,
            "workers" => self.workers = number(value)?,
            "partition" => self.partition = PartitionSpec::Named(text),
            "balance" => self.balance = text,
            "combiner" => self.combiner = switch(value)?,
            "seed" => self.seed = number(value)?,
            "max-supersteps" => self.max_supersteps = number(value)?,
            "schedule" => self.schedule = text,
            "order" => self.order = text,
            "words" => self.words = switch(value)?,
            "g" => self.g = number(value)?,
            "L" => self.l = number(value)?,
            "slow" => self.slow = Some(text),
            "checkpoint-every" => self.checkpoint_every = Some(number(value)?),
            "recovery" => self.recovery = text,
            "superstep" => self.superstep = Some(number(value)?),
            "beat" => self.beat = text.to_lowercase(),
            "vertex" => self.vertex = Some(text),
            "tab" => self.tab = text,
            "panel" => self.panel = Some(text),
            "fail" => self.fail.extend(value.split(',').map(str::to_owned)),
            "vary" => self.vary = Some(text),
            "against" => self.against = Some(ProgramSpec::Named(text)),
            "formula" => self.formula = Some(text),
            "param" | "against-param" => {
                let (name, value) = value.split_once('=').ok_or_else(|| Error::input("a parameter is KEY=VALUE"))?;
                let params = if key == "param" { &mut self.params } else { &mut self.against_params };
                params.insert(name.to_owned(), value.into());
            }
            _ => {}
        }
        Ok(())
    }
}
