//! What the command prints is safe for a terminal, and printing never panics.

use crate::support::{Folder, assert_says, program};

/// Clears the screen, in its 7-bit and its 8-bit form, and then goes back over the line.
const CODES: &str = "\u{1b}[2J\u{9b}2J\u{8}\u{7f}\u{202e}";
const ESCAPED: &str = r"\u001b[2J\u009b2J\u0008\u007f\u202e";

#[test]
fn control_codes_are_escaped_wherever_they_come_from() {
    let body = "print(vertex.id)\nvertex.value = vertex.id\nvertex.aggregate(NAME, 1)";
    let folder = Folder::with(&[
        ("g.csv", &format!("source,target,k{CODES}m,no{CODES}te\na{CODES},b,1,x\n")),
        ("bad.txt", &format!("a b 1\nb c x{CODES}\n")),
        ("my.py", &program(&format!("NAME = 'n{CODES}'\nAGGREGATORS = {{NAME: 'sum'}}"), body)),
        ("fails.py", &program("", "fail(vertex.id)")),
    ]);
    for arguments in [
        "info g.csv",
        "info g.csv --json",
        "info bad.txt",
        &format!("info no{CODES}.txt"),
        &format!("run wcc g.csv --workers {CODES}"),
        "run my.py g.csv",
        "run my.py g.csv --json",
        "run fails.py g.csv",
        "why wcc g.csv --vertex b",
        "check fails.py g.csv --shrink",
        "partition g.csv --json",
    ] {
        let output = folder.superstep(arguments);
        let all = output.stdout + &output.stderr;
        assert!(!all.contains(|c: char| c.is_control() && c != '\n' || c == '\u{202e}'), "{arguments}: {all:?}");
        // The parser of flags drops what it takes for colours.
        assert_says(all, if arguments.contains("--workers") { "--workers" } else { ESCAPED });
    }
    let name = format!("a{CODES}");
    assert_eq!(folder.json("run my.py g.csv")["values"][&name], name);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_or_closed_stream_never_panics() {
    let folder = Folder::with(&[("talks.py", "def compute(vertex, messages):\n    print('x' * 1000)\n")]);
    let noisy = "run talks.py line:100 --max-supersteps 2 --order random --fail 0@9";
    for (arguments, status) in [(noisy, 0), ("info none.txt", 2), ("info --nonsense", 2)] {
        for redirection in ["2> /dev/full", "2>&-", ">&- 2>&-"] {
            assert_eq!(folder.shell(&format!("$S {arguments} {redirection}")).status, Some(status), "{arguments}");
        }
    }
    // It prints more than a pipe holds, so it goes on writing after the reader has gone.
    assert_eq!(folder.shell(&format!("($S {noisy} 2>&1; echo $? > status) | true; cat status")).stdout, "0\n");
    for arguments in ["info kite", "run wcc kite --json", "check wcc kite", "--help"] {
        let output = folder.shell(&format!("$S {arguments} > /dev/full"));
        assert_says(&output.stderr, "error: cannot write the output");
        assert_eq!(output.status, Some(2), "{arguments}");
        assert_eq!(folder.shell(&format!("$S {arguments} > /dev/full 2>&1")).status, Some(2));
    }
}
