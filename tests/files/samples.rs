//! A small file of each format, with the traps of its kind, and what it holds.

use superstep_formats::GraphFormat;
use superstep_formats::GraphFormat::*;

pub struct FormatSample {
    pub format: GraphFormat,
    pub text: &'static str,
    pub vertices: &'static str,
    pub records: &'static str,
}

const fn sample(
    format: GraphFormat,
    vertices: &'static str,
    records: &'static str,
    text: &'static str,
) -> FormatSample {
    FormatSample { format, text, vertices, records }
}

pub const SAMPLES: &[FormatSample] = &[
    sample(Edgelist, "1 2 30", "1-2:0.5 2-30:4", "% sym posweighted\n1 2 0.5\n2 30 4\n"),
    sample(Csv, "Köln a, b", "a, b>Köln:1.5", "Source;Target;Weight\n\"a, b\";Köln;1,5\n"),
    sample(Tsv, "New York b", "New York>b", "from\tto\nNew York\tb\n"),
    sample(Csv, "a b", "a>b:1250.5 b>a:2000", "from;to;weight;mode;n\na;b;1.250,5;van;1\nb;a;2.000;;007\n"),
    sample(Edgelist, "(0, 0) (0, 1)", "(0, 0)>(0, 1):2", "(0, 0) (0, 1) {'weight': 2, 'kind': 'x'}\n"),
    sample(AdjacencyList, "a b c d e", "a>b a>c a>d b>c", "a,b,c,d\nb,c\ne\n"),
    sample(AdjacencyList, "1 2 3", "1>2 1>3", "1: 2 3\n3:\n"),
    sample(AdjacencyMatrix, "a b c", "a-b:2 b-c:1", ",a,b,c\na,0,2,0\nb,2,0,1\nc,0,1,0\n"),
    sample(AdjacencyMatrix, "ann bo x y", "ann-x bo-x", "\"\";x;y\nann;1;0\nbo;1;0\n"),
    sample(
        Graphml,
        "a&b(Zoë <1>)=3@1,2 g(Group)=7@15,30 g::n=7@0,0",
        "a&b>g::n:2.5 g-g::n:9",
        r#"<?xml version="1.0"?>
<!DOCTYPE graphml SYSTEM "graphml.dtd">
<graphml xmlns:y="y">
  <key id="d0" for="node" attr.name="Value" attr.type="int"><default>7</default></key>
  <key id="d1" for="edge" attr.name="weight" attr.type="double"><default>9</default></key>
  <key id="d2" for="node" attr.name="name" attr.type="string"/>
  <graph edgedefault="directed">
    <edge source="a&amp;b" target="g::n"><data key="d1"> 2.5 </data></edge>
    <node id="a&amp;b"><data key="d0">3</data><data key="d2">Zo&#235; <![CDATA[<1>]]></data>
      <data key="x">1</data><data key="y">2</data></node>
    <node id="g">
      <data key="d6"><y:ShapeNode><y:Geometry x="10" y="20" width="10" height="20"/>
        <y:NodeLabel>Group<y:LabelModel/></y:NodeLabel></y:ShapeNode></data>
      <graph><node id="g::n" x="0" y="0"/></graph>
    </node>
    <edge source="g" target="g::n" directed="false"/>
  </graph>
</graphml>
"#,
    ),
    sample(
        Gexf,
        "0(Ann)=2.0@1,-2 1(Bob)@3,4",
        "0-1:2 1-1:1",
        r#"<gexf xmlns:viz="v"><meta><creator>me</creator></meta><graph>
<attributes class="node"><attribute id="0" title="value" type="float"/></attributes>
<nodes>
  <node id="0" label="Ann"><attvalues><attvalue for="0" value="2"/></attvalues>
    <viz:size value="9"/><viz:position x="1" y="2" z="0"/></node>
  <node id="1" label="Bob"><viz:position x="3" y="-4"/></node>
</nodes>
<edges><edge id="0" source="0" target="1" weight="2"/><edge source="1" target="1"/></edges>
</graph></gexf>
"#,
    ),
    sample(
        Gml,
        "1(A&M \"é\")=n@1,2 2@3,4",
        "1>2:1 2>1:0.5",
        r#"Creator "me [2024]"
graph
[
  # A `weight` on any edge outranks `value`.
  node [ id 1 label "A&M &quot;&#233;&quot;" value "n" graphics [ x 1.0 y 2 ] ]
  node [ id 2 graphics [ center [ x 3 y 4 ] ] ]
  edge [ source 1 target 2 value "old" ]
  edge [ source 2 target 1 weight 5E-1 ]
  directed 1
]
"#,
    ),
    sample(
        Dot,
        "-1.5 a(one two)=3 b(<b>) c(<c>) d\"e(x & y) fg",
        "a>b:2 a>c:2 b>d\"e:2 c>d\"e:2 fg--1.5:1",
        r#"/* a -> z */ DiGraph "G" {
# 1 "made.gv"
  rankdir=LR; graph [label="a -> y"]
  a [label="one\ntwo", value=3]
  subgraph cluster { node [label="\<\N\>"]; b; c }
  edge [weight=2] a:port:n->subgraph cluster {}->"d\"e" edge [weight=""] // -> x
  "d\"e" [label=<<i>x</i> &amp; y>]
  "f" + "g" -> -1.5 [dir=none][color=red]
}
"#,
    ),
    sample(
        Dot,
        "a@1,-2 b@3,-4",
        "a-b:3",
        "strict graph { a [pos=\"1,2!\"]; b [pos=\"3,4\"]; a -- b; b -- a [weight=3] }",
    ),
    sample(
        Pajek,
        "1(New York)@0.1,0.2 2(b)@0.3,0.4 3@0.1,0.6",
        "1>2:2.5 2>3:1 3-1:1 3-2:1",
        "% c\n*Network n\n*Vertices 3\n1 \"New York\" 0.1 0.2 0.5\n2 b 0.3 0.4 box\n*Arcs :1 \"r\"\n1 2 2.5\n2 3 c Blue\n\
         *Edgeslist\n3 1 2\n*Partition p\n*Vertices 3\n1\n1\n2\n",
    ),
    sample(Pajek, "1 2", "1>2 2>2", "*vertices 2\n*matrix\n0 1\n0 1\n"),
    sample(Pajek, "1 2 3", "1-3:2", "*Vertices 3 1\n*Matrix\n0 2\n"),
    sample(
        MatrixMarket,
        "1 2 3",
        "2-1:-0.5 2-2:3",
        "%%MatrixMarket matrix coordinate real symmetric\n% c\n3 3 2\n2 1 -.5\n2 2 3\n",
    ),
    sample(MatrixMarket, "L1 R1 R2", "L1>R2", "%MatrixMarket matrix coordinate pattern general\n1 2 1\n1 2\n"),
    sample(MatrixMarket, "1 2", "2>1:5 2>2:7", "%%MatrixMarket matrix array real general\n2 2\n0\n5\n0\n7\n"),
    sample(MatrixMarket, "1 2", "2>1:5 1>2:-5", "%%MatrixMarket matrix array real skew-symmetric\n2 2\n5\n"),
    sample(Metis, "1 2 3 4", "1-3", "% two are alone\n4 1\n3\n\n1\n\n"),
    sample(Metis, "1 2 3", "1-2:7 2-3:8", "3 2 011 2\n5 5 2 7\n5 5 1 7 3 8\n5 5 2 8\n"),
    sample(Dimacs, "1 2 3", "1>2:7 1>2:8", "c roads\np sp 3 2\na 1 2 7\nc more\na 1 2 8\n"),
    sample(Dimacs, "1 2", "1-2", "p edge 2 1\ne 1 2\n"),
    sample(
        NodeLinkJson,
        "5(Ann)=[1, inf]@1,2 6@3,4",
        "6-5:2",
        r#"{"directed": false, "graph": {"nodes": 1},
"edges": [{"source": 6, "target": 5.0, "value": 1, "Weight": "2"}],
"nodes": [{"id": 5, "label": "Ann", "value": [1, "inf"], "x": 1, "y": 2}, {"id": 6, "x": 3, "y": 4}]}"#,
    ),
    sample(
        NodeLinkJson,
        "a b",
        "b>a:3",
        r#"{"nodes": [{"name": "b"}, {"name": "a"}], "links": [{"source": 0, "target": {"index": 1}, "value": 3}]}"#,
    ),
    sample(
        NodeLinkJson,
        "a b",
        "b>a",
        r#"{"nodes": [{"id": "b"}, {"id": "a"}], "links": [{"source": 0, "target": 1}]}"#,
    ),
    sample(NodeLinkJson, "1 2", "1>2", r#"{"nodes": ["2", "1"], "links": [{"from": 1, "to": 2}]}"#),
    sample(NodeLinkJson, "a b", "a>b:2", r#"[["a", "b", 2]]"#),
    sample(
        CytoscapeJson,
        "a(Ann)@1,2 b@3,4",
        "a>b:2",
        r#"{"elements": {"edges": [{"data": {"id": "e", "source": "a", "target": "b", "weight": 2}}],
"nodes": [{"data": {"id": "a", "name": "Ann", "source": "census"}, "position": {"x": 1, "y": 2}},
{"data": {"id": "b", "value": "b"}, "position": {"x": 3, "y": 4}}]}}"#,
    ),
    sample(CytoscapeJson, "a", "a>a", r#"[{"data": {"id": "a"}}, {"data": {"source": "a", "target": "a"}}]"#),
    sample(GiraphJson, "0=0.5 1=2 2", "0>1:1 0>2:3", "[0,0.5,[[1,1],[2,3]]]\n[1,2,[]]"),
];
