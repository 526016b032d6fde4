//! Generated programs print what CPython prints, and take the same steps whether they are traced or not.

use superstep_base::{Random, test_seed};
use superstep_language::{CallLimits, NoEmbedder};

use crate::generator::program;
use crate::oracle::{cpython, differences, load, ours};

/// CPython 3.11 runs a comprehension as a function, so there a variable of the function around it is a free one.
fn without_wording_of_unbound(output: &str) -> String {
    let output = output.replace("UnboundLocalError", "NameError").replace("access local", "access free");
    output.replace(" in enclosing scope", "")
}

#[test]
fn generated_programs_print_what_cpython_prints() {
    let mut random = Random::new(test_seed(14));
    let texts: Vec<String> = (0..200).map(|_| program(&mut random)).collect();
    let mut compared = 0;
    for (text, theirs) in texts.iter().zip(cpython(&texts)) {
        let ours = ours(text);
        // The grammar can put `:=` or an f-string where Python does not allow it.
        if theirs.contains("SyntaxError") {
            assert!(ours.starts_with("failed on line"), "{text}\n{theirs}");
            continue;
        }
        let differences = differences(&without_wording_of_unbound(&ours), &without_wording_of_unbound(&theirs));
        assert!(differences.is_empty(), "{text}\n{}", differences.join("\n"));
        compared += 1;
    }
    assert!(compared > texts.len() * 3 / 4, "only {compared} programs were valid");
}

#[test]
fn tracing_changes_neither_results_nor_steps() {
    let mut random = Random::new(test_seed(15));
    for _ in 0..60 {
        let text = program(&mut random).replace("\nprint(main(", "\nrun = lambda: repr(main(");
        let Ok(module) = load(&text, CallLimits::default(), &mut NoEmbedder) else { continue };
        let [plain, traced] = [false, true].map(|tracing| {
            let mut machine = module.machine();
            machine.set_tracing(tracing);
            let result = machine.call(&mut NoEmbedder, module.global("run").unwrap(), &[]);
            (result.map(|result| machine.brief(result, 999)), machine.steps())
        });
        assert_eq!(plain, traced, "{text}");
    }
}
