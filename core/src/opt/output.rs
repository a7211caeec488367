//! Writing the output file, so that a failure leaves what was there and success changes only the
//! contents.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// What a path stands for, after its symbolic links.
enum Target {
    /// A file that the process has open, such as `/dev/stdout`, by its number.
    Descriptor(PathBuf),
    Path(PathBuf),
}

pub(super) fn write_file(
    path: &Path,
    write: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>,
) -> io::Result<()> {
    let target = match follow_links(path) {
        // Opening one anew would cut it short, and write beside its other writers.
        Target::Descriptor(number) => {
            return match number.to_str() {
                Some("1") => write(&mut io::stdout()).and_then(|()| io::stdout().flush()),
                Some("2") => write(&mut io::stderr()),
                _ => write(&mut File::options().append(true).open(path)?),
            };
        }
        Target::Path(target) => target,
    };
    let mut file = match File::options().write(true).open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            let mut draft = draft_beside(&target, 0o666)?;
            write(draft.as_file_mut())?;
            return Ok(draft.persist(&target).map(drop)?);
        }
        opened => opened?,
    };
    if !file.metadata()?.is_file() {
        return write(&mut file);
    }
    let mut contents = Vec::new();
    match draft_beside(&target, 0o600).and_then(|draft| make_alike(&file, draft)) {
        Ok(mut draft) => {
            write(draft.as_file_mut())?;
            // A file that is a mount point cannot be replaced.
            let Err(refused) = draft.persist(&target) else { return Ok(()) };
            contents = fs::read(refused.file.path())?;
        }
        Err(_) => write(&mut contents)?,
    }
    overwrite(&mut file, &target, &contents)
}

fn follow_links(path: &Path) -> Target {
    /// The system refuses a longer chain, and so will give the error.
    const MAX_LINKS: usize = 40;
    let descriptors = fs::canonicalize("/dev/fd").ok();
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let folder = folder_of(&path);
        if let Some(number) = path.file_name()
            && fs::canonicalize(folder).is_ok_and(|folder| Some(folder) == descriptors)
        {
            return Target::Descriptor(number.into());
        }
        let Ok(link) = fs::read_link(&path) else { break };
        path = folder.join(link);
    }
    Target::Path(path)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A file that is removed unless it takes the target's place.
fn draft_beside(target: &Path, mode: u32) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().make_in(folder_of(target), |path| {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
        #[cfg(not(unix))]
        let _ = mode;
        options.write(true).create_new(true).open(path)
    })
}

/// Fails if anything but the contents would tell the draft from the original.
fn make_alike(original: &File, draft: NamedTempFile) -> io::Result<NamedTempFile> {
    let (metadata, copy) = (original.metadata()?, draft.as_file());
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        use xattr::FileExt;
        if metadata.nlink() > 1 {
            return Err(io::ErrorKind::TooManyLinks.into());
        }
        fchown(copy, Some(metadata.uid()), Some(metadata.gid()))?;
        // Access control lists are among these.
        let attributes = |file: &File| {
            let names = file.list_xattr().into_iter().flatten();
            names.map(|name| (file.get_xattr(&name).ok(), name)).collect::<Vec<_>>()
        };
        if attributes(original) != attributes(copy) {
            return Err(io::ErrorKind::Unsupported.into());
        }
    }
    copy.set_permissions(metadata.permissions())?;
    Ok(draft)
}

/// Writes in place. After a failure it puts the old bytes back, for which the file still has room.
fn overwrite(file: &mut File, path: &Path, contents: &[u8]) -> io::Result<()> {
    let (old_length, length) = (file.metadata()?.len(), contents.len() as u64);
    let mut covered = Vec::new();
    // One may be allowed to write a file and not to read it.
    let _ = File::open(path).and_then(|old| old.take(length).read_to_end(&mut covered));
    file.write_all(contents).and_then(|()| file.set_len(length)).inspect_err(|_| {
        let _ = file.set_len(old_length);
        let _ = file.rewind().and_then(|()| file.write_all(&covered));
    })
}
