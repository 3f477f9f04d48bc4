use crate::words::World;
use faultline_check::net::ElementKind;
use faultline_rules::names;

fn world() -> World {
    let tasks = [
        "Notify rejection",
        "Check",
        "check",
        "Pay",
        "Pay",
        "GAME !1 !2",
        "GAME !12",
        "SET ({})",
        "Prüfen",
        "Say \"hi\"",
    ];
    let mut world = World::new(&tasks, &["paid"]);
    world.add("Pool_1", "Bank", ElementKind::Pool);
    world.add("Gateway_1", "Paid?", ElementKind::ExclusiveGateway);
    world
}

fn numbers(found: names::Found) -> Vec<usize> {
    found.unwrap().into_iter().map(|id| id.index()).collect()
}

#[test]
fn an_exact_name_wins_and_else_case_spaces_and_punctuation_are_ignored() {
    let elements = world().net.elements;
    for (name, expected) in [
        ("NOTIFYREJECTION", vec![0]),
        ("notify_rejection", vec![0]),
        ("Check", vec![1]),
        ("CHECK", vec![1, 2]),
        ("Pay", vec![3, 4]),
        ("Task_4", vec![4]),
        ("GAME !1\n !2", vec![5]),
        ("PRÜFEN", vec![8]),
    ] {
        assert_eq!(numbers(names::find(&elements, name)), expected, "{name}");
    }
}

#[test]
fn a_regular_expression_matches_whole_names_of_tasks_first() {
    let elements = world().net.elements;
    for (pattern, expected) in [
        ("GAME !1 .*", vec![5]),
        ("Pa.*", vec![3, 4]),
        ("Paid.", vec![12]),
        ("SET ({})", vec![7]),
        (r"Check\|Prüfen", vec![1, 8]),
        ("Check|Prüfen", vec![1, 8]),
        ("NOTIFYREJ.*", vec![0]),
        ("NOTIFY_REJECTION", vec![0]),
    ] {
        assert_eq!(
            numbers(names::matching(&elements, pattern)),
            expected,
            "{pattern}"
        );
    }
    assert!(names::matching(&elements, "otify.*").is_err());
}

#[test]
fn an_unknown_name_is_an_error_that_suggests_the_nearest() {
    let world = world();
    for text in [
        "[ true* . \"Notify rejektion\" ] false",
        "[] !|Notify rejektion|",
        "Notify rejektion never happens",
        "chart fail \"Notify rejektion\"",
    ] {
        let (message, underlined) = world.complaint(text);
        assert!(
            message.ends_with("Did you mean \"Notify rejection\"?"),
            "{message}"
        );
        assert!(underlined.contains("Notify rejektion"), "{underlined}");
    }
    assert!(world.error("[] !\"\"").message.contains("no element"));
    assert!(world.error("[] !\"???\"").message.contains("no element"));
    assert!(world.error("[] !Bank").message.contains("pool"));
}

#[test]
fn a_rule_as_it_is_pasted_reads_like_a_clean_one() {
    let world = world();
    for text in [
        "\u{feff}[ true* . “Pay” ] false\r\n",
        "[\u{a0}true* .\t‘Pay’ ]\u{200b} false",
        "$[true^*.Pay.true^*]$  false",
        r"[true\*.PAY.true\*] false",
        "\u{feff}// Never.\r\n[] ! „Pay“\r\n",
        "  “Pay” never happens. ",
        "a = true // Old Mac lines.\rb = [] !Pay\r",
        "\u{feff}CHART\r\n  FAIL “Pay”\r\n",
    ] {
        world.expect(text, &["Check"], &["Check Pay"]);
    }
}

#[test]
fn a_name_with_quotes_in_it_survives_being_shown() {
    let world = world();
    let shown = world.rule(r#""Say \"hi\"" never happens"#);
    assert_eq!(shown.formula.as_deref(), Some(r#"[] !"Say \"hi\"""#));
    assert_eq!(
        world.rule(&shown.to_gpsl()).property.atoms,
        shown.property.atoms
    );
}
