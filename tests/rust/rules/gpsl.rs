use crate::words::World;

/// Equal formulas are stored once, so they translate to equal automata.
#[track_caller]
fn assert_same(left: &str, right: &str) {
    let world = World::standard();
    assert_eq!(
        world.rule(left).to_gpsl(),
        world.rule(right).to_gpsl(),
        "{left} against {right}"
    );
}

#[test]
fn every_spelling_of_an_operator_means_the_same() {
    for spellings in [
        "! ~ not ¬",
        "X N next () o ◯",
        "F <> eventually ◇ ♢",
        "G [] globally always ☐ □",
    ] {
        let first = spellings.split(' ').next().unwrap();
        spellings
            .split(' ')
            .for_each(|other| assert_same(&format!("{first} p"), &format!("{other} p")));
    }
    for spellings in [
        "U until SU strong-until",
        "W WU weak-until",
        "M SR strong-release",
        "R WR V weak-release",
        "and & && /\\ * ∧",
        "or || \\/ + ∨",
        "xor ^ ⊕ ⊻",
        "-> => implies → ⟹",
        "<-> <=> iff ↔ ⟺",
    ] {
        let first = spellings.split(' ').next().unwrap();
        spellings
            .split(' ')
            .for_each(|other| assert_same(&format!("p {first} q"), &format!("p {other} q")));
    }
}

#[test]
fn operators_bind_as_the_grammar_says() {
    assert_same("! p U q", "(!p) U q");
    assert_same("[] p U q", "([] p) U q");
    assert_same("p U q W r", "p U (q W r)");
    assert_same("p U q && r", "(p U q) && r");
    assert_same("p || q && r", "p || (q && r)");
    assert_same("p xor q || r", "p xor (q || r)");
    assert_same("p -> q xor r", "p -> (q xor r)");
    assert_same("p -> q -> r", "p -> (q -> r)");
    assert_same("p -> q ? r : A ? B : C", "(p -> q) ? r : (A ? B : C)");
    assert_same("always eventually \"A\"", "[] <> A");
    World::standard().expect("A ? X B : X C", &["A B", "D C"], &["A C", "D B"]);
}

#[test]
fn in_an_ltl_block_operators_group_to_the_left_as_in_spin() {
    assert_same("ltl order { p -> q -> r }", "(p -> q) -> r");
    assert_same("ltl { p U q U r }", "(p U q) U r");
}

#[test]
fn the_property_is_main_property_or_else_the_last_declaration() {
    let world = World::standard();
    world.expect(
        "main_property = [] !a  a = |A|  other *= <> B",
        &["C"],
        &["A B"],
    );
    world.expect("first = [] !A\nsecond *= <> B", &["A B"], &["C"]);
    world.expect("a = |A|\n[] !a", &["B"], &["A"]);
}

#[test]
fn a_let_shadows_outer_names_only_inside_itself() {
    World::standard().expect(
        "x = A  main = (let x = B, y = x, in <> y) && [] !x && \\ x = !x in x",
        &["C B"],
        &["B A", "C"],
    );
}

#[test]
fn a_one_letter_operator_gives_way_to_a_declared_name() {
    let world = World::standard();
    world.expect(
        "R = |A| F = |B| main_property = [] (R -> <> F)",
        &["A B"],
        &["A"],
    );
    world.expect("G = |A| R = |B| main = G U R", &["A A B"], &["A C B"]);
    world.expect("R = |B| main = G !R && F A && A R !R", &["A"], &["A B"]);
    World::new(&["F", "G", "X", "W"], &[]).expect(
        "G (F -> X G) && G !W",
        &["F G X"],
        &["F X", "W"],
    );
}

#[test]
fn all_claims_of_a_spin_file_must_hold() {
    let world = World::standard();
    world.expect(
        "#define a (A)\n#define b B\nltl one { [] !a }\nltl two { <> b }",
        &["B"],
        &["A B", "C"],
    );
    world.expect(
        "#define a (A)\n[] !a\n#define b (B)\n<> b",
        &["B"],
        &["A B", "C"],
    );
    assert_same(
        "#define ON 1\n#define on (p == ON && q != true)\n[] on",
        "[] (|p == 1| && |q != true|)",
    );
}

#[test]
fn a_buchi_automaton_accepts_the_violations() {
    let text = "v = let a = |A| in buchi states s, t; initial s; accept t; s [true] s; s [a] t; t [not B] t";
    World::standard().expect(text, &["A B", "C", "(A B)"], &["A", "A B A (C)"]);
}

#[test]
fn a_finite_automaton_never_matches_an_empty_step() {
    let text = "v = nfa states s, t, u; initial s; accept u; s [true] s; s [A] t; t [not B] u;";
    World::standard().expect(text, &["A", "A B"], &["A C B"]);
}

#[test]
fn an_edge_is_taken_only_if_none_of_lower_priority_can_be() {
    let text = "v = nfa states s, bad; initial s; accept bad; s 5 [A] bad; s 1 [f] s; s 9 [true] s";
    World::standard().expect(text, &["A+f C B"], &["C A"]);
}

#[test]
fn a_mistake_is_underlined() {
    let world = World::standard();
    for (text, part, underlined) in [
        ("[] (A -> <> B", "an operator or `)`", ""),
        ("[] (A -> and B)", "Expected a name", "and"),
        ("[] !A B", "an operator or the end", "B"),
        ("a = [] !A\n[] !B", "never used", "a"),
        ("a = A\na = B", "declared twice", "a"),
        ("a = X b\nb = X a", "defined by itself", "b"),
        ("[] |p == maybe|", "no value of \"p\"", "|p == maybe|"),
        ("[] (pp == 1)", "No variable \"pp\"", "pp == 1"),
        ("[] |+:Q:main:A|", "no state", "|+:Q:main:A|"),
        (
            "v = states s; initial t; accept s; s [A] s",
            "no state \"t\"",
            "t",
        ),
        (
            "v = states s; initial s; accept s; s [<> A] s",
            "temporal",
            "<> A",
        ),
        (
            "v = states s; initial s; accept s; s [A] s s [B] s",
            "`;`",
            "s",
        ),
        ("[] possibly A", "whole property", "possibly A"),
        ("possibly [] A", "after some of its steps", "possibly [] A"),
        ("/* nothing */", "empty", ""),
    ] {
        let (message, found) = world.complaint(text);
        assert!(message.contains(part), "{text}: {message}");
        assert_eq!(found, underlined, "{text}");
    }
}

#[test]
fn deep_nesting_is_refused_in_every_language() {
    let world = World::standard();
    let chain: String = (0..5000)
        .map(|number| format!("a{} = X a{number}\n", number + 1))
        .collect();
    let used_in_order: Vec<String> = (0..5000)
        .step_by(50)
        .map(|number| format!("a{number}"))
        .collect();
    for text in [
        format!("{}A{}", "(".repeat(50_000), ")".repeat(50_000)),
        format!("{}A", "!".repeat(50_000)),
        format!("{}A", "A U ".repeat(20_000)),
        format!("{}A", "A xor ".repeat(20_000)),
        format!("ltl {{ {}A }}", "A -> ".repeat(20_000)),
        format!("{}A", "let a = A in ".repeat(5000)),
        format!("a0 = A\n{chain}"),
        format!("a0 = A\n{chain} main = {}", used_in_order.join(" && ")),
        format!("[ {}A{} ] false", "(".repeat(50_000), ")".repeat(50_000)),
        format!("{}[ A ] false", "(".repeat(50_000)),
        format!("[ {}A ] false", "not ".repeat(20_000)),
        format!("[] |{}p == 1|", "(".repeat(50_000)),
        format!("chart {}", "alt { ".repeat(20_000)),
    ] {
        assert!(
            world.error(&text).message.contains("nested too deeply"),
            "{}",
            &text[..40]
        );
    }
    assert!(
        world
            .error(&"A && ".repeat(50_000))
            .message
            .contains("too long")
    );
}

#[test]
fn a_long_or_widely_shared_formula_is_no_trouble() {
    let world = World::standard();
    world.expect(
        &format!("{}[] !A", "[] !B && ".repeat(20_000)),
        &["C"],
        &["A"],
    );
    world.expect(
        &format!("{}A{}", "(".repeat(190), ")".repeat(190)),
        &["A"],
        &["B"],
    );
    let doubling: String = (0..150)
        .map(|number| format!("a{} = a{number} && a{number}\n", number + 1))
        .collect();
    world.expect(
        &format!("a0 = [] (A -> <> B)\n{doubling}"),
        &["A B"],
        &["A"],
    );
}
