//! The migration of programs that were written for Starlark.

use superstep_language::migrate_from_starlark;

use crate::oracle::ours;

#[test]
fn old_habits_are_rewritten_to_mean_what_they_meant() {
    for (old, printed) in [
        (
            "print(type([]) == 'list', type('') != \"string\", type(None) in ['int', 'NoneType'], 'int' == type(True))",
            "True False True False",
        ),
        ("print([c for c in 'ab'.elems()], ('a' + 'b').codepoints())", "['a', 'b'] [97, 98]"),
        ("d = {1: 2}\nprint(d.keys() + d.values(), d.items()[0], len(zip(d, reversed([1]))))", "[1, 2] (1, 2) 1"),
        ("e = enumerate('a'.elems())\nprint(e, e, filter(None, [0]) or map(str, [1]))", "[(0, 'a')] [(0, 'a')] ['1']"),
        ("d = {1: 2, 3: 4}\nfor k in d.keys():\n    d.pop(k)\nprint(d)", "{}"),
        ("a = [1, 2]\nfor i, x in enumerate(a):\n    a[1] = 9\n    print(x, end='')\nprint()", "12"),
        (
            "def output(a, b):\n    return [output(0, 0)] if a else b\ndef f(output=output):\n    return output\n\
             my_output, idle = 1, 2\nprint(output(1, 2), f(output=idle), dict(output=my_output), f()(0, 3))",
            "[0] 2 {'output': 1} 3",
        ),
    ] {
        let new = migrate_from_starlark(old);
        assert_eq!(ours(&new).trim_end(), printed, "{new}");
        assert_eq!(migrate_from_starlark(&new), new);
    }
}

#[test]
fn all_else_is_left_as_it_is() {
    for text in [
        "for k, v in d.items():\r\n    print(k)  # type(x) == 'list'\r\n",
        "print(sorted(d.keys()), [x for x in zip(a, b)], 'd.keys()')",
        "def map(x): return x\nmap(1)[0]",
        "def f():\n    output = 1\n    return x.idle",
        "zip(a, b",
    ] {
        assert_eq!(migrate_from_starlark(text), text);
    }
}
