use crate::model;

/// `rule: when => values`, for the first decision.
fn outcomes(notation: &str) -> Vec<String> {
    let or_unknown = |known: Option<String>| known.unwrap_or_else(|| "?".to_owned());
    let outcomes = model(notation).summaries().remove(0).outcomes.into_iter();
    outcomes
        .map(|outcome| {
            let values = outcome
                .values
                .iter()
                .map(|value| or_unknown(value.as_ref().map(ToString::to_string)));
            let rule = outcome.rule.map_or("-".to_owned(), |row| row.to_string());
            let when = or_unknown(outcome.when.map(|when| when.to_string()));
            format!("{rule}: {when} => {}", Vec::from_iter(values).join(", "))
        })
        .collect()
}

#[test]
fn only_rules_that_can_hit_are_outcomes() {
    let table = "T: FIRST \n x -> y \n < 5 -> 1 \n < 3 -> 2 \n >= 5 -> x";
    assert_eq!(outcomes(table), ["0: x < 5 => 1", "2: true => ?"]);
}

#[test]
fn a_gap_gives_the_defaults() {
    assert_eq!(
        outcomes("T: UNIQUE \n x -> y=0 | z \n 1 -> 1 | 2"),
        ["0: x = 1 => 1, 2", "-: true => 0, null"]
    );
}

#[test]
fn priority_orders_the_outcomes() {
    assert_eq!(
        outcomes("T: PRIORITY \n x -> y{2, 1} \n - -> 1 \n 7 -> 2"),
        ["1: x = 7 => 2", "0: true => 1"]
    );
}

#[test]
fn a_list_has_unknown_values() {
    let table = "T: COLLECT \n x -> y \n 1 -> 1";
    assert!(model(table).summaries()[0].is_list);
    assert_eq!(outcomes(table), ["-: true => ?"]);
}

#[test]
fn a_required_decision_is_put_in_terms_of_its_inputs() {
    let notation = "T: UNIQUE needs Adult \n Adult -> y \n true -> 1 \n false -> 2 \n\n Adult = person.age >= 18";
    assert_eq!(model(notation).summaries()[0].reads, ["person"]);
    assert_eq!(
        outcomes(notation),
        [
            "0: if person.age >= 18 then true else false => 1",
            "1: true => 2"
        ]
    );
}
