//! Nearly every combiner is a sum, a minimum or a maximum. Numbers are merged by those without the interpreter.

use std::cmp::Ordering;

use superstep_base::Value;
use superstep_language::ast::{Expr, Operator, Stmt};
use superstep_language::{Access, SyntaxFacts, SyntaxTree};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum NativeCombiner {
    Sum,
    Min,
    Max,
}

impl NativeCombiner {
    /// What `combine` does, if it is written in one of the three plain ways and nothing could rebind a name in it.
    pub fn of(tree: &SyntaxTree, facts: &SyntaxFacts) -> Option<Self> {
        let is_ours = |name: &str| ["combine", "min", "max"].contains(&name);
        let bound = facts.names.iter().filter(|name| name.access == Access::Written && is_ours(&name.name));
        let imports = tree.body().iter().filter_map(Stmt::as_import_from_stmt).flat_map(|import| &import.names);
        let mut imported = imports.map(|alias| alias.asname.as_ref().unwrap_or(&alias.name).as_str());
        if bound.count() != 1 || imported.any(is_ours) {
            return None;
        }
        let mut functions = tree.body().iter().filter_map(Stmt::as_function_def_stmt);
        let combine = functions.find(|function| &function.name == "combine" && function.decorator_list.is_empty())?;
        let ([a, b], [Stmt::Return(returned)]) = (&facts.function("combine")?.parameters[..], &combine.body[..]) else {
            return None;
        };
        let is_named = |expression: &Expr, name: &str| expression.as_name_expr().is_some_and(|it| it.id == name);
        let (native, left, right) = match returned.value.as_deref()? {
            Expr::BinOp(sum) if sum.op == Operator::Add => (Self::Sum, &*sum.left, &*sum.right),
            Expr::Call(call) if call.arguments.keywords.is_empty() => match &call.arguments.args[..] {
                [left, right] if is_named(&call.func, "min") => (Self::Min, left, right),
                [left, right] if is_named(&call.func, "max") => (Self::Max, left, right),
                _ => return None,
            },
            _ => return None,
        };
        let is_plain = combine.parameters.len() == 2 && !is_ours(a) && !is_ours(b);
        (is_plain && is_named(left, a) && is_named(right, b)).then_some(native)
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
fn only_a_plain_combiner_is_native() {
    let of = |code: &str| {
        let tree = SyntaxTree::parse("my.py", code).unwrap();
        NativeCombiner::of(&tree, &tree.facts())
    };
    let least = "def combine(x, y):\n    return min(x, y)\n";
    assert_eq!(of(&format!("AGGREGATORS = {{'low': 'min'}}\n{least}\ndef f():\n    pass")), Some(NativeCombiner::Min));
    assert_eq!(of("def combine(a, b): return a + b"), Some(NativeCombiner::Sum));
    for rebinding in ["min = max", "def min(a, b):\n    return 0", "if True:\n    combine = max", least] {
        assert_eq!(of(&format!("{least}{rebinding}")), None, "{rebinding}");
    }
    for other in
        ["(a, b): return a + b + 1", "(a, b): return a + a", "(a, *b): return a + b", "(min, b): return min(min, b)"]
    {
        assert_eq!(of(&format!("def combine{other}")), None, "{other}");
    }
}
