//! Follows `docs/tutorial.md` in a new crate outside the checkout.
//!
//! A `rust` or `mlir` block is written to the file that the text before it names last, each line of
//! an `sh` block is run, and a `text` block is what the last command has printed.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

struct Reader {
    checkout: PathBuf,
    folder: PathBuf,
    printed: String,
}

impl Reader {
    fn run(&mut self, line: &str) {
        if let Some(child) = line.strip_prefix("cd ") {
            self.folder.push(child);
            // The versions that the workspace has downloaded serve without a network.
            fs::copy(self.checkout.join("Cargo.lock"), self.folder.join("Cargo.lock")).unwrap();
            return;
        }
        let arguments =
            line.strip_prefix("cargo ").expect("the tutorial needs only cargo").split(' ');
        let done = Command::new(env!("CARGO"))
            .args(arguments.map(|word| word.replace("../dialekt", self.checkout.to_str().unwrap())))
            .current_dir(&self.folder)
            .env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("tutorial"))
            .env("CARGO_PROFILE_DEV_DEBUG", "false")
            .env("CARGO_NET_OFFLINE", "true")
            .output()
            .unwrap();
        let errors = String::from_utf8_lossy(&done.stderr);
        assert!(done.status.success() && !errors.contains("warning"), "`{line}` says:\n{errors}");
        self.printed = String::from_utf8(done.stdout).unwrap();
    }
}

#[test]
fn the_tutorial_works_to_the_letter() {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().to_owned();
    let page = fs::read_to_string(checkout.join("docs/tutorial.md")).unwrap().replace('\r', "");
    let root = env::temp_dir().join(format!("dialekt-tutorial-{}", std::process::id()));
    fs::create_dir_all(&root).unwrap();
    let mut reader = Reader { checkout, folder: root.clone(), printed: String::new() };

    let (parts, mut outputs): (Vec<&str>, _) = (page.split("```").collect(), 0);
    for pair in parts.chunks_exact(2) {
        let (language, block) = pair[1].split_once('\n').unwrap();
        match language {
            "sh" => block.lines().for_each(|line| reader.run(line)),
            "text" => {
                assert_eq!(reader.printed.trim_end(), block.trim_end());
                outputs += 1;
            }
            _ => fs::write(reader.folder.join(pair[0].rsplit('`').nth(1).unwrap()), block).unwrap(),
        }
    }
    assert_eq!(outputs, 3);
    fs::remove_dir_all(root).unwrap();
}
