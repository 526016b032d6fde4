//! Limits end a call quickly, at an exact place, whatever it does to hide.

use superstep_language::{CallLimits, Failure, FailureKind, NoEmbedder};

use crate::oracle::load;

const SMALL: CallLimits = CallLimits { steps: 50_000, depth: 1000, bytes: 1 << 20 };

fn failure(text: &str, limits: CallLimits) -> Box<Failure> {
    load(text, limits, &mut NoEmbedder).err().unwrap_or_else(|| panic!("{text} must fail"))
}

#[test]
fn one_huge_operation_is_stopped_before_it_starts() {
    for text in [
        "2 ** 10 ** 9",
        "3 ** 10 ** 30",
        "[0] * 10 ** 10",
        "'a' * 10 ** 10",
        "1 << 10 ** 12",
        "list(range(10 ** 10))",
        "'a'.center(10 ** 10)",
        "format(1, '999999999999')",
        "'%.999999999f' % 1",
        "('a' * 99999).replace('', 'b' * 99999)",
        "('a' * 99999).join([''] * 99999)",
        "pow(3, 1 << 10 ** 6, (1 << 10 ** 6) + 1)",
        "math.isqrt(1 << 10 ** 8)",
    ] {
        let failure = failure(text, CallLimits::default());
        assert!(matches!(failure.kind, FailureKind::Memory | FailureKind::Steps), "{text}: {failure}");
        assert_eq!(failure.line, Some(1));
    }
}

#[test]
fn built_in_loops_count_too() {
    let doubled = "a = b = ()\nfor _ in range(99): a, b = (a, a), (b, b) if b else ((), ())\n";
    for text in [
        "sum(range(10 ** 15))",
        "any(iter(int, 1))",
        "-1.5 in range(10 ** 15)",
        "next(filter(None, iter(int, 1)))",
        "import itertools; max(itertools.count())",
        "a = [0]; a.extend(iter(a))",
        "math.factorial(10 ** 9)",
        &format!("{doubled}hash(a)"),
        &format!("{doubled}repr(a)"),
        &format!("{doubled}a == b"),
        "{i * (2 ** 61 - 1) for i in range(9000)}",
    ] {
        assert!(matches!(failure(text, SMALL).kind, FailureKind::Memory | FailureKind::Steps), "{text}");
    }
}

#[test]
fn the_step_limit_is_exact_and_cannot_be_caught() {
    let text = |turns| format!("try:\n for i in range({turns}): pass\nexcept BaseException: pass\nfinally: pass");
    assert!(load(&text(49_999), SMALL, &mut NoEmbedder).is_ok());
    let failure = failure(&text(50_000), SMALL);
    assert_eq!(failure.message, "this `for` loop took the call past the limit of 50,000 steps");
}

#[test]
fn the_step_limit_names_the_loop_that_does_not_end() {
    let helper = "def helper():\n n = 9\n while n: n -= 1\n";
    for (text, line) in [
        ("for i in range(3):\n while True:\n  for j in range(50): helper()", 5),
        ("while True:\n for i in range(10 ** 9):\n  helper()", 5),
        ("def f():\n while 1: pass\nwhile 1: sorted([1], key=lambda _: f())", 5),
        ("import itertools\nfor i in itertools.count(): pass", 5),
    ] {
        assert_eq!(failure(&format!("{helper}{text}"), SMALL).line, Some(line), "{text}");
    }
}

#[test]
fn only_what_is_reachable_counts_as_memory() {
    for text in [
        "for i in range(9000):\n a = [[0] * 99]\n a.append(a)",
        "sum(len([0] * 99) for i in range(5000))",
        "sorted(range(5000), key=lambda i: len([0] * 99))",
    ] {
        assert!(load(text, SMALL, &mut NoEmbedder).is_ok(), "{text}");
    }
    for text in
        ["a = []\nwhile True: a.append([0] * 99)", "s = 'a'\nwhile True: s += s", "d = {}\nwhile 1: d[len(d)] = 1"]
    {
        let failure = failure(text, SMALL);
        assert_eq!(
            (failure.message.as_str(), failure.line),
            ("this line took the call past the limit of 1 MB", Some(2))
        );
    }
}

#[test]
fn nothing_overflows_a_small_stack() {
    let nested = "a = b = None\nfor _ in range(20000): a, b = (a,), (b,)\n";
    let texts = [
        "def f(): f()\nf()".to_owned(),
        "def f(): return sum(f() for _ in 'a')\nf()".to_owned(),
        "class A:\n def __repr__(self): return f'{[self]}'[:] + str([A()])\nrepr(A())".to_owned(),
        "class A:\n def __getattr__(self, name): return self.other\nA().x".to_owned(),
        "class A: pass\nA.__call__ = A()\nA()()".to_owned(),
        "a = []; a.append(a); b = []; b.append(b); a == b".to_owned(),
        "a = iter([1])\nfor _ in range(9999): a = map(int, a)\nnext(a)".to_owned(),
        "import copy\na = []\nfor _ in range(9999): a = [a]\ncopy.deepcopy(a)".to_owned(),
        "A = object\nfor _ in range(9999):\n class A(A): pass".to_owned(),
        format!("{nested}repr(a)"),
        format!("{nested}a < b"),
        format!("{nested}hash(a)"),
        format!("{nested}isinstance(1, a)"),
    ];
    let run = move || {
        texts
            .iter()
            .for_each(|text| assert_eq!(failure(text, CallLimits::default()).kind, FailureKind::Depth, "{text}"))
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(run).unwrap().join().unwrap();
}

#[test]
fn a_long_traceback_keeps_its_ends() {
    let failure = failure("def f(n): f(n + 1)\nf(0)", SMALL);
    assert!(failure.traceback_text().contains("[988 more calls]"));
    assert_eq!(failure.traceback.last().unwrap().locals, [("n".to_owned(), "998".to_owned())]);
}

#[test]
fn deep_text_is_refused_with_its_line_and_the_deepest_that_is_allowed_runs() {
    let shapes = |n: usize| {
        [
            "(".repeat(n / 7) + "1" + &")".repeat(n / 7),
            "1".to_owned() + &" + 1".repeat(n),
            "-".repeat(n) + "1",
            "1".to_owned() + &" ** 1".repeat(n),
            "(1)".to_owned() + &".real".repeat(n),
            "lambda a, b: ".repeat(n / 3) + "1",
            ("1 if 0 else ".repeat(n / 200) + "lambda a, b: ").repeat(100) + "1",
            "1 if 0 else ".repeat(n / 2) + "1",
            "[1".to_owned() + &" for a, in ['a']".repeat(n / 4) + "]",
        ]
    };
    for (deepest, too_deep) in shapes(390).iter().zip(shapes(20_000)) {
        assert!(load(deepest, SMALL, &mut NoEmbedder).is_ok(), "{deepest}");
        let refusal = failure(&format!("'''\n'''\n{too_deep}\n"), SMALL);
        assert_eq!((refusal.kind, refusal.line), (FailureKind::TooLarge, Some(3)));
    }
    let long = format!("a = [{}]\nif a: pass\n{}", "-1, ".repeat(20_000), "elif a == 1: pass\n".repeat(2000));
    assert!(load(&long, SMALL, &mut NoEmbedder).is_ok());
}

#[test]
fn a_long_loop_body_costs_more_steps() {
    let text = |statements| format!("def f(x):\n for _ in range(5000):\n{}f(0)", "  x += 1\n".repeat(statements));
    assert!(load(&text(100), SMALL, &mut NoEmbedder).is_ok());
    assert_eq!(failure(&text(5000), SMALL).kind, FailureKind::Steps);
}
