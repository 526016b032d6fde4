//! What the syntax tree tells the debugger.

use superstep_language::{Access, StatementKind, SyntaxTree};

const TEXT: &str = "def compute(vertex, messages, *, flag=0):
    if not messages:
        vertex.vote_to_halt
    elif 1 in vertex.edges:
        vertex.value += 1
    else:
        def inner(): yield
    vertex.send(1, 2)  # vertex.nothing

class A:
    def compute(self): return 1
";

#[test]
fn functions_statements_and_uses_have_their_lines() {
    let facts = SyntaxTree::parse("my.py", TEXT).unwrap().facts();
    let compute = facts.function("compute").unwrap();
    assert_eq!((compute.line, compute.columns, compute.last_line), (1, (4, 11), 8));
    assert_eq!(compute.parameters, ["vertex", "messages"]);
    let flags: Vec<_> = facts.functions.iter().map(|f| (f.is_top_level, f.returns_value, f.is_generator)).collect();
    assert_eq!(flags, [(true, false, false), (false, false, true), (false, true, false)]);

    let uses: Vec<String> =
        facts.attributes.iter().map(|dot| format!("{} {} {:?}", dot.line, dot.name, dot.access)).collect();
    assert_eq!(
        uses,
        ["3 vote_to_halt Discarded", "4 edges Searched", "5 value Written", "5 value Read", "8 send Called"]
    );
    assert_eq!(facts.names.iter().find(|name| name.name == "messages").unwrap().access, Access::Tested);

    let guard = &facts.statements[facts.statement_on(5).unwrap().parent.unwrap()];
    assert_eq!((guard.kind, guard.line, guard.last_line, guard.function), (StatementKind::If, 4, 7, Some(0)));
    assert_eq!(facts.statement_on(6), None);
}
