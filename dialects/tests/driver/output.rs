//! What `-o` does to files.

use super::{PRINTED, VALID, run, scratch};
use std::fs;

#[test]
fn a_failed_run_leaves_the_output_file() {
    let file = scratch("kept.mlir", "precious");
    let path = file.to_str().unwrap();
    assert_eq!(run(&["-o", path], "nonsense").0, 1);
    assert_eq!(
        run(&["-o", path, "--split-input-file"], &format!("{VALID}// -----\nnonsense")).0,
        1
    );
    assert_eq!(fs::read_to_string(&file).unwrap(), "precious");
    assert_eq!(run(&["-o", path], VALID).0, 0);
    assert_eq!(run(&[path, "-o", path], "").0, 0);
    assert_eq!(fs::read_to_string(&file).unwrap(), PRINTED);
}

#[cfg(unix)]
mod unix {
    use super::*;
    use std::path::Path;
    use std::process::Command;

    /// Runs a shell script in a new folder, with the tool as `$opt`. Returns what it prints.
    fn shell(name: &str, script: &str) -> String {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir(&folder).unwrap();
        fs::write(folder.join("small"), VALID).unwrap();
        let large: String = (0..2000).map(|i| format!("func.func private @f{i}()\n")).collect();
        fs::write(folder.join("large"), large).unwrap();
        let mut command = Command::new("sh");
        command.args(["-ec", script]).env("opt", env!("CARGO_BIN_EXE_dialekt-opt"));
        let done = command.current_dir(folder).output().unwrap();
        assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
        String::from_utf8(done.stdout).unwrap()
    }

    #[test]
    fn an_open_file_keeps_what_comes_before_and_after() {
        let around = r#"{ echo before; "$opt" small -o /dev/stdout; echo after; } > log; cat log"#;
        assert_eq!(shell("stdout", around), format!("before\n{PRINTED}after\n"));
        let appended = r#"echo before > log; "$opt" small -o /dev/fd/3 3>> log; cat log"#;
        assert_eq!(shell("descriptor", appended), format!("before\n{PRINTED}"));
    }

    #[test]
    fn a_failed_write_leaves_every_file_as_it_was() {
        let script = r#"echo old > plain; seq 20000 > linked; ln linked other; cp linked copy
            for file in new plain linked; do
                (trap "" XFSZ; ulimit -f 8; "$opt" large -o $file) || echo failed
            done
            cmp linked copy; cat plain; ls -A"#;
        let files = "copy\nlarge\nlinked\nother\nplain\nsmall\n";
        assert_eq!(shell("full", script), format!("failed\nfailed\nfailed\nold\n{files}"));
    }

    #[test]
    fn links_stay_links() {
        let script = r#"cp large a; ln a hard; "$opt" small -o a; cat hard
            mkdir d; ln -s ../b d/soft; "$opt" small -o d/soft; cat b
            echo old > b; "$opt" small -o d/soft; cat b; test -L d/soft"#;
        assert_eq!(shell("links", script), PRINTED.repeat(3));
    }

    #[test]
    fn a_file_keeps_its_mode_and_a_new_one_follows_the_umask() {
        let script = r#"echo old > a; chmod 604 a; umask 027
            "$opt" small -o a; "$opt" small -o b; ls -l a b | cut -c1-10"#;
        assert_eq!(shell("modes", script), "-rw----r--\n-rw-r-----\n");
    }

    #[test]
    fn a_long_name_and_a_shut_folder_are_no_obstacle() {
        let long = "x".repeat(250);
        let script = format!(
            r#"echo old > {long}; "$opt" small -o {long}; cat {long}
            mkdir shut; echo old > shut/a; chmod 555 shut
            "$opt" small -o shut/a || true; chmod 755 shut; cat shut/a"#
        );
        assert_eq!(shell("obstacles", &script), PRINTED.repeat(2));
    }
}
