//! Editing a small graph by hand.

use superstep_base::{Random, Value, test_seed};
use superstep_graph::{Graph, Sketch};

use crate::exports::hostile_sketch;
use crate::{assert_says, records, vertices};

fn shown(sketch: &Sketch) -> String {
    let graph = sketch.to_graph().unwrap();
    format!("{} / {}", vertices(&graph), records(Ok(graph.into())))
}

#[test]
fn edits_reach_the_graph() {
    let mut sketch = Sketch::new(true);
    for x in 0..4 {
        sketch.add_vertex(&sketch.fresh_name(), Some([x as f32, 0.0])).unwrap();
    }
    for (source, target) in [("A", "B"), ("B", "C"), ("C", "D"), ("D", "D")] {
        sketch.add_edge(source, target, None).unwrap();
    }
    sketch.delete_vertex("A").unwrap();
    sketch.rename_vertex("B", " Z ").unwrap();
    sketch.move_vertex("C", [5.0, 6.0]).unwrap();
    sketch.set_first_value("D", Value::Int(7)).unwrap();
    sketch.set_weight(sketch.edges_between("C", "D").unwrap()[0], Some(2.5)).unwrap();
    sketch.move_edge(0, "C", "Z").unwrap();
    sketch.delete_edge(2).unwrap();
    assert_eq!(shown(&sketch), "C@5,6 D=7@3,0 Z@1,0 / C>Z:1 C>D:2.5");
    sketch.place_all(&[[1.0, 1.0], [2.0, 2.0], [3.0, 3.0]]).unwrap();
    assert_says(shown(&sketch), "C@1,1 D=7@2,2 Z@3,3");
    assert_eq!([sketch.fresh_name(), sketch.with_text("1 9").unwrap().fresh_name()], ["A", "10"]);
}

#[test]
fn a_refused_edit_says_why_and_changes_nothing() {
    let before = Sketch::new(false).with_text("a b").unwrap();
    let mut sketch = before.clone();
    assert_says(sketch.add_vertex(" a", None).unwrap_err(), "there is already a vertex called `a`");
    assert_says(sketch.rename_vertex("a", " ").unwrap_err(), "a vertex needs a name");
    assert_says(sketch.move_edge(0, "b", "c").unwrap_err(), "there is no vertex called `c`");
    assert_says(sketch.set_weight(0, Some(f64::NAN)).unwrap_err(), "a finite number");
    assert_says(sketch.delete_edge(1).unwrap_err(), "no such edge");
    assert_says(sketch.with_text("a b\r\nNew York Boston").unwrap_err(), "line 2: the weight `Boston` is not a number");
    assert_says(sketch.with_text("a \"b").unwrap_err(), "line 1: a quotation mark is never closed");
    assert_eq!(sketch, before);
    sketch.edges[0].ends[1] = 2;
    assert_says(sketch.to_graph().unwrap_err(), "ends at no vertex");
    assert_says(Sketch::from_graph(&Graph::built_in("line:2001").unwrap()).unwrap_err(), "2,000 vertices for editing");
}

#[test]
fn the_text_view_keeps_what_it_does_not_show() {
    let sketch = Sketch::from_graph(&Graph::built_in("figure2").unwrap()).unwrap();
    let edited = sketch.with_text("D -> A 2 # back\n\nB\nD->\"New York\", 10").unwrap();
    assert_eq!(shown(&edited), "A=3@0,0 B=6@1,0 D=1@3,0 New York@0,1.5 / D>A:2 D>New York:10");
    assert_eq!(edited.to_text(), "D A 2\nD \"New York\" 10\nB\n");
}

#[test]
fn any_sketch_survives_its_text_and_its_graph() {
    let mut random = Random::new(test_seed(5));
    for _ in 0..600 {
        let sketch = hostile_sketch(&mut random);
        assert_eq!(sketch.with_text(&sketch.to_text()).as_ref(), Ok(&sketch), "{}", sketch.to_text());
        assert_eq!(shown(&Sketch::from_graph(&sketch.to_graph().unwrap()).unwrap()), shown(&sketch));
    }
}

#[test]
fn the_text_view_uses_labels_that_name_one_vertex() {
    let mut sketch = Sketch::new(true).with_text("1 2\n2 3\n3 4").unwrap();
    for (vertex, label) in sketch.vertices.iter_mut().zip(["New York", "Bern", "twin", "twin"]) {
        vertex.label = Some(label.into());
    }
    assert_eq!(sketch.to_text(), "\"New York\" Bern\nBern 3\n3 4\n");
    let edited = sketch.with_text(&(sketch.to_text() + "Bern 1")).unwrap();
    assert_eq!((&edited.vertices, edited.edges[3].ends), (&sketch.vertices, [1, 0]));
}
