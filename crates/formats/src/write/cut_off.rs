//! How a file says that its run was cut off. The files of other runs have no such field.

use superstep_base::counted;
use superstep_model::{RunState, Status};

/// The name of the column, key or attribute that holds the note.
pub const STATUS: &str = "status";

/// What to show beside the values of a run that reached its limit of supersteps.
pub fn cut_off_note(state: &dyn RunState) -> Option<String> {
    let limit = || counted(state.supersteps(), state.setup().unit());
    (state.status() == Some(Status::Limit)).then(|| format!("unfinished run: cut off at the limit of {}", limit()))
}

/// `name`, with as many `#` in front as it needs to differ from the user's own names.
pub fn unused_key(name: &str, is_used: impl Fn(&str) -> bool) -> String {
    let mut key = name.to_owned();
    while is_used(&key) {
        key.insert(0, '#');
    }
    key
}
