//! Written cases. Each file in `tests/cases` is a program, but a line `? a ;; b` shows each expression's value or error.

use crate::oracle::{cpython, differences, ours};

const SHOW: &str = "def show(label, compute):
    try:
        print(label, '->', repr(compute()))
    except Exception as error:
        print(label, '->', type(error).__name__, error)
";

pub fn all() -> Vec<(String, String)> {
    let expand = |line: &str| match line.strip_prefix("? ") {
        Some(all) => {
            all.split(" ;; ").map(|one| format!("show({:?}, lambda: ({one}));", one.replace('\\', "/"))).collect()
        }
        None => line.to_owned(),
    };
    let mut paths: Vec<_> = std::fs::read_dir("tests/cases").unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let read = |path| std::fs::read_to_string(path).unwrap().lines().map(expand).collect::<Vec<_>>().join("\n");
    paths.iter().map(|path| (path.display().to_string(), format!("{SHOW}{}", read(path)))).collect()
}

#[test]
fn every_case_prints_what_cpython_prints() {
    let (names, texts): (Vec<_>, Vec<_>) = all().into_iter().unzip();
    let mut report = String::new();
    for ((name, text), theirs) in names.iter().zip(&texts).zip(cpython(&texts)) {
        assert!(!theirs.contains("failed on line"), "{name} must run to its end: {:?}", theirs.lines().last());
        report.extend(differences(&ours(text), &theirs).iter().map(|difference| format!("{name}\n{difference}\n")));
    }
    assert!(report.is_empty(), "{report}");
}
