use crate::words::{Lasso, World, random_run};
use fastrand::Rng;
use regex_lite::Regex;

/// The same expression in MCL and for a regex engine, to which a step is one letter: `a` is A with
/// the flow f.
fn random_expression(rng: &mut Rng, size: usize) -> (String, String) {
    if size == 0 {
        let actions = [
            ("true", "."),
            ("A", "[Aa]"),
            ("\"B\"", "[Bb]"),
            ("'[CD]'", "[CD]"),
            ("f", "[ab]"),
            ("not A", "[^Aa]"),
            ("A and not f", "A"),
            ("C or B", "[CBb]"),
            ("false", "z"),
        ];
        let (mcl, regex) = rng.choice(actions).unwrap();
        return (format!("({mcl})"), regex.to_owned());
    }
    let left = rng.usize(..size);
    let ((a, regex_a), (b, regex_b)) = (
        random_expression(rng, left),
        random_expression(rng, size - 1 - left),
    );
    match rng.choice([".", ".", ".", "|", "*", "+", "?"]).unwrap() {
        "." => (format!("({a} . {b})"), format!("({regex_a}{regex_b})")),
        "|" => (format!("({a} | {b})"), format!("({regex_a}|{regex_b})")),
        repeat => (
            format!("({a}{repeat} . {b})"),
            format!("(({regex_a}){repeat}{regex_b})"),
        ),
    }
}

#[test]
fn a_box_is_violated_where_a_regex_engine_first_matches() {
    let world = World::standard();
    for seed in 0..1000 {
        let rng = &mut Rng::with_seed(seed);
        let (mcl, regex) = random_expression(rng, seed as usize % 8);
        let (boxed, diamond) = (
            world.rule(&format!("[ {mcl} ] false")),
            world.rule(&format!("< {mcl} > true")),
        );
        let regex = Regex::new(&format!("^{regex}$")).unwrap();
        for _ in 0..20 {
            let run = random_run(rng, 7);
            let letters = run.replace("A+f", "a").replace("B+f", "b").replace(' ', "");
            let shortest = (0..=letters.len()).find(|&length| regex.is_match(&letters[..length]));
            assert_eq!(
                world.decided_after(&boxed.property, &run),
                shortest,
                "{mcl} on {run}"
            );
            assert_eq!(
                world.keeps(&boxed.property, &Lasso::of(&run)),
                shortest.is_none(),
                "{mcl} on {run}"
            );
            assert_eq!(
                world.keeps(&diamond.property, &Lasso::of(&run)),
                shortest.is_some(),
                "{mcl} on {run}"
            );
        }
    }
}

#[test]
fn true_does_not_match_the_empty_steps_after_a_run() {
    World::standard().expect("[ true* . A . true ] false", &["B A", ""], &["A B"]);
}

#[test]
fn not_binds_tighter_than_a_star_and_a_dot_tighter_than_a_bar() {
    World::standard().expect(
        "(* order *) ([ not A* . B | C . D ] false)",
        &["A B", "D", "A C D"],
        &["C B", "C D"],
    );
}

#[test]
fn inevitable_needs_its_actions_in_order_on_every_run() {
    let world = World::standard();
    world.expect(
        r#"INEVITABLE("A", "B")"#,
        &["A B", "B C A C B C", "(B A)"],
        &["", "B A", "A (C)"],
    );
    world.expect(
        "library inevitable.mcl end_library\n[ true* . C ] INEVITABLE(A, B)",
        &["", "B A", "C A C A B"],
        &["C", "A C B", "C A B C"],
    );
}

#[test]
fn boxes_can_be_joined_nested_and_negated() {
    let world = World::standard();
    world.expect(
        "[ true* . A ] false and [ B ] [ C ] false",
        &["C B C"],
        &["C A", "B C"],
    );
    world.expect("not < true* . A > true", &["B"], &["B A"]);
    world.expect("not [ true* . A ] false", &["B A"], &["B"]);
}

#[test]
fn other_fixed_point_formulas_are_refused() {
    let world = World::standard();
    for text in [
        "mu X . (< true > true and [ not A ] X)",
        "[ true* ] < true > true",
        "[ A ] nu Y . [ B ] Y",
        "< A > @",
    ] {
        assert!(
            world
                .error(text)
                .message
                .contains("no other fixed-point formulas"),
            "{text}"
        );
    }
}

#[test]
fn a_typo_is_underlined() {
    let world = World::standard();
    for (text, part, underlined) in [
        ("[ true* . A . true* ] flase", "Expected `false`", "flase"),
        ("[ true* A ] false", "Expected `.`, `|` or `]`", "A"),
        ("[ true* .\n  \"Z\" ] false", "no element \"Z\"", "\"Z\""),
        ("[ true* . \"A ] false", "never closed", "\""),
        ("[ not (A . B) ] false", "single step", "not (A . B)"),
        ("[ true* . ", "the text ends here", ""),
    ] {
        let (message, found) = world.complaint(text);
        assert!(message.contains(part), "{text}: {message}");
        assert_eq!(found, underlined, "{text}");
    }
}
