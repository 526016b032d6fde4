//! Random programs. Each is a grammar's expansion, in which `$X` stands for one of the rule X's choices.

use superstep_base::Random;

/// The first choices of a rule, up to its count, name no rule that could recur.
const RULES: &[(char, usize, &[&str])] = &[
    (
        'I',
        12,
        &[
            "0",
            "1",
            "-1",
            "2",
            "3",
            "-7",
            "True",
            "a",
            "b",
            "c",
            "2**62",
            "-10**20",
            "($I $O $I)",
            "($I $O $I)",
            "(-$I)",
            "(~$I)",
            "len($L)",
            "($I if $B else $I)",
            "$L[$I]",
            "sum($L)",
            "min($I, $I)",
            "max($L)",
            "int($F)",
            "round($F)",
            "d.get($I, $I)",
            "d[$I]",
            "(b := $I)",
            "($I and $I)",
            "($I or $I)",
            "helper($I, y=$I)",
            "helper(*$L[:2])",
            "$T.count($T)",
            "$T.find($T)",
            "($I << $I % 70)",
            "($I >> $I % 70)",
            "($I ** ($I % 4))",
            "(lambda: $I)()",
            "p.x",
            "$L.pop()",
            "abs($I)",
            "hash(($I, $I))",
            "next(gen($I), 0)",
        ],
    ),
    ('O', 8, &["+", "-", "*", "//", "%", "&", "|", "^"]),
    (
        'F',
        7,
        &[
            "0.5",
            "-2.25",
            "1e18",
            "-0.0",
            "0.1",
            "x",
            "inf",
            "($F + $N)",
            "($N - $F)",
            "($F * $N)",
            "($N / $N)",
            "($F // $N)",
            "($N % $F)",
            "float($I)",
            "round($F, $I % 5 - 2)",
            "abs($F)",
            "math.sqrt($N)",
        ],
    ),
    ('N', 2, &["$I", "$F"]),
    ('C', 6, &["<", "<=", "==", "!=", ">", ">="]),
    (
        'B',
        3,
        &[
            "True",
            "a",
            "s",
            "($N $C $N)",
            "($I $C $I $C $I)",
            "(not $B)",
            "($B and $B)",
            "($B or $B)",
            "($I in $L)",
            "($I not in d)",
            "($L $C $L)",
            "($T $C $T)",
            "($T in $T)",
            "any($B for c in $L)",
            "(set($L) $C set($L))",
            "(p is None)",
            "(($I, $F) $C ($I, $N))",
        ],
    ),
    (
        'T',
        4,
        &[
            "''",
            "'ab'",
            "'é, b'",
            "s",
            "str($I)",
            "repr($L)",
            "($T + $T)",
            "$T[$I:$I]",
            "$T[::-1]",
            "f\"{$I:>4}{$F:.3g}\"",
            "('%5.1f|%s' % ($F, $T))",
            "$T.join(map(str, $L))",
            "$T.replace($T, $T, 2)",
            "$T.upper()",
            "$T.strip($T)",
            "format($F, ',')",
        ],
    ),
    (
        'L',
        3,
        &[
            "[]",
            "[3, 1, 2]",
            "items",
            "[$I, $I]",
            "[*$L, $I]",
            "($L + $L)",
            "$L[$I:]",
            "$L[:$I:$I]",
            "[$I for a in $L if $B]",
            "sorted($L)",
            "sorted($L, key=lambda c: $I, reverse=True)",
            "list(range($I % 5))",
            "list(d)",
            "list(gen($I))",
            "sorted({*$L} ^ {*$L})",
            "[a - c for a, c in zip($L, $L)]",
            "[f() for f in [lambda: c for c in $L]]",
            "list({c: 1 for c in $L})",
        ],
    ),
    ('V', 3, &["a", "b", "c", "items[$I]", "d[$I]", "p.x"]),
    (
        'S',
        8,
        &[
            "$V = $I",
            "$V $O= $I",
            "x = $F",
            "s = $T[:20]",
            "items = $L[:6]",
            "print($I, $F, $B)",
            "print($T, $L)",
            "$V, $V = $I, $I",
            "a, *items = $L[:6]",
            "items[$I:$I] = $L[:2]",
            "del $V",
            "items.append($I)",
            "assert $B, $T",
            "raise KeyError($I)",
            "return $I",
            "if $B:$K",
            "if $B:$K\nelif $B:$K\nelse:$K",
            "for $V in $L[:3]:$J",
            "for c in gen($I):$J\nelse:$K",
            "while next(turns, 0) and $B:$J",
            "try:$K\nexcept (KeyError, IndexError) as error:\n print(repr(error))$K\nelse:$K",
            "try:$K\nfinally:$K",
            "try:$K\nexcept Exception as error:\n print(repr(error))",
            "with Context($B) as c:$K",
            "def inner(a=$I):\n nonlocal b$K\nprint(inner())",
            "match $L:\n case [a, 1]:$M\n case [b, *_] if $B:$M",
        ],
    ),
    (
        'X',
        2,
        &[
            "break",
            "continue",
            "if $B: break",
            "try:$J\nfinally:$J",
            "try:$J\nexcept ArithmeticError as error:$J",
            "with Context(1):$J",
        ],
    ),
];

const START: &str = "class Context:
 def __init__(self, swallow): self.swallow, self.x = swallow, 1
 def __enter__(self): return 4
 def __exit__(self, kind, error, traceback):
  print('exit', kind)
  return self.swallow
def helper(x=1, y=2): return x - y
def gen(n):
 for i in range(n % 4): yield i * n
";

fn block(random: &mut Random, depth: usize, rules: &str) -> String {
    let statements = rules.chars().map(|rule| expand(random, &format!("${rule}"), depth));
    statements.flat_map(|statement| statement.lines().map(|line| format!("\n {line}")).collect::<Vec<_>>()).collect()
}

fn expand(random: &mut Random, template: &str, depth: usize) -> String {
    let mut parts = template.split('$');
    let mut out = parts.next().unwrap().to_owned();
    for part in parts {
        out += &match part.chars().next().unwrap() {
            'K' => block(random, depth, "SS"),
            'J' => block(random, depth, "SXS"),
            'M' => block(random, depth, "S").replace('\n', "\n "),
            rule => {
                let (_, simple, choices) = RULES.iter().find(|known| known.0 == rule).unwrap();
                let count = if depth == 0 || random.below(4) == 0 { *simple } else { choices.len() };
                let choice = choices[random.below(count)];
                expand(random, choice, depth.saturating_sub(1))
            }
        };
        out += &part[1..];
    }
    out
}

pub fn program(random: &mut Random) -> String {
    let mut text = START.to_owned() + "def main(a, b, c, x, s, items, d, p, turns):";
    for _ in 0..5 {
        let guarded = "try:$K\nexcept Exception as error:\n print(type(error).__name__, error)";
        text += &format!("\n{}", expand(random, guarded, 3)).replace('\n', "\n ");
    }
    text + "\n return a, b, c, x, s, items, d, p.x\n\
        print(main(5, -3, 2, 1.5, 'b', [4, 0, -1], {1: 2, 0: 7}, Context(0), iter([1] * 6)))\n"
}
