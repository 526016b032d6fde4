//! Nearly every combiner is a sum, a minimum or a maximum. Numbers are merged by those without the interpreter.

use std::cmp::Ordering;

use starlark::codemap::Span;
use starlark::syntax::AstModule;
use starlark_syntax::syntax::ast::StmtP;
use starlark_syntax::syntax::top_level_stmts::top_level_stmts;
use superstep_base::Value;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shortcut {
    Sum,
    Min,
    Max,
}

impl Shortcut {
    /// What `combine` does, if it is written in one of the three plain ways and nothing could rebind a name in it.
    pub fn of(ast: &AstModule, code: &str) -> Option<Self> {
        let text = |span: Span| &code[span.begin().get() as usize..span.end().get() as usize];
        let mut found = Vec::new();
        for statement in top_level_stmts(ast.statement()) {
            let binds = match &statement.node {
                StmtP::Def(def) if def.name.ident == "combine" => {
                    found.push(def);
                    continue;
                }
                StmtP::Def(def) => &def.name.ident,
                StmtP::Assign(assign) => text(assign.lhs.span),
                StmtP::Expression(_) => continue,
                _ => text(statement.span),
            };
            if ["combine", "min", "max"].iter().any(|name| binds.contains(name)) {
                return None;
            }
        }
        let [def] = found[..] else { return None };
        let [a, b] = &def.params.iter().map(|param| text(param.span)).collect::<Vec<_>>()[..] else { return None };
        let is_plain = |name: &str| name.chars().all(char::is_alphanumeric) && !["min", "max"].contains(&name);
        let body = text(def.body.span).trim().strip_prefix("return ").filter(|_| is_plain(a) && is_plain(b))?;
        let forms = [
            (Self::Sum, format!("{a}+{b}")),
            (Self::Min, format!("min({a},{b})")),
            (Self::Max, format!("max({a},{b})")),
        ];
        forms.into_iter().find(|(_, form)| *form == body.replace(' ', "")).map(|(shortcut, _)| shortcut)
    }

    /// `None` leaves it to the interpreter: mixed kinds, an overflow, NaN, or zeros of both signs.
    #[inline]
    pub fn merge(self, a: &Value, b: &Value) -> Option<Value> {
        let order = match (self, a, b) {
            (Self::Sum, Value::Int(a), Value::Int(b)) => return a.checked_add(*b).map(Value::Int),
            (Self::Sum, Value::Float(a), Value::Float(b)) => return Some(Value::Float(a + b)),
            (_, Value::Int(a), Value::Int(b)) => a.cmp(b),
            (_, Value::Float(a), Value::Float(b)) if a != b || a.to_bits() == b.to_bits() => a.partial_cmp(b)?,
            _ => return None,
        };
        let first_wins = if self == Self::Min { Ordering::Less } else { Ordering::Greater };
        Some(if order == first_wins { a } else { b }.clone())
    }
}

#[test]
fn only_a_plain_combiner_is_cut_short() {
    let of = |code: &str| {
        let text = super::teach::Text::new("my.py", code);
        Shortcut::of(&text.parse(text.code.clone()).unwrap(), &text.code)
    };
    let least = "def combine(x, y):\n    return min(x, y)\n";
    assert_eq!(of(&format!("AGGREGATORS = {{'low': 'min'}}\n{least}\ndef f():\n    pass")), Some(Shortcut::Min));
    assert_eq!(of("def combine(a, b): return a + b"), Some(Shortcut::Sum));
    for rebinding in ["min = max", "def min(a, b):\n    return 0", "if True:\n    combine = max", least] {
        assert_eq!(of(&format!("{least}{rebinding}")), None, "{rebinding}");
    }
    for other in
        ["(a, b): return a + b + 1", "(a, b): return a + a", "(a, *b): return a + b", "(min, b): return min(min, b)"]
    {
        assert_eq!(of(&format!("def combine{other}")), None, "{other}");
    }
}
