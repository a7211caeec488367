//! Writing the output file.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

/// Writes a file so that a failure leaves what was there. Devices and pipes are written directly.
pub(super) fn write_file(
    path: &Path,
    write: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>,
) -> io::Result<()> {
    let existing = fs::metadata(path).ok().filter(fs::Metadata::is_file);
    let Some((existing, target)) = existing.zip(fs::canonicalize(path).ok()) else {
        return write(&mut File::create(path)?);
    };
    // Renaming would replace a file that may not be written to.
    File::options().write(true).open(&target)?;
    let mut draft = target.clone().into_os_string();
    draft.push(format!(".{}.tmp", std::process::id()));
    let mut file = File::create_new(&draft)?;
    let written = file.set_permissions(existing.permissions()).and_then(|()| write(&mut file));
    drop(file);
    written.and_then(|()| fs::rename(&draft, &target)).inspect_err(|_| _ = fs::remove_file(&draft))
}
