//! Runs the docs' examples, and holds the reference to the language.

use superstep_catalogue::{CATALOGUE, WORDS};
use superstep_graph::{EXAMPLES, Shape};

use crate::support::{Folder, assert_says};

const PROGRAMS: &str = include_str!("../../docs/programs.md");
const PROCESSORS: &str = include_str!("../../docs/processors.md");
const COMMAND_LINE: &str = include_str!("../../docs/command-line.md");

/// Follows a page as its reader would, and returns the number of commands checked.
///
/// A `python` block is saved as `my.py`. In a `console` block, `cat` shows a file, which is made if it is not there yet.
fn follow(page: &str) -> usize {
    let (folder, mut checked) = (Folder::with(&[]), 0);
    for (language, text) in page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
        if language == "python" {
            folder.write("my.py", text);
        }
        for session in format!("\n{text}").split("\n$ ").skip(1).filter(|_| language == "console") {
            let (command, wanted) = session.split_once('\n').unwrap_or((session, ""));
            let got = match command.split_once(' ') {
                Some(("cat", file)) => folder.read(file).unwrap_or_else(|| {
                    folder.write(file, wanted);
                    wanted.to_owned()
                }),
                Some(("superstep", arguments)) => {
                    let output = folder.superstep(arguments);
                    assert_eq!(output.status == Some(0), !wanted.contains("error:"), "{command}\n{}", output.stderr);
                    checked += 1;
                    output.stderr + &output.stdout
                }
                _ => panic!("cannot run `{command}`"),
            };
            assert!(shows(&got, wanted), "`{command}` printed:\n{got}");
        }
    }
    checked
}

/// Whether `got` has the lines of `wanted`, in order. A line may be cut short with `…`.
fn shows(got: &str, wanted: &str) -> bool {
    let mut lines = got.lines();
    wanted.lines().all(|wanted| {
        lines.any(|line| wanted.strip_suffix('…').map_or(line == wanted, |start| line.starts_with(start)))
    })
}

#[test]
fn the_tutorial_gives_the_results_that_it_shows() {
    let page = include_str!("../../docs/tutorial.md");
    assert!(follow(page) >= page.matches("```python").count().max(5));
}

#[test]
fn the_reference_pages_give_the_results_that_they_show() {
    let models = [include_str!("../../docs/model.md"), include_str!("../../docs/models.md")];
    for page in models.into_iter().chain([
        PROGRAMS,
        PROCESSORS,
        COMMAND_LINE,
        include_str!("../../docs/files.md"),
        include_str!("../../docs/cluster.md"),
        include_str!("../../docs/marking.md"),
        include_str!("../../docs/scaling.md"),
        include_str!("../../docs/sharing.md"),
    ]) {
        assert!(follow(page) > 0);
    }
}

#[test]
fn the_reference_names_every_word_program_and_graph() {
    let both = [PROGRAMS, PROCESSORS].concat();
    WORDS.iter().for_each(|word| assert_says(&both, &format!("{}`", word.usage)));
    CATALOGUE.iter().for_each(|entry| assert_says(&both, &format!("`{}`", entry.name)));
    let graphs = EXAMPLES.iter().map(|example| example.name).chain(Shape::ALL.map(|(_, name)| name));
    graphs.for_each(|name| assert_says(COMMAND_LINE, &format!("`{name}`")));
}
