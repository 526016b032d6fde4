//! Host objects, values, freezing, tracing and suspension.

use superstep_base::{Error, Value};
use superstep_language::*;

const MEMBERS: &[HostMember] = &[
    HostMember::settable("value"),
    HostMember::attribute("id"),
    HostMember::method("send(message, times=1)"),
    HostMember::method("sync()"),
    HostMember::method("crash()"),
];
const NODE: Object = Object::Host(HostObject::new(0, 7));

#[derive(Default)]
struct TestVertex {
    value: Option<KeptObject>,
    sent: Vec<(Value, Option<usize>)>,
    lines: Vec<String>,
}

impl Embedder for TestVertex {
    fn get(&mut self, machine: &mut VirtualMachine, object: HostObject, member: usize) -> Result<Object, Interrupt> {
        Ok(if member == 0 { machine.kept(self.value.unwrap()) } else { Object::Int(object.index().into()) })
    }

    fn set(&mut self, machine: &mut VirtualMachine, _: HostObject, _: usize, value: Object) -> Result<(), Interrupt> {
        self.value = Some(machine.keep(value));
        Ok(())
    }

    fn call(
        &mut self,
        machine: &mut VirtualMachine,
        _: HostObject,
        member: usize,
        given: &[Object],
    ) -> Result<Object, Interrupt> {
        match member {
            2 => {
                let sent = (machine.to_value(given[0])?, machine.line());
                self.sent.extend(std::iter::repeat_n(sent, given[1].as_int().unwrap_or(1) as usize));
                Ok(Object::None)
            }
            3 => Err(Interrupt::Suspend),
            _ => Err(Error::fail("crashed").into()),
        }
    }

    fn random(&mut self) -> Result<f64, Interrupt> {
        Ok(0.75)
    }

    fn line(&mut self, machine: &mut VirtualMachine, line: usize) -> Result<(), Interrupt> {
        let shown = machine.locals().into_iter().map(|(name, object)| format!(" {name}={}", machine.brief(object, 20)));
        self.lines.push(format!("{line}@{}{}", machine.depth(), shown.collect::<String>()));
        Ok(())
    }
}

fn load(text: &str) -> Module {
    let options = LoadOptions { host_types: &[HostType { name: "node", members: MEMBERS }], ..LoadOptions::default() };
    Module::load(SyntaxTree::parse("my.py", text).unwrap(), options, &mut NoEmbedder).unwrap()
}

/// Calls a function on a new machine.
fn call(module: &Module, name: &str, arguments: &[Value]) -> Fallible<Value> {
    let mut machine = module.machine();
    let arguments = arguments.iter().map(|value| machine.to_object(value)).collect::<Fallible<Vec<_>>>()?;
    let result = machine.call(&mut TestVertex::default(), module.global(name).unwrap(), &arguments)?;
    machine.to_value(result)
}

fn failure_of(text: &str) -> Box<CallFailure> {
    let module = load(text);
    module.machine().call(&mut TestVertex::default(), module.global("f").unwrap(), &[NODE]).unwrap_err()
}

#[test]
fn host_objects_have_attributes_and_methods() {
    let module = load(
        "def f(node):\n node.value = [node.id]\n for i in range(20000): [i, [i]]\n node.send(node.value, times=2)\n \
         node.value.append(1)\n send = node.send\n send(message=node.value)",
    );
    let mut node = TestVertex::default();
    module.machine().call(&mut node, module.global("f").unwrap(), &[NODE]).unwrap();
    let sent: Vec<String> = node.sent.iter().map(|(value, line)| format!("{value} {line:?}")).collect();
    assert_eq!(sent, ["[7] Some(4)", "[7] Some(4)", "[7, 1] Some(7)"]);
}

#[test]
fn misuse_of_a_host_object_is_explained() {
    assert_eq!(failure_of("def f(node): node.valu").hint.as_deref(), Some("Did you mean `value`?"));
    assert_eq!(failure_of("def f(node): node.id = 1").message, "attribute 'id' of 'node' objects is not writable");
    assert_eq!(failure_of("def f(node): node.send()").hint.as_deref(), Some("Call it as `send(message, times=1)`."));
    let stopped = failure_of("def f(node):\n try: node.crash()\n except BaseException: pass");
    assert_eq!(Error::from(stopped).to_string(), "my.py:2: crashed");
}

const TYPES: &str = "
from collections import *
from dataclasses import dataclass
from enum import Enum, Flag, IntEnum
Pair = namedtuple('Pair', 'a b')
Kind, Bits, Level = Enum('Kind', 'WAVE ECHO'), Flag('Bits', 'A B'), IntEnum('Level', 'LOW')
UNSET = object()
@dataclass(frozen=True)
class Point:
    x: int
class Stack(list):
    def __init__(self, name):
        self.name = name
def make(index):
    start = [5]
    return [Pair(1, [2]), Kind.ECHO, {Point(1): {Kind.WAVE}}, deque([1], 3), Counter('aab'), frozenset([2, 1]),
        defaultdict(list, a=[1]), range(1, 9, 2), slice(2), 10**30, Level.LOW, Bits.A | Bits.B, OrderedDict(a=1),
        {1: 2}.items(), ValueError('no'), Stack('s'), defaultdict(lambda: start), UNSET][index]
def same(index, value):
    made = make(index)
    if index == 16:
        return value['new'] == [5]
    return type(value) is type(made) and repr(value) == repr(made) and (index == 14 or value == made)
";

#[test]
fn values_come_back_with_their_types_in_another_load() {
    let (first, second) = (load(TYPES), load(TYPES));
    let values: Vec<Value> = (0..18).map(|index| call(&first, "make", &[Value::Int(index)]).unwrap()).collect();
    for (index, value) in (0..).zip(&values) {
        let stored: Value = serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap();
        assert_eq!(call(&second, "same", &[Value::Int(index), stored]).unwrap(), Value::Bool(true), "{value}");
    }
    let all = Value::List(values[..7].into());
    let json = r#"[[1,[2]],"ECHO",{"Point(x=1)":["WAVE"]},[1],{"a":2,"b":1},[1,2],{"a":[1]}]"#;
    assert_eq!(serde_json::to_string(&all.json()).unwrap(), json);
    let plain = call(&load("def f(x): return repr(x)"), "f", &[Value::List(values[..2].into())]);
    assert_eq!(plain.unwrap(), "[(1, [2]), 'ECHO']".into());
}

#[test]
fn some_objects_are_not_values() {
    for (made, message) in [
        ("lambda: 1", "cannot hold a function"),
        ("(x for x in [])", "cannot hold a generator"),
        ("(a := [], a.append(a))", "cannot hold itself"),
        ("type('Local', (), {})()", "made during a call"),
        ("[[0] * 3000] * 3000", "4,000,000 items"),
    ] {
        let failure = call(&load(&format!("def f(): return {made}")), "f", &[]).unwrap_err();
        assert!(failure.kind == FailureKind::NotAValue && failure.message.contains(message), "{failure}");
    }
}

#[test]
fn all_that_loading_made_is_frozen() {
    let top = "L, D, G = [1], {}, (x for x in 'a')\nclass A: n = 0\na = A()\n\
        def outer():\n n = 0\n def inner():\n  nonlocal n; n += 1\n return inner\nbump = outer()\n";
    for change in [
        "L.append(2)",
        "L[0] = 2",
        "D[1] = 2",
        "next(G)",
        "A.n = 1",
        "a.x = 1",
        "bump()",
        "seen.add(1)",
        "global L; L = 1",
    ] {
        let failure =
            failure_of(&format!("{top}def f(node, seen=set()):\n try: {change}\n except BaseException: pass"));
        assert!(failure.kind == FailureKind::Frozen && failure.message.contains("share no memory"), "{change}");
    }
}

#[test]
fn a_cache_lasts_for_one_call_and_threads_share_a_module() {
    let module = load(
        "from functools import cache\n@cache\ndef fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)\nfib(5)\n\
         def f(): return fib(80), fib.cache_info().misses",
    );
    std::thread::scope(|threads| {
        for _ in 0..2 {
            threads.spawn(|| {
                let mut machine = module.machine();
                for _ in 0..2 {
                    let result = machine.call(&mut NoEmbedder, module.global("f").unwrap(), &[]).unwrap();
                    assert_eq!(machine.brief(result, 99), "(23416728348467685, 81)");
                    machine.reset();
                }
            });
        }
    });
}

#[test]
fn globals_are_replaced_and_expressions_see_them() {
    let module = load("PARAMS = {'k': 1}\ndef double(x): return 2 * x");
    let bound = module.with_global("PARAMS", &read_literal("{'k': [-2.5, (None, inf)]}").unwrap()).unwrap();
    for (module, expected) in [(module, "2"), (bound, "[-2.5, (None, inf), -2.5, (None, inf)]")] {
        let (module, condition) = module.with_expression("condition", " double(PARAMS[key])", &["key"]).unwrap();
        let mut machine = module.machine();
        let key = machine.new_str("k");
        let result = machine.call(&mut NoEmbedder, condition, &[key]).unwrap();
        assert_eq!(machine.brief(result, 99), expected);
        let refusal = module.with_expression("condition", "doubel(1)", &[]).err().unwrap();
        assert_eq!(refusal.hint.as_deref(), Some("Did you mean `double`?"));
    }
}

#[test]
fn tracing_reports_each_statement_and_takes_the_same_steps() {
    let module =
        load("def g(n):\n yield n\ndef f():\n 'doc'\n for x in g(1):\n  if x: pass\n return sorted([2, 1], key=abs)");
    let (mut machine, mut node, f) = (module.machine(), TestVertex::default(), module.global("f").unwrap());
    machine.call(&mut node, f, &[]).unwrap();
    let steps = machine.steps();
    assert!(node.lines.is_empty());
    machine.set_tracing(true);
    machine.call(&mut node, f, &[]).unwrap();
    assert_eq!(node.lines, ["5@1", "2@2 n=1", "6@1 x=1", "6@1 x=1", "5@1 x=1", "7@1 x=1"]);
    assert_eq!(machine.steps(), steps);
}

#[test]
fn a_call_is_suspended_at_any_depth_and_can_be_copied() {
    let module = load(
        "def rounds(node):\n for i in range(2):\n  yield node.sync()\ndef wrap(node):\n yield from rounds(node)\n\
         class A:\n def __init__(self, node): self.got = [x for x in wrap(node)]\ndef f(node): return A(node).got",
    );
    let (mut machine, mut node) = (module.machine(), TestVertex::default());
    assert_eq!(machine.start(&mut node, module.global("f").unwrap(), &[NODE]).unwrap(), None);
    assert_eq!((machine.line(), machine.depth()), (Some(3), 4));
    assert_eq!(machine.resume(&mut node, Object::Int(1)).unwrap(), None);
    for (mut machine, reply) in [(machine.clone(), 2), (machine, 3)] {
        let result = machine.resume(&mut node, Object::Int(reply)).unwrap().unwrap();
        assert_eq!(machine.brief(result, 99), format!("[1, {reply}]"));
    }
}

#[test]
fn random_draws_from_the_embedder() {
    let module = load("import random\ndef f(): return random.random(), random.randint(1, 4), random.choice('abcd')");
    assert_eq!(call(&module, "f", &[]).unwrap().to_string(), r#"(0.75, 4, "d")"#);
}

#[test]
fn a_failure_has_a_traceback_with_locals() {
    let failure =
        failure_of("def g(d):\n try:\n  return d['b']\n finally:\n  pass\ndef f(node):\n x = {'a': 1}\n g(x)");
    let text = "Traceback (most recent call last):\n  File \"my.py\", line 8, in f\n    g(x)\n  \
        File \"my.py\", line 3, in g\n    return d['b']\nmy.py:3: KeyError: 'b'";
    assert_eq!((failure.to_string().as_str(), failure.columns), (text, Some((9, 15))));
    assert_eq!(failure.traceback[1].locals, [("d".to_owned(), "{'a': 1}".to_owned())]);
}

#[test]
fn a_generator_can_suspend_the_built_in_function_that_runs_it() {
    let module = load(
        "def f(node):\n g = lambda: (node.sync() for _ in 'ab')\n \
         return next(g()), next(g(), 0), g().send(None), sum(g(), start=10), any(g()), list(g()), '-'.join(str(x) for x in g())\n\
         def through_map(node): return list(map(lambda _: node.sync(), 'a'))",
    );
    let (mut machine, mut node) = (module.machine(), TestVertex::default());
    assert_eq!(machine.start(&mut node, module.global("f").unwrap(), &[NODE]).unwrap(), None);
    let result = (1..).find_map(|reply| machine.resume(&mut node, Object::Int(reply)).unwrap()).unwrap();
    assert_eq!(machine.brief(result, 99), "(1, 2, 3, 19, True, [7, 8], '9-10')");
    let failure = machine.start(&mut node, module.global("through_map").unwrap(), &[NODE]).unwrap_err();
    assert_eq!((failure.kind, failure.line), (FailureKind::Unsupported, Some(4)));
}

#[test]
fn a_list_that_a_value_holds_twice_comes_back_as_one_but_two_messages_share_nothing() {
    let module = load(
        "def make():\n row = []\n return {'a': row, 'b': (row,), 'c': []}\n\
         def change(messages):\n messages[0]['a'].append(1)\n return messages",
    );
    let (value, mut machine) = (call(&module, "make", &[]).unwrap(), module.machine());
    let messages = machine.to_list(&[value.clone(), value]).unwrap();
    let result = machine.call(&mut NoEmbedder, module.global("change").unwrap(), &[messages]).unwrap();
    assert_eq!(machine.brief(result, 99), "[{'a': [1], 'b': ([1],), 'c': []}, {'a': [], 'b': ([],), 'c': []}]");
    let chain = load("def f():\n all = [[]]\n for _ in range(99): all.append([all[-1]])\n return all");
    assert!(call(&chain, "f", &[]).unwrap_err().message.contains("64 levels"));
}
