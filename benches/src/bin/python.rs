//! Times the interpreter beside CPython, which must be `python3`, on the same text. Each figure is the least CPU time
//! of several runs, and the two take turns.

use superstep_language::{LoadOptions, Module, NoEmbedder, SyntaxTree};

const TEXT: &str = include_str!("../../../crates/language/benches/plain_work.py");
const RUNS: usize = 5;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let module = Module::load(SyntaxTree::parse("plain_work.py", TEXT)?, LoadOptions::default(), &mut NoEmbedder)?;
    let mut machine = module.machine();
    let names = module.global("WORK").and_then(|names| machine.as_str(names)).unwrap_or_default().to_owned();
    println!("\nPlain Python, in milliseconds of CPU time\n");
    println!("| Work       |   Ours | CPython | Ratio |\n| ---------- | -----: | ------: | ----: |");
    let mut ratios = Vec::new();
    for name in names.split(' ') {
        let timed = format!(
            "from math import inf\nfrom time import process_time as now\n{TEXT}\n\
             start = now()\nresult = {name}()\nprint(now() - start, result)"
        );
        let (mut ours, mut theirs) = (f64::INFINITY, f64::INFINITY);
        for _ in 0..RUNS {
            let start = cpu_time::ProcessTime::now();
            let result = machine.call(&mut NoEmbedder, module.global(name).ok_or("no such function")?, &[])?;
            let result = machine.brief(result, 200);
            machine.reset();
            ours = ours.min(start.elapsed().as_secs_f64());
            let output =
                String::from_utf8(std::process::Command::new("python3").args(["-c", &timed]).output()?.stdout)?;
            let (seconds, expected) = output.trim().split_once(' ').ok_or("CPython failed")?;
            assert_eq!(result, expected, "{name} must give CPython's result");
            theirs = theirs.min(seconds.parse()?);
        }
        println!("| {name:10} | {:6.1} | {:7.1} | {:5.2} |", ours * 1e3, theirs * 1e3, ours / theirs);
        ratios.push(ours / theirs);
    }
    let mean = ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64);
    println!("\nThe geometric mean of the ratios is {mean:.2}. The target is at most 0.8.");
    Ok(())
}
