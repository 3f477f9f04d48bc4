//! The files of Fiona and Wendy.

use super::*;

#[test]
fn the_guideline_is_written_as_fiona_and_wendy_write_it() {
    let body = |format| {
        written(&open(ECHO), Artifact::Guideline, format)
            .split_whitespace()
            .skip(6)
            .collect::<Vec<_>>()
            .join(" ")
    };
    let head = "INTERFACE INPUT answer; OUTPUT ask; NODES";
    assert_eq!(
        body(ArtifactFormat::Fiona),
        format!(
            "{head} 0 : !ask : blue, 1 : true : blue, 2 : ?answer : blue, 3 : final : blue : finalnode; INITIALNODE 0; \
             TRANSITIONS 0 -> 1 : ?answer, 0 -> 2 : !ask, 1 -> 1 : ?answer, 1 -> 1 : !ask, 2 -> 3 : ?answer, 3 -> 1 : ?answer;"
        )
    );
    assert_eq!(
        body(ArtifactFormat::Wendy),
        format!(
            "{head} 1 : ask answer -> 0 ask -> 3 0 : true answer -> 0 ask -> 0 3 : answer answer -> 4 4 : final answer -> 0"
        )
    );
}

#[test]
fn what_is_written_is_read_back_with_the_same_partners() {
    let service =
        drawn("pool:P  pool:S { start:true(message) > send:Tell > end:e }  P ~> true  Tell ~> P");
    let partner = open(written(
        &service,
        Artifact::SmallPartner,
        ArtifactFormat::Sa,
    ));
    let files =
        [ArtifactFormat::Fiona, ArtifactFormat::Wendy].map(|format| (Artifact::Guideline, format));
    let views = [
        ArtifactFormat::Sa,
        ArtifactFormat::Owfn,
        ArtifactFormat::Pnml,
    ]
    .map(|format| (Artifact::PublicView, format));
    for (product, format) in files
        .into_iter()
        .chain(views)
        .chain([(Artifact::InteractionGraph, ArtifactFormat::Fiona)])
    {
        let text = written(&service, product, format);
        assert!(holds(&matched(&open(&text), &partner)), "{text}");
    }
}

#[test]
fn a_name_stays_text_in_every_format() {
    let service = open(
        faultline_models::bpmn("pool:P  pool:S { start:s > send:Tell }  Tell ~> P")
            .replace("name=\"Tell\"", "name=\"&lt;b&gt; &amp; {x}; -&gt; y\""),
    );
    assert!(
        written(&service, Artifact::Guideline, ArtifactFormat::Svg)
            .contains("?&lt;b&gt; &amp; {x}")
    );
    let partner = open(written(
        &service,
        Artifact::SmallPartner,
        ArtifactFormat::Bpmn,
    ));
    for format in [ArtifactFormat::Fiona, ArtifactFormat::Wendy] {
        assert!(holds(&matched(
            &open(written(&service, Artifact::Guideline, format)),
            &partner
        )));
    }
}

#[test]
fn a_mismatch_comes_with_its_run() {
    let guideline = open(written(
        &open(ECHO),
        Artifact::Guideline,
        ArtifactFormat::Fiona,
    ));
    let partner = |second: &str| {
        open(format!(
            "PLACE INTERNAL x, y, z; INPUT answer; OUTPUT ask; INITIALMARKING x; FINALMARKING z;
             TRANSITION first CONSUME x; PRODUCE y, ask;  TRANSITION second {second}"
        ))
    };
    let twice = matched(&guideline, &partner("CONSUME y; PRODUCE z, ask;"));
    assert!(
        twice.trace == ["first", "second"]
            && twice
                .message
                .starts_with("The partner can send \"ask\" in node 2")
    );
    let deaf = matched(&guideline, &partner("CONSUME y; PRODUCE z;"));
    assert!(
        deaf.message
            .ends_with("is finished, but it has to receive \"answer\" there."),
        "{}",
        deaf.message
    );
}

#[test]
fn a_bad_guideline_gets_an_error_with_its_place() {
    for (text, error) in [
        (
            "NODES\n 0 : !a;\nINITIALNODE 7;\nTRANSITIONS ;",
            "line 3, column 13: There is no node 7.",
        ),
        (
            "NODES 0 : final, 0 : final; INITIALNODE 0; TRANSITIONS ;",
            "line 1, column 18: Node 0 is defined twice.",
        ),
        (
            "NODES 0 : (!a",
            "line 1, column 14: The file ends where `)` should follow.",
        ),
        (
            "INTERFACE INPUT a; NODES 0 : INITIAL a -> 1",
            "line 1, column 43: There is no node 1.",
        ),
        (
            &format!("NODES 0 : {}", "(".repeat(9000)),
            "line 1, column 112: An annotation may be nested at most 100 deep.",
        ),
    ] {
        assert_eq!(try_open(text).err().unwrap().to_string(), error);
    }
}

#[test]
fn a_message_may_be_named_like_a_word_of_the_formats() {
    let words = "PLACE INTERFACE NODES INITIAL TRANSITION ANNOTATIONS TAU final red blue finalnode !a ?a #a 7 -1 a- AND";
    for word in words.split(' ') {
        let model = faultline_models::bpmn(
            "pool:P  pool:S { start:s > receive:Ask > send:a }  P ~> Ask  a ~> P",
        );
        let service = open(model.replace("name=\"Ask\"", &format!("name=\"{word}\"")));
        let partner = open(written(
            &service,
            Artifact::SmallPartner,
            ArtifactFormat::Sa,
        ));
        let guidelines = [ArtifactFormat::Fiona, ArtifactFormat::Wendy]
            .map(|format| (Artifact::Guideline, format));
        let views =
            [ArtifactFormat::Sa, ArtifactFormat::Owfn].map(|format| (Artifact::PublicView, format));
        assert!(holds(&matched(&service, &partner)), "{word}");
        for (product, format) in guidelines.into_iter().chain(views) {
            let text = written(&service, product, format);
            assert!(holds(&matched(&open(&text), &partner)), "{text}");
        }
    }
}
