//! Follows `docs/tutorial.md` in a new crate outside the checkout.
//!
//! A `rust` or `mlir` block is written to the file that the text before it names last, each line of
//! an `sh` block is run, and a `text` block is what the last command has printed. The last
//! section only quotes the example `mini`.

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

fn checkout() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().to_owned()
}

fn read(path: &str) -> String {
    fs::read_to_string(checkout().join(path)).unwrap().replace('\r', "")
}

fn steps_and_tour() -> (String, String) {
    let page = read("docs/tutorial.md");
    let (steps, tour) = page.split_once("## A whole language").unwrap();
    (steps.to_owned(), tour.to_owned())
}

#[test]
fn the_tour_quotes_the_example() {
    let files = ["dialect", "lower", "main"];
    let sources = files.map(|name| read(&format!("dialects/examples/mini/{name}.rs"))).concat();
    let tour = steps_and_tour().1;
    let quotes: Vec<_> = tour.split("```").filter_map(|it| it.strip_prefix("rust\n")).collect();
    assert_eq!(quotes.len(), 3);
    quotes.iter().for_each(|quote| assert!(sources.contains(quote), "{quote}"));
}

#[test]
fn the_tutorial_works_to_the_letter() {
    let (checkout, page) = (checkout(), steps_and_tour().0);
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
