//! What a scaling study varies, what runs beside the program, and the formula.

use leptos::prelude::*;
use superstep_wire::{Error, Partition, Result, Value, Variable, Variation};

use crate::state::{App, ScalingForm};
use crate::views::debug::programs;
use crate::views::parts::select_field;

/// More could not be told apart in a plot, and a link could ask for any number.
const MOST_POINTS: usize = 64;

/// The variable, and its values as typed.
fn typed(app: App) -> (Variable, String) {
    let form = app.cluster().scaling.read();
    let (name, values) = form.vary.split_once('=').unwrap_or((&form.vary, ""));
    (if name.is_empty() { Variable::Workers } else { Variable::named(name) }, values.trim().to_owned())
}

/// A parameter's value in the open run.
fn param(app: App, name: &str) -> Option<String> {
    app.run().info.get()?.params.iter().find(|(known, _)| known == name).map(|(_, value)| value.clone())
}

/// Values around those of the open run.
fn usual_values(app: App, variable: &Variable) -> String {
    let list = |all: Vec<String>| all.join(", ");
    match variable {
        Variable::Workers => {
            let vertices = app.run().graph.get().map_or(0, |graph| graph.summary.graph.vertices);
            let fitting = (0..7).map(|power| 1 << power).filter(|workers| *workers <= (2 * vertices).max(4));
            list(fitting.map(|workers: usize| workers.to_string()).collect())
        }
        Variable::Partition => list(Partition::METHODS.iter().map(|method| method.name().to_owned()).collect()),
        Variable::Seed => "0..7".into(),
        Variable::G => "0, 1, 2, 4, 8, 16, 32".into(),
        Variable::L => "0, 10, 30, 100, 300, 1000, 3000".into(),
        Variable::Param(name) => match param(app, name).map(|text| (Value::parse(&text), text)) {
            Some((Value::Int(0..=2), _)) if name != "source" => "1, 2".into(),
            Some((Value::Int(now @ 3..), _)) if name != "source" => {
                list([now / 2, now, now.saturating_mul(2), now.saturating_mul(4)].map(|it| it.to_string()).to_vec())
            }
            Some((Value::Float(now), _)) if now != 0.0 => {
                list([now / 4.0, now / 2.0, now].map(|it| it.to_string()).to_vec())
            }
            other => other.map(|(_, text)| text).unwrap_or_default(),
        },
    }
}

pub fn variation(app: App) -> Result<Variation> {
    let (variable, values) = typed(app);
    let values = if values.is_empty() { usual_values(app, &variable) } else { values };
    let variation: Variation = format!("{variable}={values}").parse()?;
    if variation.values.len() > MOST_POINTS {
        return Err(Error::input(format!("the page takes at most {MOST_POINTS} values"))
            .hint("`superstep sweep` takes more.".to_owned()));
    }
    Ok(variation)
}

/// `phases=1 n=8`. A word without `=` goes on the value before it, which may be a list.
fn read_params(text: &str) -> Vec<(String, String)> {
    let mut all: Vec<(String, String)> = Vec::new();
    for word in text.replace(" =", "=").replace("= ", "=").split_whitespace() {
        match (word.split_once('='), all.last_mut()) {
            (None, Some((_, value))) => *value += &format!(" {word}"),
            (pair, _) => all.push(pair.map_or((word.into(), String::new()), |(name, it)| (name.into(), it.into()))),
        }
    }
    all.into_iter().map(|(name, value)| (name, value.trim_end_matches(',').to_owned())).collect()
}

/// A field whose text counts once it is entered, or with `is_live` as it is typed.
fn text_field(
    label: &'static str,
    (text, placeholder): (Signal<String>, Signal<String>),
    is_live: bool,
    set: Callback<String>,
) -> impl IntoView {
    let take = move |event: web_sys::Event| {
        if is_live || event.type_() == "change" {
            set.run(event_target_value(&event));
        }
    };
    view! {
        <label class="field">
            <span>{label}</span>
            <input type="text" spellcheck="false" autocomplete="off" placeholder=placeholder prop:value=text on:input=take on:change=take />
        </label>
    }
}

pub fn form(app: App) -> impl IntoView {
    let form = app.cluster().scaling;
    let variable = Memo::new(move |_| typed(app).0);
    let variables = Signal::derive(move || {
        let outline = app.run().outline.read();
        let params = outline.params.iter().map(|(name, _)| Variable::Param(name.clone()));
        let mut all: Vec<_> = [Variable::Workers].into_iter().chain(params).collect();
        all.extend([Variable::G, Variable::L, Variable::Partition]);
        all.extend(outline.reads_random.then_some(Variable::Seed));
        all.extend(Some(variable.get()).filter(|chosen| !all.contains(chosen)));
        all.into_iter().map(|variable| (variable.clone(), variable.to_string())).collect()
    });
    let vary = move |variable: Variable, values: &str| form.write().vary = format!("{variable}={}", values.trim());
    let against = Memo::new(move |_| form.read().against.clone());
    let others = Memo::new(move |_| {
        let mut all = programs(app);
        all.extend(against.get().filter(|chosen| !all.contains(chosen)));
        let none = if form.read().against_params.is_empty() { "no other program" } else { "this program" };
        [(None, none.to_owned())].into_iter().chain(all.into_iter().map(|it| (Some(it.clone()), it.file))).collect()
    });
    let own_params = Signal::derive(move || {
        form.read().against_params.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(" ")
    });
    let (values, usual) =
        (Signal::derive(move || typed(app).1), Signal::derive(move || usual_values(app, &variable.get())));
    let formula =
        (Signal::derive(move || form.read().formula.clone()), "such as 2n/p + (p − 1)g + 2L".to_owned().into());
    view! {
        <div class="study-form">
            {select_field("Vary", variables, variable.into(), move |variable| vary(variable, ""))}
            {text_field("Values", (values, usual), false, Callback::new(move |text: String| vary(variable.get_untracked(), &text)))}
            {select_field("Against", others.into(), against.into(), move |against| {
                form.update(|form| *form = ScalingForm { against, against_params: Vec::new(), ..form.clone() })
            })}
            {text_field("Its parameters", (own_params, "name=value".to_owned().into()), false, Callback::new(move |text: String| form.write().against_params = read_params(&text)))}
            <div class="formula-field">{text_field("Formula", formula, true, Callback::new(move |text| form.write().formula = text))}</div>
        </div>
    }
}
