//! The graph by hand. All that a pointer can do in the drawing can be done here by keyboard too.

use std::sync::Arc;

use leptos::html::{Input, Textarea};
use leptos::prelude::*;
use superstep_wire::query::SketchGraph;
use superstep_wire::{LayoutStyle, Sketch, Value};

use crate::state::App;
use crate::views::parts::{problem, select_field, switch};

/// A button moves a vertex by this share of the usual distance between two.
const NUDGE: f32 = 0.25;

/// Turns the open graph into a sketch, and keeps the sketch in line with the drawing.
fn convert_to_sketch(app: App) {
    let graph_editing = app.graph_editing();
    let query = app.manual_query::<SketchGraph>(move |_, sketch| {
        graph_editing.error.set(sketch.and_then(|sketch| app.start_editing(Sketch::clone(&sketch))).err());
    });
    let graph = Memo::new(move |_| {
        app.accepted().get().map(|scenario| scenario.graph).filter(|_| app.run().arrangement.read().is_some())
    });
    Effect::new(move || {
        if graph.get().is_some_and(|graph| graph.drawn.is_none()) && untrack(|| app.sketch()).is_none() {
            query.start(SketchGraph);
        }
    });
    // Choosing a layout is an edit, which moves every vertex.
    Effect::new(move || {
        let style = app.run().arrangement.get().map(|arrangement| arrangement.style);
        if style.is_some_and(|style| style != LayoutStyle::Own)
            && style == app.display().layout.get_untracked()
            && untrack(|| app.sketch()).is_some()
        {
            app.edit_graph(|sketch| app.pin(sketch));
            app.display().layout.set(None);
        }
    });
    Effect::new(move || {
        app.run().graph.track();
        app.display().selected.set(graph_editing.chosen.get().and_then(|name| app.run().find(&name)));
    });
}

pub fn editor(app: App) -> impl IntoView {
    let graph_editing = app.graph_editing();
    graph_editing.error.set(None);
    graph_editing.chosen.set(untrack(|| app.display().selected.get().map(|vertex| app.run().name(vertex))));
    app.display().tab.set(crate::state::StageTab::Graph);
    convert_to_sketch(app);
    let sketch = Memo::new(move |_| app.sketch().unwrap_or_default());
    let chosen = Memo::new(move |_| graph_editing.chosen.get().filter(|name| sketch.read().index(name).is_ok()));
    let names = Memo::new(move |_| {
        let sketch = sketch.read();
        let titled = sketch.vertices.iter().zip(sketch.titles());
        titled.map(|(vertex, title)| (Some(vertex.name.clone()), title.to_owned())).collect::<Vec<_>>()
    });
    let or_none = move |title: &'static str| {
        Signal::derive(move || [(None, title.to_owned())].into_iter().chain(names.get()).collect())
    };
    let add = move |_| {
        app.edit_graph(|sketch| {
            let name = sketch.fresh_name();
            sketch.add_vertex(&name, None).map(|()| graph_editing.chosen.set(Some(name)))
        });
    };
    let link = move |target: Option<String>| {
        let Some((source, target)) = chosen.get_untracked().zip(target) else { return };
        app.edit_graph(|sketch| {
            sketch.add_edge(&source, &target, None).map(|edge| graph_editing.picked_edge.set(Some(edge)))
        });
    };
    let direct = move |directed| {
        app.edit_graph(|sketch| {
            sketch.directed = directed;
            Ok(())
        });
    };
    view! {
        <Show when=move || app.sketch().is_some()>
            <p class="note">"Click a free spot to add a vertex. Drag one onto another for an edge, or to a free spot to move it."</p>
            <div class="actions">
                <button on:click=add>"Add vertex"</button>
                <span class="gap" />
                {switch("Directed", Signal::derive(move || sketch.read().directed), direct)}
            </div>
            {select_field("Vertex", or_none("none"), chosen.into(), move |name| graph_editing.chosen.set(name))}
            <Show when=move || chosen.read().is_some()>
                <div class="chosen">
                    {vertex(app, sketch, chosen)}
                    {edges(app, sketch, chosen)}
                    {move || sketch.with(|_| select_field("Add an edge to", or_none("choose…"), Signal::stored(None), link))}
                </div>
            </Show>
        </Show>
        {move || graph_editing.error.get().map(|error| problem(&error))}
        <Show when=move || app.sketch().is_some()>{text_view(app, sketch)}</Show>
    }
}

fn vertex(app: App, sketch: Memo<Arc<Sketch>>, chosen: Memo<Option<String>>) -> impl IntoView {
    let name = move || chosen.get().unwrap_or_default();
    let own = move || {
        sketch.with(|sketch| sketch.index(&name()).ok().map(|index| sketch.vertices[index].clone())).unwrap_or_default()
    };
    let rename = move |event| {
        let (old, new) = (untrack(name), event_target_value(&event).trim().to_owned());
        app.edit_graph(|sketch| {
            sketch.rename_vertex(&old, &new).map(|()| app.graph_editing().chosen.set(Some(new.clone())))
        });
    };
    let has_label = move || own().label.is_some();
    let relabel = move |event| {
        let label = Some(event_target_value(&event).trim().to_owned()).filter(|label| !label.is_empty());
        app.edit_graph(|sketch| sketch.index(&untrack(name)).map(|index| sketch.vertices[index].label = label));
    };
    let set_value = move |event| {
        let value = Some(event_target_value(&event))
            .filter(|text| !text.trim().is_empty())
            .map_or(Value::None, |text| Value::parse(&text));
        app.edit_graph(|sketch| sketch.set_first_value(&untrack(name), value));
    };
    let nudge = move |(arrow, way, [dx, dy]): (&'static str, &'static str, [f32; 2])| {
        let nudge = move |_| {
            app.edit_graph(|sketch| {
                let name = untrack(name);
                let [x, y] = sketch.vertices[sketch.index(&name)?].point.unwrap_or_default();
                sketch.move_vertex(&name, [x + NUDGE * dx, y + NUDGE * dy])
            });
        };
        view! { <button aria-label=format!("Move {way}") on:click=nudge>{arrow}</button> }
    };
    let first_value = move || {
        Some(own().first_value).filter(|value| *value != Value::None).map(|value| value.to_string()).unwrap_or_default()
    };
    view! {
        <div class="fields">
            <label class="field" hidden=has_label><span>"Name"</span> <input type="text" spellcheck="false" prop:value=name on:change=rename /></label>
            <Show when=has_label><label class="field"><span>"Label"</span> <input type="text" spellcheck="false" prop:value=move || own().label on:change=relabel /></label></Show>
            <label class="field"><span>"First value"</span> <input type="text" spellcheck="false" prop:value=first_value on:change=set_value /></label>
        </div>
        <div class="field">
            {[("←", "left", [-1.0, 0.0]), ("↑", "up", [0.0, -1.0]), ("↓", "down", [0.0, 1.0]), ("→", "right", [1.0, 0.0])].map(nudge)}
            <span />
            <button on:click=move |_| app.delete_chosen()>"Delete vertex"</button>
        </div>
    }
}

fn edges(app: App, sketch: Memo<Arc<Sketch>>, chosen: Memo<Option<String>>) -> impl IntoView {
    let touching = move || {
        let sketch = sketch.get();
        let vertex = chosen.get().and_then(|name| sketch.index(&name).ok());
        let titles = sketch.titles();
        let named = |(index, edge): (usize, &superstep_wire::SketchEdge)| {
            Some((index, edge.ends.map(|end| titles[end].to_owned())))
                .filter(|_| vertex.is_some_and(|vertex| edge.ends.contains(&vertex)))
        };
        sketch.edges.iter().enumerate().filter_map(named).collect::<Vec<_>>()
    };
    let row = move |(edge, [source, target]): (usize, [String; 2])| {
        let (input, title) = (NodeRef::<Input>::new(), format!("{source} to {target}"));
        let weight = move || {
            sketch
                .read()
                .edges
                .get(edge)
                .and_then(|edge| edge.weight)
                .map(|weight| weight.to_string())
                .unwrap_or_default()
        };
        let set = move |event| {
            app.edit_graph(|sketch| sketch.set_typed_weight(edge, &event_target_value(&event)));
        };
        Effect::new(move || {
            // On a touch screen, the focus would bring up a keyboard.
            if let Some(input) = input.get().filter(|_| app.graph_editing().picked_edge.get() == Some(edge)) {
                app.graph_editing().picked_edge.set(None);
                if !crate::browser::media("(pointer: coarse)") {
                    input.select();
                }
            }
        });
        let turn = move |_| {
            app.edit_graph(|sketch| {
                let Some(ends) = sketch.edges.get(edge).map(|edge| edge.ends) else { return Ok(()) };
                let [source, target] = ends.map(|end| sketch.vertices[end].name.clone());
                sketch.move_edge(edge, &target, &source)
            })
        };
        view! {
            <li class="field">
                <span>{source} {move || if sketch.read().directed { " → " } else { " – " }} {target}</span>
                <input type="text" inputmode="decimal" class="weight" aria-label=format!("Weight from {title}") placeholder="1" node_ref=input prop:value=weight on:change=set />
                <button aria-label=format!("Reverse {title}") hidden=move || !sketch.read().directed on:click=turn>"⇄"</button>
                <button class="close" aria-label=format!("Delete {title}") on:click=move |_| app.edit_graph(|sketch| sketch.delete_edge(edge)) />
            </li>
        }
    };
    view! { <ul><For each=touching key=Clone::clone children=row /></ul> }
}

fn text_view(app: App, sketch: Memo<Arc<Sketch>>) -> impl IntoView {
    // The sketch as it was when the typing began.
    let (area, base) = (NodeRef::<Textarea>::new(), RwSignal::new(None::<Arc<Sketch>>));
    Effect::new(move || {
        if let Some(area) = area.get().filter(|_| base.read().is_none()) {
            area.set_value(&sketch.read().to_text());
        }
    });
    let typed = move |event| {
        let start = base.get_untracked().unwrap_or_else(|| sketch.get_untracked());
        base.set(Some(start.clone()));
        app.graph_editing()
            .error
            .set(start.with_text(&event_target_value(&event)).and_then(|new| app.replace_sketch(new)).err());
    };
    // Text with a mistake in it stays, to be mended.
    let done = move |_| {
        if app.graph_editing().error.read_untracked().is_none() {
            base.set(None);
        }
    };
    Effect::watch(
        move || sketch.track(),
        move |_, _, _| {
            if area.get_untracked().is_none_or(|area| document().active_element().as_ref() != Some(&area)) {
                base.set(None);
            }
        },
        false,
    );
    view! {
        <label class="block">
            <span class="note">"Edges as text: source, target and perhaps a weight"</span>
            <textarea rows="8" spellcheck="false" aria-label="Edges as text" node_ref=area on:input=typed on:blur=done />
        </label>
    }
}
