//! Runs a text here and in CPython 3.11, which must be `python3`.

use std::io::Write;
use std::process::{Command, Stdio};

use superstep_language::{CallLimits, Embedder, Fallible, LoadOptions, Module, SyntaxTree};

#[derive(Default)]
pub struct Printed(pub String);

impl Embedder for Printed {
    fn print(&mut self, text: &str) {
        self.0 += text;
    }
}

pub fn load(text: &str, limits: CallLimits, embedder: &mut dyn Embedder) -> Fallible<Module> {
    Module::load(SyntaxTree::parse("my.py", text)?, LoadOptions { limits, ..LoadOptions::default() }, embedder)
}

/// What a text prints, and then how it failed, if it did.
pub fn ours(text: &str) -> String {
    let mut printed = Printed::default();
    match load(text, CallLimits::default(), &mut printed) {
        Ok(_) => printed.0,
        Err(failure) => format!("{}failed on line {:?}: {}\n", printed.0, failure.line, failure.summary()),
    }
}

const RUNNER: &str = r#"
import contextlib, io, json, math, sys, traceback, types, warnings
assert sys.version_info[:2] == (3, 11), "the oracle is CPython 3.11"
warnings.simplefilter("ignore")
outputs = []
for text in json.load(sys.stdin):
    module = sys.modules["program"] = types.ModuleType("program")
    module.inf, module.math = math.inf, math
    with contextlib.redirect_stdout(io.StringIO()) as output:
        try:
            exec(compile(text, "my.py", "exec"), vars(module))
        except BaseException as error:
            lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == "my.py"]
            print(f"failed on line Some({lines[-1:] and lines[-1]}): {type(error).__name__}: {error}".removesuffix(": "))
    outputs.append(output.getvalue())
json.dump(outputs, sys.stdout)
"#;

/// The same for each of these texts, in one process.
pub fn cpython(texts: &[String]) -> Vec<String> {
    let mut command = Command::new("python3");
    let mut child = command.args(["-c", RUNNER]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(&serde_json::to_vec(texts).unwrap()).unwrap();
    serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap()
}

/// The lines that differ, each with both versions.
pub fn differences(ours: &str, theirs: &str) -> Vec<String> {
    let count = ours.lines().count().max(theirs.lines().count());
    let padded = |text| str::lines(text).chain(std::iter::repeat("(nothing)"));
    let pairs = padded(ours).zip(padded(theirs)).take(count).filter(|(ours, theirs)| ours != theirs);
    pairs.take(25).map(|(ours, theirs)| format!("   ours: {ours}\nCPython: {theirs}")).collect()
}
