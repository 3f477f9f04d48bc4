use crate::words::World;
use faultline_models::{corpus, files_in};
use faultline_rules::gpsl::check_syntax;
use std::collections::BTreeSet;
use std::fs::read_to_string;

#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn every_gpsl_file_of_the_corpus_parses() {
    let folder = corpus("gpsl");
    let files = files_in(&folder, "gpsl");
    assert!(!files.is_empty());
    for file in files {
        assert_eq!(
            check_syntax(&read_to_string(&file).unwrap()),
            Ok(()),
            "{}",
            file.display()
        );
    }
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn every_property_of_clear_binds_to_the_labels_of_its_own_lts() {
    let folder = corpus("clear");
    let files = files_in(&folder, "mcl");
    assert!(!files.is_empty());
    for file in files {
        let beside = files_in(file.parent().unwrap(), "aut");
        let lts = beside
            .iter()
            .find(|path| {
                !path
                    .file_name()
                    .unwrap()
                    .to_string_lossy()
                    .starts_with("bad_")
            })
            .unwrap();
        let lts = read_to_string(lts).unwrap();
        let labels = lts
            .lines()
            .skip(1)
            .filter_map(|line| Some(line.split_once(',')?.1.rsplit_once(',')?.0));
        let labels: BTreeSet<&str> = labels.map(|label| label.trim().trim_matches('"')).collect();
        let rule = World::new(&Vec::from_iter(labels), &[]).rule(&read_to_string(&file).unwrap());
        let automaton = &rule.property.automaton;
        assert!(
            (0..automaton.states.len() as u32).any(|state| automaton.is_sink(state)),
            "{}",
            file.display()
        );
    }
}
