//! What the command says of a run's result, and the files that show it.

use crate::support::{Folder, assert_says, program};

#[test]
fn the_summary_suits_the_kind_of_result() {
    // A path of 20 vertices, a path of 3, and a pair.
    let edges: String = (0..19).chain(30..32).chain([40]).map(|v| format!("{v} {}\n", v + 1)).collect();
    let folder = Folder::with(&[("g.txt", &edges), ("id.py", &program("", "vertex.value = vertex.id * 2 + 1"))]);
    let says = |command: &str, wanted: &str| assert_says(folder.superstep(command).stdout, wanted);
    says("run wcc g.txt", "3 groups, of 20, 3 and 2 vertices.");
    says("run bfs g.txt --param source=5", "15 of 25 vertices reached. The farthest is 19, at 14.");
    says(
        "run id.py g.txt --top 2",
        "The highest is 83, at 41, and the sum is 753.\nHighest\n  41  83\n  40  81\nVertices",
    );
}

#[test]
fn values_go_to_standard_output_with_their_labels() {
    let folder = Folder::with(&[("e.csv", "Source,Target\na,b\n"), ("v.csv", "Id,Label\na,Ann\nb,=Bob\n")]);
    let output = folder.superstep("run bfs e.csv --vertices v.csv --save values=-");
    assert_eq!(output.stdout, "vertex,label,value\na,Ann,0\nb,'=Bob,1\n");
}

#[test]
fn saved_messages_are_those_sent_before_combining() {
    let folder = Folder::with(&[("g.txt", "a b 1\na c 2\nb d 5\nc d 1\n")]);
    let output = folder.superstep("run sssp g.txt --save messages=-");
    assert_eq!(output.stdout, "superstep,sender,target,message\n0,a,b,1.0\n0,a,c,2.0\n1,b,d,6.0\n1,c,d,3.0\n");
}

#[test]
fn pictures_are_svg_in_which_names_stay_text() {
    let folder = Folder::with(&[("g.txt", "<a> b&c\n")]);
    folder.superstep("run bfs g.txt --save picture=p.svg --save chart=c.svg");
    assert_says(folder.read("p.svg").unwrap(), ">&lt;a&gt;</text>");
    assert_says(folder.read("c.svg").unwrap(), "Cost per superstep");
    folder.superstep("run bsp-broadcast --param phases=1 --param n=5 --save picture@0=b.svg");
    assert_says(folder.read("b.svg").unwrap(), "h = 15</text>");
    assert_says(folder.superstep("run bfs ring:3000 --save picture=big.svg").stderr, "up to 2,000 vertices");
}
