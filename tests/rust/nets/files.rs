use super::*;
use faultline_models::{corpus, files_in};
use faultline_nets::petri::PlaceKind;

const PLAIN: &str = "PLACE INTERNAL a, b; INPUT x; OUTPUT y;\nINITIALMARKING a;\nFINALMARKING b;\nTRANSITION t CONSUME a, x; PRODUCE b, y;";

fn pnml(body: &str) -> String {
    format!("<pnml><net id='n'><page id='g'>{body}</page></net></pnml>")
}

/// `i`, then `t`, then `o`, with more in the first arc and in the page.
fn one_step(tokens: u32, arc: &str, more: &str) -> String {
    pnml(&format!(
        "<place id='i'><initialMarking><text>{tokens}</text></initialMarking></place><place id='o'/><transition id='t'/>\
         <arc id='a' source='i' target='t'>{arc}</arc><arc id='b' source='t' target='o'/>{more}"
    ))
}

fn error(text: impl AsRef<[u8]>) -> String {
    read(text).err().unwrap().to_string()
}

#[test]
fn both_header_styles_give_the_same_net() {
    let ported = PLAIN.replace(
        "PLACE INTERNAL a, b; INPUT x; OUTPUT y;",
        "INTERFACE PORT p INPUT x; OUTPUT y; PLACE a, b;",
    );
    for text in [
        PLAIN.to_owned(),
        ported,
        format!("\u{feff}{{ a comment }}\r\n{}", PLAIN.replace('\n', "\r\n")),
    ] {
        let net = read(text).unwrap().exporter().petri().unwrap();
        let kind = |name| {
            net.places
                .iter()
                .find(|place| place.name == name)
                .unwrap()
                .kind
        };
        assert_eq!(
            ["a", "x", "y"].map(kind),
            [PlaceKind::Internal, PlaceKind::Input, PlaceKind::Output]
        );
    }
}

#[test]
fn a_comment_may_hold_any_bytes_but_a_name_may_not() {
    assert_eq!(
        faults(&read([b"{ M\xfcller }", PLAIN.as_bytes()].concat()).unwrap()),
        ""
    );
    let latin = |old: &str, new: &str| {
        Vec::from_iter(PLAIN.replace(old, new).chars().map(|letter| letter as u8))
    };
    assert!(
        error(latin("b", "b\u{e4}"))
            .starts_with("line 1, column 19: This name has a letter that cannot be read")
    );
    assert!(error(latin("N t ", "N t\u{e4} ")).starts_with("line 4, column 12: This name"));
    assert_eq!(faults(&read(PLAIN.replace('b', "b\u{e4}")).unwrap()), "");
}

#[test]
fn a_mistake_is_named_at_its_place() {
    assert!(
        error(PLAIN.replace("CONSUME a", "CONSUME c"))
            .starts_with("line 4, column 22: The net has no place \"c\"")
    );
    assert!(error(PLAIN.replace("b, y", "b, x")).contains("\"x\" is an input place"));
    assert!(
        error(one_step(1, "", "<arc id='c' source='i' target='o'/>"))
            .contains("must join a place and a transition")
    );
    for length in 6..PLAIN.len() {
        _ = read(&PLAIN[..length]).map(|document| faults(&document));
    }
}

#[test]
fn and_binds_tighter_than_or_and_no_final_marking_means_none() {
    let completes = |finals: &str| {
        outcome(
            &read(PLAIN.replace("FINALMARKING b;", finals)).unwrap(),
            "completes",
        )
        .verdict
    };
    assert_eq!(
        completes("FINALCONDITION b = 1 OR a = 1 AND a = 2;"),
        Verdict::Holds
    );
    assert_eq!(
        completes("FINALCONDITION (b = 1 OR a = 1) AND a = 2;"),
        Verdict::Violated
    );
    assert_eq!(
        completes("FINALCONDITION NOT a > 0 AND ALL_OTHER_PLACES_EMPTY;"),
        Verdict::Violated
    );
    assert_eq!(completes("NOFINALMARKING"), Verdict::Violated);
}

#[test]
fn pnml_has_weights_and_inhibitors_and_ends_on_its_sinks() {
    let weight = "<inscription><text>2</text></inscription>";
    assert_eq!(
        states(&read(one_step(4, weight, "")).unwrap()).unwrap(),
        "3"
    );
    assert_eq!(
        faults(&read(one_step(3, weight, "")).unwrap()),
        "safe, completes"
    );
    assert_eq!(faults(&read(one_step(0, "", "")).unwrap()), "");
    let held_back = read(one_step(
        2,
        "",
        "<arc id='c' source='o' target='t'><type value='inhibitor'/></arc>",
    ))
    .unwrap();
    assert_eq!(states(&held_back).unwrap(), "2");
    assert!(
        exported(&held_back, ExportFormat::Owfn)
            .err()
            .unwrap()
            .message
            .contains("inhibitor arc from \"o\" to \"t\"")
    );
    assert_eq!(
        states(&exported(&held_back, ExportFormat::Pnml).unwrap()).unwrap(),
        "2"
    );
}

#[test]
fn names_stay_text_in_the_drawing_and_in_pnml() {
    let document = read(PLAIN.replace('x', "<x>&\"")).unwrap();
    let drawing = document.exporter().drawing(0).unwrap();
    let xml = roxmltree::Document::parse(&drawing).unwrap();
    let kind = |name| {
        let node = xml
            .descendants()
            .find(|node| node.attribute("name") == Some(name))
            .unwrap();
        node.attribute(("urn:faultline:net", "kind")).unwrap()
    };
    assert_eq!(
        ["a", "b", "<x>&\"", "y"].map(kind),
        ["internal", "final", "input", "output"]
    );
    assert!(
        exported(&document, ExportFormat::Pnml)
            .unwrap()
            .net
            .elements
            .iter()
            .any(|element| element.name == "<x>&\"")
    );
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs FAULTLINE_CORPUS")]
fn the_open_nets_of_the_corpus_are_drawn_and_survive_both_formats() {
    let folder = corpus("open-nets");
    let shape = |document: &Document| {
        let net = document.exporter().petri().unwrap();
        let arcs = net.arcs().map(|arc| {
            format!(
                "{} {:?} {} {}",
                arc.transition.index(),
                arc.kind,
                net.places[arc.place].name,
                arc.weight
            )
        });
        let finals = net
            .places
            .iter()
            .zip(net.final_places())
            .map(|(it, last)| format!("{} {:?} {} {last}", it.name, it.kind, it.tokens));
        BTreeSet::from_iter(arcs.chain(finals))
    };
    for file in files_in(&folder, "owfn") {
        let document = read(std::fs::read(&file).unwrap()).unwrap();
        let back = exported(
            &exported(&document, ExportFormat::Pnml).unwrap(),
            ExportFormat::Owfn,
        )
        .unwrap();
        assert!(shape(&document) == shape(&back), "{file:?}");
        assert!(document.exporter().drawing(0).is_ok(), "{file:?}");
    }
}

/// The children and attributes that `ptnet.pntd` and `pnmlcoremodel.rng` of 2009 allow, for the
/// elements that we write.
fn keeps_to_the_grammar(xml: roxmltree::Node) -> bool {
    let (attributes, children) = match xml.tag_name().name() {
        "pnml" => ("", "net"),
        "net" => ("id type", "name page toolspecific"),
        "page" => ("id", "name place transition arc toolspecific"),
        "place" => ("id", "name graphics initialMarking toolspecific"),
        "transition" => ("id", "name graphics toolspecific"),
        "arc" => ("id source target", "graphics inscription toolspecific"),
        "name" | "initialMarking" | "inscription" => ("", "text"),
        "graphics" => ("", "position"),
        "position" => ("x y", ""),
        "toolspecific" => return xml.attributes().map(|it| it.name()).eq(["tool", "version"]),
        _ => ("", ""),
    };
    let is_allowed =
        |child: roxmltree::Node| children.split(' ').any(|it| it == child.tag_name().name());
    xml.attributes()
        .map(|it| it.name())
        .eq(attributes.split_whitespace())
        && xml
            .children()
            .filter(|it| it.is_element())
            .all(|it| is_allowed(it) && keeps_to_the_grammar(it))
}

#[test]
fn standard_pnml_keeps_to_the_grammar_and_loses_nothing() {
    let documents = [
        net("t: i ?order > p !invoice !invoice; u: p #press > o"),
        diagram("start:s > xor:x > A > and:j > end:e  x > B > j"),
        diagram(
            "pool:P { start:s > or:x > send:A > end:e  x > receive:B > e } pool:Q  A ~> Q  Q ~> B",
        ),
    ];
    for document in documents {
        let text = document.exporter().write(ExportFormat::Pnml2009).unwrap();
        assert!(
            keeps_to_the_grammar(
                faultline_base::text::parse_xml(&text)
                    .unwrap()
                    .root_element()
            ),
            "{text}"
        );
        let extended = |document: &Document| document.exporter().write(ExportFormat::Pnml).unwrap();
        assert_eq!(
            extended(&read(&text).unwrap()),
            extended(&read(extended(&document)).unwrap())
        );
    }
}

#[test]
fn mcrl2_gets_its_own_silent_label_and_no_multi_action() {
    let model =
        faultline_models::bpmn("start:s > A > i > tau").replace("name=\"A\"", "name=\"1) yes|no\"");
    let labels = |format| {
        let text = read(&model).unwrap().exporter().write(format).unwrap();
        Vec::from_iter(
            text.lines()
                .skip(1)
                .map(|line| line.split(", ").nth(1).unwrap().to_owned()),
        )
        .join(" ")
    };
    assert_eq!(
        labels(ExportFormat::AutMcrl2),
        r#""tau" "1] yes/no" "i_" "tau_""#
    );
    assert_eq!(labels(ExportFormat::Aut), r#"i "1) yes|no" "i_" "tau_""#);
}
