//! What is written never costs the user a file.

use faultline_models::bpmn;
use std::fs;
use std::process::{Command, Output};
use tempfile::{TempDir, tempdir};

const STUCK: &str = "start:s > xor:x > A > and:j > end:e  x > B > j";

/// Each command that writes, with `OUT` for its output, and the input that the output is tried on.
const WRITERS: [(&str, &str); 16] = [
    ("check a.bpmn --scenario OUT", "a.bpmn"),
    (
        "check a.bpmn --property-file rule.txt --scenario OUT",
        "rule.txt",
    ),
    ("states a.bpmn --aut OUT", "a.bpmn"),
    ("color a.bpmn -o OUT", "a.bpmn"),
    ("color a.bpmn b.bpmn -o OUT", "b.bpmn"),
    ("color a.bpmn --autx OUT", "a.bpmn"),
    ("color a.bpmn --dot OUT", "a.bpmn"),
    ("color a.bpmn --svg OUT", "a.bpmn"),
    ("replay a.bpmn run.json --junit OUT", "run.json"),
    ("compare a.bpmn b.bpmn --scenario OUT", "b.bpmn"),
    ("realize talk.bpmn -o OUT", "talk.bpmn"),
    ("realize talk.bpmn --repair OUT", "talk.bpmn"),
    ("service shop.owfn --partner OUT", "shop.owfn"),
    ("service shop.owfn --public-view OUT", "shop.owfn"),
    (
        "adapt shop.owfn customer.owfn --rules-file rules.ar -o OUT",
        "customer.owfn",
    ),
    ("export a.bpmn --to bpmn -o OUT", "a.bpmn"),
];

fn project() -> TempDir {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("a.bpmn"), bpmn(STUCK)).unwrap();
    fs::write(folder.path().join("b.bpmn"), bpmn("start:s > A > end:e")).unwrap();
    fs::write(folder.path().join("rule.txt"), "\"A\" never happens").unwrap();
    let examples = [
        ("e-booking-revised.bpmn", "talk.bpmn"),
        ("web-shop/shop.owfn", "shop.owfn"),
        ("web-shop/customer.owfn", "customer.owfn"),
        ("web-shop/rules.ar", "rules.ar"),
    ];
    for (example, name) in examples {
        fs::copy(
            format!(
                "{}/../../www/examples/{example}",
                env!("CARGO_MANIFEST_DIR")
            ),
            folder.path().join(name),
        )
        .unwrap();
    }
    run(&folder, "check a.bpmn --scenario run.json");
    folder
}

fn command(folder: &TempDir, words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_faultline"));
    command.current_dir(folder).args(words.split(' '));
    command
}

fn run(folder: &TempDir, words: &str) -> Output {
    command(folder, words).output().unwrap()
}

fn contents(folder: &TempDir) -> Vec<(String, Vec<u8>)> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let mut files = Vec::from_iter(entries.map(|it| {
        (
            it.file_name().into_string().unwrap(),
            fs::read(it.path()).unwrap(),
        )
    }));
    files.sort();
    files
}

fn assert_refused(folder: &TempDir, words: &str, reason: &str) {
    let before = contents(folder);
    let output = run(folder, words);
    let complaint = String::from_utf8(output.stderr).unwrap();
    assert!(
        output.status.code() == Some(2) && complaint.contains(reason),
        "{words}: {complaint}"
    );
    assert!(contents(folder) == before, "{words}");
}

#[test]
fn no_command_writes_over_its_input() {
    let folder = project();
    for (words, input) in WRITERS {
        assert_refused(
            &folder,
            &words.replace("OUT", &format!("./{input}")),
            "is also an input",
        );
    }
}

#[test]
fn a_model_or_scenario_is_not_replaced_by_another_format() {
    let folder = project();
    fs::write(folder.path().join("broken.bpmn"), b"<<<<<<< HEAD \xE9").unwrap();
    fs::write(folder.path().join("model.xml"), bpmn(STUCK)).unwrap();
    // As the shell spells out `--scenario *.bpmn`. The second file has no counterexample to write.
    for victim in ["a.bpmn", "broken.bpmn", "model.xml", "shop.owfn"] {
        assert_refused(
            &folder,
            &format!("check --scenario {victim} b.bpmn"),
            "holds a model in another format",
        );
    }
    assert_refused(
        &folder,
        "export b.bpmn --to pnml -o shop.owfn",
        "holds a model in another format",
    );
    assert_refused(
        &folder,
        "export b.bpmn --to promela -o run.json",
        "holds a scenario in another format",
    );
    assert_refused(
        &folder,
        "color b.bpmn --dot out --svg ./out",
        "is given for two outputs",
    );
}

#[test]
fn a_command_replaces_what_it_wrote_and_prints_the_same_for_a_dash() {
    for (words, _) in WRITERS {
        let folder = project();
        let name = if words.contains(".owfn") {
            "out.owfn"
        } else {
            "out"
        };
        let statuses =
            [name, name].map(|name| run(&folder, &words.replace("OUT", name)).status.code());
        let before = contents(&folder);
        let piped = run(&folder, &words.replace("OUT", "-"));
        assert!(
            statuses == [piped.status.code(); 2] && statuses[0] != Some(2),
            "{words}"
        );
        assert!(
            piped.stdout == fs::read(folder.path().join(name)).unwrap(),
            "{words}"
        );
        assert!(
            !piped.stderr.is_empty() && contents(&folder) == before,
            "{words}"
        );
    }
}

#[test]
fn a_file_that_cannot_be_written_is_an_error() {
    let folder = project();
    for (words, _) in WRITERS {
        assert_refused(
            &folder,
            &words.replace("OUT", "nowhere/out.owfn"),
            "Cannot write nowhere/out.owfn",
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_report_that_cannot_be_written_is_an_error() {
    let folder = project();
    for words in [
        "check b.bpmn",
        "check b.bpmn --json",
        "admit b.bpmn",
        "export b.bpmn --to aut -o -",
    ] {
        let full = fs::File::create("/dev/full").unwrap();
        assert_eq!(
            command(&folder, words)
                .stdout(full)
                .output()
                .unwrap()
                .status
                .code(),
            Some(2),
            "{words}"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_halfway_leaves_the_old_file() {
    let folder = project();
    let before = contents(&folder);
    let script = format!(
        "trap '' XFSZ; ulimit -f 1; '{}' color a.bpmn -o talk.bpmn",
        env!("CARGO_BIN_EXE_faultline")
    );
    let output = Command::new("sh")
        .current_dir(&folder)
        .args(["-c", &script])
        .output()
        .unwrap();
    assert!(output.status.code() == Some(2) && contents(&folder) == before);
}

#[cfg(unix)]
#[test]
fn a_link_stands_for_its_file() {
    let folder = project();
    std::os::unix::fs::symlink("b.bpmn", folder.path().join("link.bpmn")).unwrap();
    assert_refused(
        &folder,
        "export b.bpmn --to bpmn -o link.bpmn",
        "is also an input",
    );
    assert_eq!(
        run(&folder, "export a.bpmn --to bpmn -o link.bpmn")
            .status
            .code(),
        Some(0)
    );
    assert!(folder.path().join("link.bpmn").is_symlink());
    assert!(
        fs::read_to_string(folder.path().join("b.bpmn"))
            .unwrap()
            .contains("parallelGateway")
    );
}
