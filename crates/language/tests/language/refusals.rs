//! What is left out is refused before anything runs, with its line and what to write in its place.

use superstep_language::FailureKind::{StarlarkHabit, Syntax, UnknownName, Unsupported};
use superstep_language::{CallLimits, library_modules, read_literal};

use crate::oracle::{Printed, cpython, load};

#[test]
fn each_refusal_has_its_kind_its_line_and_a_hint() {
    for (line, kind, says) in [
        ("import numpy", Unsupported, "`numpy` is not available\n  A program can import math, collections"),
        ("from colections import deque", Unsupported, "Did you mean `collections`?"),
        ("from itertools import permutation", Unsupported, "Did you mean `permutations`?"),
        ("import sys; sys.argv", Unsupported, "`sys.argv` is not available"),
        ("def f(): math.sqroot(2)", Unsupported, "`math.sqroot`"),
        ("import random as r; r.seed(1)", Unsupported, "`--seed`"),
        ("from . import a", Unsupported, "the module `.`"),
        ("async def f(): pass", Unsupported, "`async`"),
        ("b'a'", Unsupported, "`bytes`"),
        ("'a'.encode()", Unsupported, "`encode`"),
        ("1j", Unsupported, "`complex`"),
        ("'\\ud800'", Unsupported, "surrogate"),
        ("'\\N{DEGREE SIGN}'", Unsupported, "Type the character itself"),
        ("f'{1}\\N{DEGREE SIGN}'", Unsupported, "Type the character itself"),
        ("id(1)", Unsupported, "`a is b`"),
        ("open('a')", Unsupported, "`open`"),
        ("class A(metaclass=type): pass", Unsupported, "metaclass"),
        ("(lambda: 1).__code__", Unsupported, "look inside"),
        ("f'{'a'}'", Unsupported, "3.12"),
        ("type X = int", Unsupported, "3.12"),
        ("def f(total): return totl", UnknownName, "Did you mean `total`?"),
        ("x = true", UnknownName, "Did you mean `True`?"),
        ("deque()", UnknownName, "Write `from collections import deque`"),
        ("heapq.heappop([])", UnknownName, "Write `import heapq`"),
        ("_define('a', 'b')", UnknownName, "not defined"),
        ("type([1]) == 'list'", StarlarkHabit, "Write `isinstance([1], list)`."),
        ("type(1) not in ('string', 'int')", StarlarkHabit, "isinstance(1, (str, int))"),
        ("'ab'.elems()", StarlarkHabit, "Write `list('ab')`."),
        ("x = (1", Syntax, ""),
    ] {
        let mut printed = Printed::default();
        let failure = load(&format!("print('ran')\n{line}"), CallLimits::default(), &mut printed).err().expect(line);
        assert!(failure.is_refusal() && printed.0.is_empty() && failure.to_string().contains(says), "{failure}");
        assert_eq!((failure.kind, failure.line), (kind, Some(2)), "{line}");
    }
}

#[test]
fn what_cpython_calls_a_syntax_error_is_one_here() {
    let texts = [
        "return",
        "break",
        "def f(): continue",
        "yield",
        "def f(a, a): pass",
        "def f(a=1, b): pass",
        "print(a=1, a=2)",
        "nonlocal x",
        "def f():\n nonlocal x",
        "def f(x):\n global x",
        "def f():\n x = 1\n global x",
        "*a = 1",
        "*a, *b = 1",
        "x = *[1]",
        "1 = 2",
        "del 1",
        "def f(): [(yield) for _ in 'a']",
        "def f(): from math import *",
        "f'{1!x}'",
        "try: pass\nexcept: pass\nexcept KeyError: pass",
        "match 1:\n case a: pass\n case 1: pass",
        " x = 1",
        "print 1",
        "match 1:\n case [a, a]: pass",
        "match 1:\n case [a] | [b]: pass",
        "match 1:\n case a | 1: pass",
        "01",
        "[i := 0 for i in 'a']",
        "class A: [x := 1 for _ in 'a']",
        "match 1:\n case {1: a, 1: b}: pass",
        "None = 1",
    ]
    .map(String::from);
    for (text, theirs) in texts.iter().zip(cpython(&texts)) {
        assert!(theirs.contains("SyntaxError") || theirs.contains("IndentationError"), "{text}");
        let failure = load(text, CallLimits::default(), &mut Printed::default()).err();
        assert_eq!(failure.map(|failure| failure.kind), Some(Syntax), "{text}");
    }
}

#[test]
fn a_lazy_result_that_is_used_as_a_list_gets_a_hint() {
    for text in
        ["zip('a')[0]", "len(map(str, 'a'))", "{}.keys() + [1]", "reversed('a').sort()", "reversed(enumerate('a'))"]
    {
        let failure = load(text, CallLimits::default(), &mut Printed::default()).err().unwrap();
        assert!(failure.hint.unwrap().contains("wrap it in `list(...)`"), "{text}");
    }
}

#[test]
fn every_name_of_a_library_module_is_one_of_cpythons() {
    let checks = library_modules()
        .unwrap()
        .into_iter()
        .map(|(module, names)| format!("from {module} import {}", names.join(", ")));
    let checks: Vec<String> = checks.collect();
    assert_eq!(cpython(&checks), vec![""; 15]);
}

#[test]
fn a_literal_is_read_without_running_anything() {
    let read = |text| read_literal(text).map(|value| value.repr()).map_err(|failure| failure.message);
    assert_eq!(
        read(" [1, -2.5, ('a',), {None: {True}}, -0x1_0000_0000_0000_0000] ").unwrap(),
        r#"[1, -2.5, ("a",), {None: {True}}, -18446744073709551616]"#
    );
    assert_eq!(read("[A, 1]").unwrap_err(), "`A` is not a literal");
    assert_eq!(read("2 ** 99").unwrap_err(), "`2 ** 99` is not a literal");
    assert_eq!(read("").unwrap_err(), "expected one expression");
}
