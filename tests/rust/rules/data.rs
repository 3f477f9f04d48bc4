use crate::models::{completes, holds, model, open, variable, with_data};
use faultline_api::Document;
use faultline_bpmn::data::Declarations;
use faultline_check::analysis::Verdict;
use faultline_check::net::State;
use faultline_models::bpmn;

/// A model whose conditional flows have these conditions, in order.
fn conditioned(notation: &str, conditions: &[&str]) -> Document {
    let escaped = conditions
        .iter()
        .map(|text| format!("><![CDATA[{text}]]><"));
    open(&escaped.fold(bpmn(notation), |xml, text| xml.replacen(">c<", &text, 1)))
}

#[test]
fn a_condition_means_the_same_in_each_of_its_forms() {
    let variables = [
        variable("n", "-1..3", "", &[]),
        variable("order.tier", "gold, silver", "", &[]),
        variable("is paid", "boolean", "", &[]),
        variable("m", "0, 2.5", "", &[]),
    ];
    let document = with_data(&model("start:s > A"), &variables, &[]);
    type Meaning = fn(f64, bool, bool, f64) -> bool;
    let table: [(&[&str], Meaning); 10] = [
        (
            &[
                "n > 1",
                "=n >= 2",
                "${n gt 1}",
                "#{1 < n}",
                "not(n <= 1)",
                "n ≥ 1.5",
            ],
            |n, _, _, _| n > 1.0,
        ),
        (
            &["n = -1", "n == -1.0", "${n eq -1}", "n in (-1, 7)"],
            |n, _, _, _| n == -1.0,
        ),
        (
            &[
                "n in [0..2]",
                "n between 0 and 2",
                "n in (-1..3)",
                "n in ]-1..2]",
                "n >= 0 AND n < 3",
            ],
            |n, _, _, _| (0.0..=2.0).contains(&n),
        ),
        (
            &[
                "order.tier = \"gold\"",
                "${order.tier == 'gold'}",
                "order.tier != silver",
                "order.tier.equals(“gold”)",
            ],
            |_, gold, _, _| gold,
        ),
        (&["false", "n = 7"], |_, _, _, _| false),
        (
            &[
                "is paid",
                "is paid = true",
                "is paid == 1",
                "${!(is paid == false)}",
            ],
            |_, _, paid, _| paid,
        ),
        (
            &[
                "is paid or n = 0 and m > 0",
                "${is paid || (n == 0 && m != 0)}",
            ],
            |n, _, paid, m| paid || (n == 0.0 && m > 0.0),
        ),
        (&["n < m", "n - m < 0"], |n, _, _, m| n < m),
        (&["n + m >= 3", "3 - n <= m"], |n, _, _, m| n + m >= 3.0),
        (&["true", " ${ true }\r\n"], |_, _, _, _| true),
    ];
    for (text, meaning) in table
        .into_iter()
        .flat_map(|(texts, meaning)| texts.iter().map(move |text| (text, meaning)))
    {
        let guard = document
            .data
            .guard(text)
            .unwrap_or_else(|error| panic!("{text}: {error}"));
        for values in (0..40).map(|all| vec![all % 5, all / 5 % 2, all / 10 % 2, all / 20]) {
            let expected = meaning(
                f64::from(values[0]) - 1.0,
                values[1] == 0,
                values[2] == 1,
                f64::from(values[3]) * 2.5,
            );
            assert_eq!(
                guard.holds(&document.net, &State::from_vec(values.clone())),
                expected,
                "{text} at {values:?}"
            );
        }
    }
    for text in [
        "count(n) > 1",
        "order.tier = \"platinum\"",
        "other > 1",
        "n > \"high\"",
        "order.tier > \"gold\"",
        "is paid = \"yes\"",
        "${n > 1",
        "Yes",
    ] {
        assert!(document.data.guard(text).is_err(), "{text}");
    }
}

const TWO_CHOICES: &str =
    "start:s > Review > xor:x ?> Approve > xor:m > xor:y ?> Ship  x ?> Reject > m  y ?> Refund";

#[test]
fn declared_variables_guide_the_gateways() {
    let free = conditioned(TWO_CHOICES, &["${ok}", "=ok = true", "${!ok}", "=not(ok)"]);
    let guided = with_data(
        &free,
        &[variable("ok", "boolean", "false", &[("Review", "")])],
        &[],
    );
    for rule in [
        "Reject and Ship never both happen",
        "Ship happens only after Approve",
    ] {
        assert!(holds(&free, rule) && holds(&guided, rule), "{rule}");
    }
    for rule in [
        "Ship can happen",
        "Refund can happen",
        "[] (Ship -> ok)",
        "!ok",
        "|ok = true| is followed by Ship",
        "ok happens at most once",
    ] {
        assert!(holds(&guided, rule), "{rule}");
    }
}

#[test]
fn a_rule_sees_each_first_value_and_no_other() {
    let document = with_data(
        &model("start:s > A"),
        &[variable("n", "0..3", "1, 2", &[])],
        &[],
    );
    assert!(
        holds(&document, "[] |n in [1..2]|")
            && holds(&document, "|n = 2| can happen")
            && !holds(&document, "n == 1")
    );
}

#[test]
fn a_gateway_without_a_true_condition_is_reported() {
    let check = |default: &str| {
        let document = conditioned(
            &format!("start:s > xor:x ?> Low  x ?> High {default}"),
            &["n < 1", "n > 1"],
        );
        completes(&with_data(
            &document,
            &[variable("n", "0..2", "", &[])],
            &[],
        ))
    };
    let stuck = check("");
    assert_eq!(
        (stuck.verdict, stuck.elements.first().map(String::as_str)),
        (Verdict::Violated, Some("x"))
    );
    assert!(stuck.message.contains("condition"), "{}", stuck.message);
    assert_eq!(check("x /> Other").verdict, Verdict::Holds);
}

#[test]
fn what_a_condition_asks_of_code_stays_open_and_the_result_says_so() {
    let document = conditioned(
        "start:s > xor:x ?> A  x ?> B",
        &["${service.isLate(order)}", "n > 5"],
    );
    let document = with_data(
        &document,
        &[variable("n", "0..2", "", &[("Gone", "")])],
        &[],
    );
    assert!(holds(&document, "A can happen") && holds(&document, "B never happens"));
    for part in [
        "the same wherever their text is, until such a step: `service.isLate(order)`",
        "\"Gone\", which is not in the diagram",
    ] {
        assert!(
            document.assumptions.iter().any(|text| text.contains(part)),
            "{part}: {:?}",
            document.assumptions
        );
    }
}

#[test]
fn a_wrong_declaration_is_refused_with_its_reason() {
    let document = model("start:s > A");
    let wide = |name| variable(name, "0..40", "0", &[("A", "")]);
    for (variables, part) in [
        (
            vec![variable("a and b", "boolean", "", &[])],
            "cannot name a variable",
        ),
        (vec![variable("n", "5..1", "", &[])], "must go up"),
        (
            vec![variable("n", "0..9999999999", "", &[])],
            "more than 256",
        ),
        (vec![variable("n", " , ", "", &[])], "at least one value"),
        (vec![variable("n", "0..2", "3", &[])], "\"3\" is no value"),
        (vec![wide("n"), wide("n")], "declared twice"),
        (vec![wide("n"), wide("m")], "more than 1024 ways"),
    ] {
        let error = document
            .editor()
            .with_declarations(&Declarations {
                variables,
                ..Declarations::default()
            })
            .unwrap_err();
        assert!(error.message.contains(part), "{error}");
    }
}

#[test]
fn suggested_variables_make_each_condition_both_true_and_false() {
    let notation = "start:s > Quote > xor:x ?> A > xor:y ?> C  x ?> B  y ?> D  y ?> E  y ?> F  y ?> G  y /> Quote";
    let conditions = [
        "${amount > 1000}",
        "=tier = \"gold\"",
        "${amount <= 1000}",
        "=tier = \"silver\" and rush",
        "Yes",
        "5 > age",
        "${a.b()}",
    ];
    let document = conditioned(notation, &conditions);
    let renewed = |by| [(by, "")];
    let expected = [
        variable("amount", "999, 1000, 1001", "", &renewed("Quote")),
        variable("tier", "gold, silver, other", "", &renewed("Quote")),
        variable("rush", "boolean", "", &renewed("Quote")),
        variable("age", "4, 5, 6", "", &renewed("Quote")),
    ];
    assert_eq!(document.editor().data_overview().suggestions, expected);
    assert_eq!(
        with_data(&document, &expected[1..], &[])
            .editor()
            .data_overview()
            .suggestions,
        expected[..1]
    );
}

#[test]
fn tying_two_choices_rules_out_the_runs_where_they_disagree() {
    // The branches are listed in opposite orders, so only the messages tell which belong together.
    let free = model(
        "pool:Shop { start:s > xor:x > SendGoods > end:e  x > SendRefusal > e }
         pool:Buyer { start:t > xor:y > GetRefusal > end:f  y > GetGoods > f }
         SendGoods ~> GetGoods  SendRefusal ~> GetRefusal",
    );
    assert_eq!(completes(&free).verdict, Verdict::Violated);
    assert_eq!(
        free.editor().data_overview().ties,
        [("y".to_owned(), "x".to_owned())]
    );
    let tied = open(&free.editor().with_tie("x", "y").unwrap());
    assert_eq!(completes(&tied).verdict, Verdict::Holds);
    assert!(holds(&tied, "GetGoods can happen") && holds(&tied, "GetRefusal can happen"));
    assert!(tied.editor().data_overview().ties.is_empty());
    assert!(free.editor().with_tie("x", "SendGoods").is_err());
}

#[test]
fn choices_that_are_tied_in_a_loop_can_still_leave_it() {
    let free = model(
        "pool:Author { start:s > GetReview > xor:x > Revise > GetReview  x > end:e }
         pool:Editor { start:t > Read > xor:y > Object > GetRevision > Read  y > Accept > end:f }
         Object ~> GetReview  Accept ~> GetReview  Revise ~> GetRevision",
    );
    assert_eq!(completes(&free).verdict, Verdict::Violated);
    let tied = open(&free.editor().with_tie("x", "y").unwrap());
    assert_eq!(completes(&tied).verdict, Verdict::Holds);
    assert!(holds(&tied, "Accept can happen after Object"));
}

#[test]
fn values_that_may_be_meant_otherwise_are_refused_when_typed() {
    let document = model("start:s > A");
    let declare = |values: &str| {
        document.editor().with_declarations(&Declarations {
            variables: vec![variable("n", values, "", &[])],
            ..Declarations::default()
        })
    };
    for values in [
        "500, 1,000",
        "1,000",
        "0,5; 1,5",
        "1-5",
        "-3 – 3",
        "1 to 5",
        "1 000, 2",
        "1 2 3",
        "500, 1.000",
        ">9",
        "'a, b'",
    ] {
        assert!(
            declare(values).is_err_and(|error| error.message.contains("is ambiguous")),
            "{values}"
        );
    }
    for values in [
        "1,2,3",
        "100, 200",
        "-1..3, 7",
        "-1, 2.5",
        "\"1-5\", \"6-9\"",
        "2024-01-05",
        "e-mail, walk-in",
    ] {
        assert!(declare(values).is_ok(), "{values}");
    }
}

#[test]
fn a_file_with_ambiguous_values_opens_and_says_how_they_are_read() {
    let declarations = Declarations {
        variables: vec![variable("n", "1..5", "", &[])],
        ..Declarations::default()
    };
    let document = open(
        &model("start:s > A")
            .editor()
            .with_declarations(&declarations)
            .unwrap()
            .replace("1..5", "1-5"),
    );
    assert!(
        document
            .assumptions
            .iter()
            .any(|it| it.contains("is taken to be \"1-5\"") && it.contains("1..5"))
    );
    assert!(
        document
            .editor()
            .with_declarations(&document.data.declarations)
            .is_ok()
    );
}
