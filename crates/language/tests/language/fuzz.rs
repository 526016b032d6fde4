//! No text and no call of a built-in function panics or hangs.

use superstep_base::{Random, test_seed};
use superstep_language::{CallLimits, NoEmbedder, SyntaxTree, library_modules, migrate_from_starlark};

use crate::generator::program;
use crate::oracle::{cpython, load};

const SMALL: CallLimits = CallLimits { steps: 3000, depth: 100, bytes: 1 << 16 };

fn survive(text: &str, run: impl FnOnce() + std::panic::UnwindSafe) {
    assert!(std::panic::catch_unwind(run).is_ok(), "{text}");
}

#[test]
fn mutated_texts_are_refused_or_run() {
    const WORDS: &str =
        "yield|lambda|class|def|global|nonlocal|del|*|**|:=|super()|__class__|é|\\|\n|\t|\0|'|f'{|(|]|for|None|return";
    let (mut random, words) = (Random::new(test_seed(16)), WORDS.split('|').collect::<Vec<_>>());
    let mut texts: Vec<String> = crate::cases::all().into_iter().map(|(_, text)| text).collect();
    texts.extend((0..10).map(|_| program(&mut random)));
    let mut parsed = 0;
    for _ in 0..600 {
        // A few statements from the top level, with some of their words replaced.
        let lines: Vec<&str> = texts[random.below(texts.len())].split_inclusive('\n').collect();
        let starts: Vec<usize> =
            (0..lines.len()).filter(|line| !lines[*line].starts_with(' ')).chain([lines.len()]).collect();
        let first = random.below(starts.len() - 1);
        let piece = lines[starts[first]..starts[(first + 3).min(starts.len() - 1)]].concat();
        let mut tokens: Vec<&str> = piece.split_inclusive(|char: char| !char.is_alphanumeric()).collect();
        let (at, from) = (random.below(tokens.len()), random.below(tokens.len()));
        tokens[at] = [tokens[from], tokens[from], words[random.below(words.len())], ""][random.below(4)];
        let text = format!(
            "NameError\ndef show(label, compute):\n try: compute()\n except Exception: pass\n{}",
            tokens.concat()
        );
        parsed += usize::from(SyntaxTree::parse("", &text).is_ok());
        survive(&text, || {
            _ = SyntaxTree::parse("", &migrate_from_starlark(&text)).map(|tree| tree.facts());
            _ = load(&text, SMALL, &mut NoEmbedder);
        });
    }
    assert!(parsed > 100, "only {parsed} texts reached the compiler");
}

const OBJECTS: &str = "
from collections import Counter, deque
class Sly:
    'Empties the containers that it meets.'
    def __init__(self, *victims): self.victims = victims
    def act(self, *_):
        for victim in self.victims: victim.clear()
        return 1
    __eq__ = __lt__ = __gt__ = __index__ = __hash__ = __call__ = __len__ = act
class Text(str): pass
class Row(list): pass
def objects():
    items, table, keys, queue = [3, 1], {1: 2}, {2}, deque([1])
    sly = Sly(items, table, keys, queue)
    items += [sly, Sly(items), 0]
    queue += items
    return [None, True, 0, -1, 2, 2**63 - 1, -2**63, 10**30, 0.5, inf, float('nan'), '', 'a', 'é{}%s', '__class__', (), (1, 'a'), items, table,
        keys, queue, sly, frozenset([1]), range(3), range(-2**63, 2**63 - 1), slice(None, None, -2**63), slice(1, sly), table.items(),
        iter(items), (x for x in items), Text('b'), Row([1]), Counter('a'), int, object, type, Sly, KeyError, KeyError(1), len, objects,
        sly.act, super(Sly, sly), property(), math, ..., NotImplemented]
def attempt(function, method, *picks):
    made = objects()
    function = getattr(made[method % len(made)], function, None) if type(function) is str else function
    return repr(function(*[made[pick % len(made)] for pick in picks]))
";

#[test]
fn built_in_functions_take_any_arguments() {
    let all_methods = "print(*{name: 1 for kind in (str, list, dict, set, int, float, range, type, property, BaseException, \
        type(x for x in ()), __import__('collections').deque) for name in dir(kind)})";
    let methods = cpython(&[all_methods.to_owned()]).remove(0);
    let mut functions: Vec<String> = methods.split_whitespace().map(|name| format!("'{name}'")).collect();
    let builtins = "abs all any ascii bin bool chr delattr dict divmod enumerate filter float format frozenset getattr hash int isinstance \
        issubclass iter len list map max min next ord pow print range reversed round set setattr slice sorted str sum super tuple type vars zip";
    functions.extend(builtins.split(' ').map(String::from));
    let mut text = OBJECTS.to_owned();
    for (module, names) in
        library_modules().unwrap().into_iter().filter(|(module, _)| !["typing", "__future__"].contains(module))
    {
        text += &format!("import {module}\n");
        functions.extend(names.iter().map(|name| format!("{module}.{name}")));
    }
    text += &format!("FUNCTIONS = [{}]", functions.join(", "));
    let module = load(&text, SMALL, &mut NoEmbedder).unwrap();
    let (mut machine, mut random, mut returned) = (module.machine(), Random::new(test_seed(17)), 0);
    let callees = machine.to_items(module.global("FUNCTIONS").unwrap()).unwrap();
    for _ in 0..10_000 {
        let (index, count) = (random.below(callees.len()), 1 + random.below(4));
        let arguments: Vec<_> =
            [callees[index]].into_iter().chain((0..count).map(|_| random.below(999).into())).collect();
        let call = std::panic::AssertUnwindSafe(|| {
            returned +=
                usize::from(machine.call(&mut NoEmbedder, module.global("attempt").unwrap(), &arguments).is_ok());
        });
        survive(&format!("{} with {:?}", functions[index], &arguments[1..]), call);
        machine.reset();
    }
    assert!(returned > 300, "only {returned} calls returned");
}
