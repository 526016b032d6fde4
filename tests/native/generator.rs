//! Seeded programs of all three models. Most run to their end, and some overflow, change type or fail.

use superstep_base::Random;

const TOP: &str = "\
import math
from collections import Counter, defaultdict
AGGREGATORS = {'total': 'sum', 'low': 'min', 'all': ([], lambda a, b: a + b)}
TABLE = {0: 1.5, 1: 2, 'k': 3}
def clamp(x, most=9):
    if x > most:
        return most
    return x
def steps(n):
    count = 0
    while n > 1 and count < 4:
        n, count = n // 2, count + 1
    return count
";

/// Each `<kind>` in a form is filled in with one of that kind's forms. The first two of a kind hold no other kind
/// but `leaf`, and end the recursion. `x`, `y` and `z` are numbers, `l` a list, `s` a set and `d` a dict.
#[rustfmt::skip]
const FORMS: &[(&str, &[&str])] = &[
    ("small", &["0", "1", "2", "3", "-1", "7", "True", "0.5", "-0.0", "2.0", "inf"]),
    ("num", &[
        "<leaf>", "<leaf>", "<leaf>", "<small>", "(<num> + <num>)", "(<num> - <num>)", "(<num> * <num>)", "(<num> / 3)",
        "(<num> // 2)", "(<num> % 5)", "(-<num>)", "abs(<num>)", "min(<num>, <num>)", "max(<num>, <num>, <num>)",
        "(<num> if <test> else <num>)", "(<num> or <num>)", "(<num> and <num>)", "sum(<list>)", "len(<items>)",
        "min(<list>, default=<num>)", "max([<num>, *<items>])", "min([<num>] + <list>)", "clamp(<num>)",
        "sum(w * <num> for w in <items> if w > <num>)", "max((w - x for w in <items>), default=<small>)",
        "min(<items>, key=lambda w: (abs(w - <num>), w), default=0)", "clamp(most=<num>, x=<num>)", "steps(<num>)",
        "(<list> + [0])[<index>]", "(<num>, <num>)[<test>]", "TABLE.get(<num>, 0)", "d.get(<num>, 1)", "<list>.count(<num>)",
        "Counter(<items>)[<num>]", "round(math.tanh(<num>), 2)", "(<test>)",
    ]),
    ("index", &["0", "-1"]),
    ("test", &[
        "<leaf> > 1", "<leaf> == 0", "<num> < <num>", "<num> >= <num>", "<num> != <num>", "0 < <num> <= <num>",
        "not <test>", "(<test> and <test>)", "(<test> or <test>)", "<num> in <items>", "bool(<items>)",
        "any(w > <num> for w in <items>)", "all(<list>)", "(<num>, 1) < (<num>, <num>)", "<list> == <list>",
        "isinstance(<num>, int)", "y is not None",
    ]),
    ("list", &[
        "l", "[<leaf>, 2]", "<inbox>", "<inbox>", "[]", "[w + <num> for w in <items>]", "sorted(<items>)", "<list>[1:]",
        "<list>[:-1]", "sorted(<items>, key=abs, reverse=True)", "(<list> + <list>)", "list(range(steps(<num>)))",
        "[a * b for a, b in zip(<items>, <items>)]", "[i for i, w in enumerate(<items>) if w]", "list(d.values())",
    ]),
    ("items", &[
        "s", "d", "<list>", "<list>", "<list>", "set(<list>)", "tuple(<items>)", "(s | {<num>})", "(set(<list>) & s)",
        "(s - set(<list>))", "s.intersection(<list>)", "{w: 1 for w in <items>}",
    ]),
    ("var", &["x", "y", "z"]),
    ("line", &[
        "<var> = <leaf>", "<var> += 1", "<var> = <num>", "<var> += <num>", "x = min(x, <num>)", "y = max(<num>, y)",
        "z = z + <num>", "x, y = y, <num>", "l.append(<num>)", "s.add(<num>)", "s.discard(<num>)", "d[<num>] = <num>",
        "d[z] = d.get(z, 0) + <num>", "l += [<num>]", "l = <list>[:5]", "l.sort()", "s -= {<num>}", "<act>", "<act>", "<act>",
        "if <test>:\n\t<block>", "if <test>:\n\t<block>\nelif <test>:\n\t<block>\nelse:\n\t<block>",
        "for z in <looped>:\n\t<block>", "for z in <looped>:\n\t<block>", "for z in <looped>:\n\t<block>\n\tif <test>:\n\t\t<exit>\n\t<line>",
        "for z in <looped>:\n\tif z < x:\n\t\tx = z", "for z in <looped>:\n\tif z in d:\n\t\td[z] += y\n\telse:\n\t\td[z] = 1",
        "for z in <looped>:\n\tif z > y:\n\t\tbreak\nelse:\n\t<block>", "i = 0\nwhile i < min(<num>, 3):\n\ti += 1\n\ty += <num>",
    ]),
    ("looped", &["<inbox>", "<inbox>", "list(<items>)[:4]", "range(2)"]),
    ("exit", &["continue", "break", "continue"]),
    ("block", &["<line>", "<line>", "<line>\n<line>", "<line>\n<line>\n<line>"]),
    ("odd", &[
        "x = x * 4611686018427387904 * 2", "y = 9007199254740993 / (x + 1)", "x = 1 // y", "z = None", "print(x)", "y = d[x]",
        "x = inf - inf", "l = [l, l]", "y = len(f'{x}')", "z = 9223372036854775807", "for z in l:\n\tif len(l) < 6: l.append(z)",
    ]),
    ("merged", &[
        "a + b", "min(a, b)", "max(b, a)", "a if a > b else b", "a or b", "a - b", "(a + b) / 2", "b", "a // b",
    ]),
];

const VERTEX_LEAVES: &[&str] = &["x", "y", "z", "v.superstep", "len(v.edges)", "v.in_degree", "v.aggregated('total')"];
const VERTEX_ACTS: &[&str] = &[
    "v.aggregate('total', <num>)",
    "v.aggregate('low', <num>)",
    "v.aggregate('all', [<num>])",
    "x = v.random()",
    "v.work(len(l))",
];
const PREGEL_ACTS: &[&str] = &[
    "v.send_to_neighbors(<num>)",
    "v.send(v.id, <num>)",
    "v.vote_to_halt()",
    "v.value = <num>",
    "for e in v.edges:\n\tv.send(e.target, <num>)",
    "for e in v.edges:\n\tv.send(e.target, e.value + <num>)",
    "for e in v.edges:\n\tz = <num>\n\tv.send(e.target, z)",
    "for e in v.in_edges:\n\tif e.weight > <num>:\n\t\tv.send(e.source, x)",
    "for n in v.neighbors:\n\tv.send(n, y)\n\tv.send(v.id, n < v.id)",
    "for e in v.in_edges:\n\tv.send(e.source, <num>)",
    "for e in v.in_edges:\n\tz = <num>\n\tv.send(e.source, z + 1)",
    "for n in list(v.neighbors)[1:] + [v.id]:\n\tv.send(n, <num>)",
    "x += sum(e.weight for e in v.edges)",
];

pub struct ProgramGenerator {
    random: Random,
    /// The forms that depend on the function which is being written.
    own: Vec<(&'static str, Vec<&'static str>)>,
}

impl ProgramGenerator {
    pub fn new(random: Random) -> Self {
        Self { random, own: Vec::new() }
    }

    pub fn program(mut self) -> String {
        let first = self.pick(&["len(v.edges)", "v.in_degree / 2", "inf if v.edges else 0", "v.out_degree > 1"]);
        let merged = self.fill("<merged>", 1);
        let functions = match self.random.below(4) {
            0 => self.gas(&merged),
            1 => self.graphx(&merged),
            _ => self.pregel(&merged),
        };
        format!("{TOP}def init(v): return {first}\n{functions}").replace('\t', "    ")
    }

    fn pregel(&mut self, merged: &str) -> String {
        let acts = [VERTEX_ACTS, PREGEL_ACTS, PREGEL_ACTS].concat();
        let (kept, read) = [("x", "v.value"), ("[x, l[:3]]", "v.value[0] if isinstance(v.value, list) else v.value")]
            [self.random.below(2)];
        let body =
            self.body(&format!("x = {read}"), (VERTEX_LEAVES, &acts, "messages"), &format!("<act>\nv.value = {kept}"));
        let combine =
            if self.random.below(2) == 0 { format!("def combine(a, b): return {merged}\n") } else { String::new() };
        format!("def compute(v, messages):\n{body}{combine}")
    }

    fn gas(&mut self, merged: &str) -> String {
        let [gather_edges, scatter_edges] = [(); 2].map(|()| self.pick(&["in", "out", "all", "in", "none"]));
        let ends = [
            "x",
            "y",
            "e.other_value",
            "e.source_value",
            "e.target_value",
            "e.value",
            "e.source_degree",
            "(e.source < e.other)",
        ];
        let [gather, scatter] = ["e.other_value", "old"].map(|first| {
            let leaves = &ends[..2 + self.random.below(7)];
            self.body(&format!("x = {first}"), (leaves, &["pass"], "l[:2]"), "return <num>")
        });
        let apply = self.body("x = v.value + (total or 0)", (VERTEX_LEAVES, VERTEX_ACTS, "[x, 1]"), "v.value = <num>");
        format!(
            "GATHER_EDGES, SCATTER_EDGES = '{gather_edges}', '{scatter_edges}'\ndef merge(a, b): return {merged}\n\
             def gather(v, e):\n{gather}def apply(v, total):\n{apply}def scatter(v, e, old):\n{scatter}"
        )
    }

    fn graphx(&mut self, merged: &str) -> String {
        let direction = self.pick(&["either", "out", "in", "both"]);
        let vprog = self.body("x = value + message", (VERTEX_LEAVES, VERTEX_ACTS, "[value, message]"), "return <num>");
        let returned = self.pick(&[
            "return [(t.dst, <num>)] if <test> else []",
            "if t.src_value < t.dst_value - 1:\n\treturn [(t.src, x), (t.dst, <num>)]",
            "return [(t.src, w) for w in <list>[:2] if w > t.value]",
        ]);
        let send = self.body("x = t.src_value", (&["x", "y", "t.dst_value", "t.value"], &["pass"], "l[:2]"), returned);
        format!(
            "INITIAL_MESSAGE, ACTIVE_DIRECTION = 0, '{direction}'\ndef merge_msg(a, b): return {merged}\n\
             def vprog(id, value, message, v):\n{vprog}def send_msg(t):\n{send}"
        )
    }

    fn body(
        &mut self,
        first: &str,
        (leaves, acts, inbox): (&[&'static str], &[&'static str], &'static str),
        last: &str,
    ) -> String {
        self.own = vec![("leaf", leaves.to_vec()), ("act", acts.to_vec()), ("inbox", vec![inbox])];
        let odd = if self.random.below(8) == 0 { "if <test>:\n\t<odd>\n" } else { "" };
        let lines = "<line>\n".repeat(self.random.below(5));
        self.fill(
            &format!(
                "\t{first}\n\ty, z, l, s, d = 1, 0.5, [2], {{1}}, {{}}\n{}\n",
                indented(&format!("{lines}{odd}{last}"))
            ),
            4,
        )
    }

    fn pick(&mut self, forms: &[&'static str]) -> &'static str {
        forms[self.random.below(forms.len())]
    }

    fn fill(&mut self, form: &str, depth: usize) -> String {
        let (mut text, mut rest) = (String::new(), form);
        while let Some((before, after)) = rest.split_once('<') {
            text += before;
            let kind = after.split_once('>').map_or("", |(kind, _)| kind);
            let own = self.own.iter().find(|own| own.0 == kind).map(|own| own.1.clone());
            let Some(forms) = own.or_else(|| FORMS.iter().find(|it| it.0 == kind).map(|it| it.1.to_vec())) else {
                (text, rest) = (text + "<", after);
                continue;
            };
            let is_recursive = ["num", "test", "list", "items", "line", "block", "looped"].contains(&kind);
            let form = self.pick(&forms[..if depth == 0 && is_recursive { 2 } else { forms.len() }]);
            let indent: String = text.rsplit('\n').next().unwrap().chars().take_while(|&c| c == '\t').collect();
            let depth = depth.saturating_sub(usize::from(is_recursive && kind != "block"));
            text += &self.fill(form, depth).replace('\n', &format!("\n{indent}"));
            rest = &after[kind.len() + 1..];
        }
        text + rest
    }
}

fn indented(lines: &str) -> String {
    format!("\t{}", lines.replace('\n', "\n\t"))
}
