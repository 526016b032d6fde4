//! What files say of their vertices and edges beside names and weights.

use superstep_base::{File, Value};
use superstep_formats::{ReadOptions, read};
use superstep_graph::{Graph, GraphBuilder, Sketch};

use crate::exports::assert_reads_back;
use crate::{assert_says, load, load_with, vertices};

/// Each vertex's dict, and after `|` each edge's, as Python prints them.
pub fn data(graph: &Graph) -> String {
    let vertices = (0..graph.num_vertices()).map(|v| graph.vertex_data(v).to_string());
    let edges = (0..graph.edges().len()).map(|record| graph.edge_data(record).to_string());
    vertices.chain(["|".into()]).chain(edges).collect::<Vec<_>>().join(" ").replace('"', "'")
}

fn with_table(edges: &str, table: &str) -> Result<Graph, String> {
    let files = (File { name: "e.csv", bytes: edges.as_bytes() }, File { name: "v.csv", bytes: table.as_bytes() });
    Graph::read(files, &ReadOptions::default()).map_err(|error| error.to_string())
}

#[test]
fn every_format_gives_the_same_data() {
    for text in [
        "graph { b; a [label=Ann, value=1, kind=depot, stock=8]; a -- b [weight=2, mode=van, cost=2.5] }",
        r#"graph [ node [ id "a" label "Ann" value 1 kind "depot" stock 8 graphics [ x 1 y 2 ] ] node [ id "b" ]
           edge [ source "a" target "b" weight 2 mode "van" cost 2.5 ] ]"#,
        r#"<graphml><key id="s" for="node" attr.name="stock" attr.type="int"/><graph><node id="b"/>
           <node id="a"><data key="kind">depot</data><data key="s">8</data></node>
           <edge id="e0" source="a" target="b"><data key="mode">van</data><data key="cost">2.5</data>
           <data key="weight">2</data></edge></graph></graphml>"#,
        r#"<gexf><graph><attributes class="node"><attribute id="0" title="kind" type="string"/></attributes>
           <node id="a" label="Ann"><attvalues><attvalue for="0" value="depot"/><attvalue for="stock" value="8"/>
           </attvalues><position x="1" y="2"/></node><node id="b"/>
           <edge source="a" target="b" weight="2" mode="van" cost="2.5"/></graph></gexf>"#,
        r#"{"nodes": [{"id": "b", "kind": null}, {"id": "a", "kind": "depot", "stock": 8}],
            "links": [{"source": "a", "target": "b", "weight": 2, "mode": "van", "cost": 2.5}]}"#,
        r#"[{"data": {"id": "a", "kind": "depot", "stock": 8}, "selected": true, "position": {"x": 1, "y": 2}},
            {"data": {"id": "b"}}, {"data": {"source": "a", "target": "b", "mode": "van", "cost": 2.5, "weight": 2}}]"#,
    ] {
        let graph = load("", text).unwrap().graph;
        assert_eq!(data(&graph), "{'kind': 'depot', 'stock': 8} {} | {'mode': 'van', 'cost': 2.5}", "{text}");
        assert_reads_back(&graph);
    }
}

#[test]
fn formats_without_named_attributes_name_their_numbers() {
    for (name, text, wanted) in [
        ("g.sif", "a binds b\n", "{} {} | {'interaction': 'binds'}"),
        (
            "",
            "2 1 110 2\n9 5 6 2\n8 3 4 1\n",
            "{'size': 9, 'weight': 5, 'weight 2': 6} {'size': 8, 'weight': 3, 'weight 2': 4} | {}",
        ),
        ("", "p min 2 1\nn 1 4\na 1 2 0 9 3\n", "{'supply': 4} {} | {'low': 0, 'capacity': 9}"),
        (
            "",
            "*Vertices 2\n*Arcs :1 \"likes\"\n1 2\n*Partition club\n*Vertices 2\n3\n4\n",
            "{'club': 3} {'club': 4} | {'relation': 'likes'}",
        ),
        ("", "1 2 1400000100\n2 1 1400000101\n", "{} {} | {'column 3': 1400000100} {'column 3': 1400000101}"),
        ("", "1 2 1400000100\n2 1 7\n", "{} {} | {} {}"),
        ("", "a b {'n': '1', 'ok': True, 'at': [1, 2], 'weight': 2}\n", "{} {} | {'n': '1', 'ok': True, 'at': [1, 2]}"),
        ("", "{\"src\": 1, \"dst\": 2, \"n\": 3}\n{\"src\": 2, \"dst\": 1}\n", "{} {} | {'n': 3} {}"),
        // The weight is known only at the end.
        ("", "digraph { a -> b [cost=1]; b -> a [length=2, cost=3] }", "{} {} | {'cost': 1} {'cost': 3}"),
    ] {
        assert_eq!(data(&load(name, text).unwrap().graph), wanted);
    }
}

#[test]
fn a_column_is_numbers_only_if_every_filled_cell_is_one() {
    let column = |cells: [&str; 3]| {
        let rows: String = cells.iter().map(|cell| format!("a;a;1;{cell}\n")).collect();
        let graph = load("g.csv", format!("from;to;weight;c\n{rows}")).unwrap().graph;
        data(&graph).replace("'c': ", "").replacen("{} | ", "", 1)
    };
    assert_eq!(column(["3", "", "-2.5e1"]), "{3} {} {-25.0}");
    assert_eq!(column(["3", "NA", "4"]), "{'3'} {'NA'} {'4'}");
    assert_eq!(column(["02134", "10001", ""]), "{'02134'} {'10001'} {}");
    assert_eq!(column(["1,5", "1.250", "2 000"]), "{1.5} {1250} {2000}");
    assert_eq!(column(["1.5", "1.250", "36893488147419103232"]), "{1.5} {1.25} {36893488147419103232}");
}

#[test]
fn each_arc_has_its_record_s_data() {
    let text = "from,to,type,n\nb,a,directed,p\na,b,undirected,q\na,a,directed,r\na,b,directed,s\n";
    let arcs = |graph: &Graph, reverses: bool| -> String {
        let all = (0..graph.arcs(reverses).outgoing.count()).map(|arc| graph.arc_data(reverses, arc).to_string());
        all.map(|dict| dict.chars().nth(7).unwrap()).collect()
    };
    let graph = load("", text).unwrap().graph;
    assert_eq!([arcs(&graph, false), arcs(&graph, true)], ["rqspq", "rqspqpqqs"]);
    assert_eq!(arcs(&load_with("", text, |o| o.simple = true).unwrap().graph, false), "qp");
}

#[test]
fn a_table_of_vertices_may_have_any_columns() {
    for table in [
        "Id,Label,Kind,Stock\na,Ann,depot,8\nb,,shop,\nc,Cy\n",
        "Sites\n\nKind;ID;Stock;LABEL\r\nshop;b;;\r\ndepot;a;8;Ann\r\n;c;;Cy\r\n",
        ",code,Kind,Stock,label\n0,a,depot,8,Ann\n1,b,shop,,\n2,c,,,Cy\n",
        "\tKind\tStock\tlabel\na\tdepot\t8\tAnn\nb\tshop\t\t\nc\t\t\tCy\n",
    ] {
        let graph = with_table("a,b", table).unwrap();
        assert_eq!(vertices(&graph), "a(Ann) b c(Cy)", "{table}");
        assert_eq!(data(&graph), "{'Kind': 'depot', 'Stock': 8} {'Kind': 'shop'} {} | {}", "{table}");
    }
    assert_eq!(vertices(&with_table("1,2", "vertex,label,value\n1,Ann,0.5\n2,,inf\n").unwrap()), "1(Ann)=0.5 2=inf");
    assert_says(with_table("a,b", "id,k\na,1\nb,2\na,3\n").unwrap_err(), "v.csv:4: the vertex `a` has two rows");
    assert_says(
        with_table("a,b", "id,k\na,1,2\n").unwrap_err(),
        "v.csv:2: this row has 3 columns, but the header has 2",
    );
    let (edges, table) = (File { name: "", bytes: b"a,b" }, File { name: "", bytes: b"id,k\nA,1\nb,2\n" });
    let loaded = read(edges, Some(table), &ReadOptions::default(), &mut |_| {}).unwrap();
    assert_says(&loaded.reading.unwrap().doubts[0], "has no row, by its column “id”, for 1 vertex");
}

#[test]
fn an_edit_keeps_the_data() {
    let graph = load("", "digraph { a [k=1]; a -> b [m=x]; a -> b [m=y]; b -> a [m=z] }").unwrap().graph;
    let sketch = Sketch::from_graph(&graph).unwrap().with_text("c a\na b 2\na b 3\n").unwrap();
    assert_eq!(data(&sketch.to_graph().unwrap()), "{'k': 1} {} {} | {} {'m': 'x'} {'m': 'y'}");
}

#[test]
fn the_builder_takes_attributes() {
    let mut builder = GraphBuilder::new();
    assert_says(builder.edge_attribute("m", Value::Int(1)).unwrap_err(), "no edge has been added");
    builder.edge("b", "a", None).unwrap();
    builder.edge_attribute("m", "7".into()).unwrap();
    builder.vertex_attribute("b", "at", Value::List([Value::Float(1.0)].into())).unwrap();
    assert_eq!(data(&builder.directed()), "{} {'at': [1.0]} | {'m': '7'}");
}

#[test]
fn attributes_past_the_limit_are_left_out_with_a_warning() {
    let loaded = load("", (0..5001).map(|i| format!("1 2 {{'k{i}': 1}}\n")).collect::<String>()).unwrap();
    assert_eq!(loaded.summary().edge_attributes.len(), 5000);
    assert_says(&loaded.reading.unwrap().doubts[0], "attributes past the first 5,000 were left out");
}
