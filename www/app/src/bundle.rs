//! Several files of one graph as a tar archive, which the host reads and the store keeps as it does any one file.

use js_sys::{Array, Uint8Array};
use superstep_wire::{Error, Result};
use web_sys::{File, FilePropertyBag};

pub const ARCHIVE_TYPE: &str = "application/x-tar";
const BLOCK: usize = 512;

/// The files are not read for it. It is named after them.
pub fn bundle(files: &[File]) -> Result<File> {
    let parts = Array::new();
    for file in files {
        let mut header = tar::Header::new_gnu();
        let (name, room) = (file.name(), &mut header.as_old_mut().name);
        let too_long = || Error::input(format!("the name {name} is too long for a file that is opened with others"));
        room.get_mut(..name.len()).ok_or_else(too_long)?.copy_from_slice(name.as_bytes());
        header.set_size(file.size() as u64);
        header.set_mode(0o644);
        header.set_cksum();
        parts.push(&Uint8Array::from(&header.as_bytes()[..]));
        parts.push(file);
        parts.push(&Uint8Array::new_with_length(((file.size() as usize).wrapping_neg() % BLOCK) as u32));
    }
    parts.push(&Uint8Array::new_with_length(2 * BLOCK as u32));
    let name = match files {
        [first, second] => format!("{} + {}", first.name(), second.name()),
        _ => format!("{} + {} more", files[0].name(), files.len() - 1),
    };
    let options = FilePropertyBag::new();
    options.set_type(ARCHIVE_TYPE);
    File::new_with_blob_sequence_and_options(&parts, &name, &options)
        .map_err(|_| Error::input("the files cannot be read"))
}
