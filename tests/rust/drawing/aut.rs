//! `.aut` files as models, and state spaces as `.aut` files.

use crate::helpers::{model, open};
use crate::read_back::difference;
use faultline_api::export::ExportFormat;
use faultline_models::random::{self, Mix};
use faultline_models::shapes;
use faultline_nets::aut::read_aut;

const CHOICE: &str = "des (0, 3, 3)\n(0, A, 1)\n(0, \"PUT !1, (2)\", 1)\n(1, C, 2)\n";

#[test]
fn a_state_space_is_written_with_its_gateways_silent() {
    // Before the start, the split, the end and after it; and 2 by 2 states between the gateways.
    let text = model(&shapes::branches("and", 2, 1))
        .exporter()
        .write(ExportFormat::Aut)
        .unwrap();
    assert!(text.starts_with("des (0, 8, 8)\n"), "{text}");
    assert_eq!(
        [", \"T1\", ", ", \"T2\", ", ", i, "].map(|label| text.matches(label).count()),
        [2, 2, 4]
    );
}

#[test]
fn a_written_state_space_reads_back_with_the_same_runs() {
    for seed in 0..40 {
        let document = model(&random::blocks(seed, 5, Mix::FLAT));
        assert_eq!(
            difference(
                &document.net,
                &open(document.exporter().write(ExportFormat::Aut).unwrap()).net
            ),
            None
        );
    }
}

#[test]
fn spaces_line_ends_quotes_and_colors_make_no_difference() {
    let plain = read_aut(CHOICE).unwrap();
    assert!(
        plain
            .elements
            .iter()
            .any(|element| element.name == "PUT !1, (2)")
    );
    let spellings = [
        CHOICE.replace('\n', " \r\n\r\n"),
        CHOICE.replace("des (0, 3, 3)", " des(0,3,3)"),
        CHOICE.replace("(0, A,", "(0:N:GR, \"A\":RED,"),
        CHOICE.replace(" C,", " “C”,"),
    ];
    for text in spellings {
        assert_eq!(
            difference(&plain, &read_aut(&text).unwrap()),
            None,
            "{text}"
        );
    }
}

#[test]
fn a_broken_file_is_refused_at_its_line() {
    for (text, line, words) in [
        (CHOICE.replace("(1, C, 2)\n", ""), 1, "cut off"),
        (CHOICE.replace("C, 2)", "C"), 4, "looks like"),
        (CHOICE.replace("(0, A", "(zero, A"), 2, "number"),
        (CHOICE.replace("(2)\"", "(2)"), 3, "quote"),
        ("des (0)".to_owned(), 1, "starts with"),
    ] {
        let error = read_aut(&text).unwrap_err();
        assert!(
            error.position.unwrap().line == line && error.message.contains(words),
            "{error}"
        );
    }
}

#[test]
fn an_lts_is_exported_as_a_process_with_its_runs() {
    let document = open(CHOICE);
    assert_eq!(
        difference(
            &document.net,
            &open(document.exporter().bpmn().unwrap()).net
        ),
        None
    );
}
