use crate::*;
use faultline_api::stepper::{Advice, Answer, Question};
use faultline_check::analysis::Color::{Green, Neutral, Red};

fn ask(notation: &str, clicks: &str, question: Question, id: &str) -> Answer {
    let document = open(notation);
    document
        .stepper()
        .ask(question, &code(&document, clicks), id)
        .unwrap()
}

fn elements(answer: &Answer) -> Vec<&str> {
    answer
        .steps
        .iter()
        .map(|step| step.element.as_str())
        .collect()
}

fn advise(notation: &str, clicks: &str, rule: Option<&str>) -> Advice {
    let document = open(notation);
    let run = code(&document, clicks);
    match rule {
        Some(rule) => document.stepper().advise_by_rule(&run, &[], rule).unwrap(),
        None => document.stepper().advise(&run, &[]).unwrap(),
    }
}

#[test]
fn an_element_names_what_it_lacks_and_whether_that_can_still_come() {
    let hopeful = ask(ORDER, "s p Pack", Question::Why, "j").message;
    assert!(
        hopeful.contains("\"Book\"") && hopeful.contains("can still come, in 2 steps"),
        "{hopeful}"
    );
    let hopeless = ask(ORDER, "s p Pack x-Remind", Question::Why, "j").message;
    assert!(
        hopeless.contains("\"Book\"") && hopeless.contains("no longer"),
        "{hopeless}"
    );
    assert!(
        ask(ORDER, "s p", Question::Why, "Pack")
            .message
            .contains("can go now")
    );
}

#[test]
fn what_is_done_or_cut_off_does_not_wait() {
    let why = |model, clicks, id| ask(model, clicks, Question::Why, id).message;
    assert_eq!(
        why(ORDER, "s p Pack", "Pack"),
        r#""Pack" is not waiting: it is done, since step 3. This run does not get there again."#
    );
    let handlers =
        "start:s > A  handler:H { start:t(timer) > C }  handler:K { start:u(timer) > D }";
    assert!(why(handlers, "s t", "u").starts_with(r#""u" is not waiting"#));
    let late = "start:s > Work > end:e  boundary:late(timer,on=Work) > e";
    assert!(
        why(late, "s Work late", "Work")
            .contains(r#"was interrupted in step 3, where "late" happens"#)
    );
}

#[test]
fn a_join_tells_the_token_that_can_come_from_the_one_that_cannot() {
    let message = ask(ORDER, "s p x-Remind", Question::Why, "j").message;
    assert!(
        message.contains(r#"A token from "Pack" can still come, in 1 step."#),
        "{message}"
    );
    assert!(
        message.contains(r#"A token from "Book" can no longer come"#) && message.contains("step 3"),
        "{message}"
    );
}

#[test]
fn a_lost_race_is_named_at_the_loser_and_after_it() {
    let race = "start:s > race:g > catch:A(timer) > Pack > end:e  g > catch:B(timer) > e";
    assert!(
        ask(race, "s B", Question::Why, "A")
            .message
            .contains(r#"lost the race in step 2, where "B" came first"#)
    );
    assert!(
        ask(race, "s B e", Question::Why, "Pack")
            .message
            .contains(r#"step 2, where "B" wins the race at "g""#)
    );
}

#[test]
fn the_way_to_what_the_run_has_passed_leads_back() {
    let start = ask(ORDER, "s p Pack", Question::GoTo, "s");
    assert_eq!((start.is_from_start, start.steps.len()), (true, 0));
    assert_eq!(
        elements(&ask(ORDER, "s p x-Book Pack Book", Question::GoTo, "Book")),
        ["s", "p", "x"]
    );
}

#[test]
fn a_run_that_rules_out_a_possibility_breaks_no_rule() {
    let advice = advise(
        "start:s > xor:x > A  x > B",
        "s x-B",
        Some("\"A\" can happen"),
    );
    assert_eq!(advice.basis, faultline_api::colors::ColorBasis::Possibility);
    assert!(!advice.doom.unwrap().message.contains("rule"));
}

#[test]
fn nodes_of_one_name_are_told_apart() {
    let xml = faultline_models::bpmn("start:s > Pack > C1 > xor:x > end:e  x > Bill > C2 > e");
    let xml = xml
        .replace("name=\"C1\"", "name=\"Check\"")
        .replace("name=\"C2\"", "name=\"Check\"");
    let document = Document::open(
        &[Source {
            name: String::new(),
            bytes: xml.into(),
        }],
        Options::default(),
        &Default::default(),
    )
    .unwrap();
    let message = document
        .rules()
        .check("\"C2\" always eventually happens")
        .unwrap()
        .message;
    assert!(
        message.ends_with(r#""Check" (after "Bill") does not happen in it."#),
        "{message}"
    );
}

#[test]
fn a_search_that_is_cut_short_does_not_say_never() {
    let document = open("start:s > xor:m > and:p > m  p > and:j > end:e  Never > j");
    let answer = document
        .stepper()
        .ask(Question::Why, &code(&document, "s"), "j")
        .unwrap();
    assert!(answer.message.contains("not known"), "{}", answer.message);
}

#[test]
fn the_way_to_a_node_stops_before_it_and_the_way_to_a_flow_on_it() {
    assert_eq!(
        elements(&ask(ORDER, "s", Question::GoTo, "Remind")),
        ["p", "x"]
    );
    assert_eq!(
        elements(&ask(ORDER, "s", Question::GoTo, "Book-j")),
        ["p", "x", "Book"]
    );
    assert_eq!(
        ask(TRIP, "s Ask Asked", Question::GoTo, "o-Car").steps[0].flows,
        ["o-Car"]
    );
}

#[test]
fn what_this_run_cannot_reach_gets_a_new_run_or_a_no() {
    let anew = ask(ORDER, "s p x-Remind", Question::GoTo, "Book");
    assert_eq!(
        (anew.is_from_start, elements(&anew)),
        (true, vec!["s", "p", "x"])
    );
    let never = ask("start:s > A  Lost > A", "s", Question::GoTo, "Lost");
    assert_eq!(
        (never.message.as_str(), never.steps.len()),
        ("No run reaches \"Lost\".", 0)
    );
}

#[test]
fn stepping_over_a_call_moves_nothing_else() {
    let model = "start:s > and:p > call:C(calls=Sub) > end:e  p > Other  process:Sub { start:i > A > end:o }";
    assert_eq!(
        elements(&ask(model, "s p", Question::StepOver, "C")),
        ["C", "i", "A", "o", "C"]
    );
    let endless = "start:s > call:C(calls=Sub)  process:Sub { start:i > xor:m > A > m }";
    assert!(
        ask(endless, "s", Question::StepOver, "C")
            .message
            .contains("cannot come to its end")
    );
}

#[test]
fn moves_are_colored_by_finishing_or_by_the_rule() {
    assert_eq!(advise(ORDER, "s p", None).moves, [Neutral, Green, Red]);
    assert_eq!(
        advise(ORDER, "s p", Some("[ true* . Book ] false")).moves,
        [Neutral, Red, Green]
    );
}

#[test]
fn a_branch_has_the_color_of_all_steps_that_take_it() {
    let advice = advise(TRIP, "s Ask Asked", Some("[ true* . Car ] false"));
    // By name: Car, Flight and Hotel.
    assert_eq!(
        Vec::from_iter(advice.branches.iter().map(|it| it.color)),
        [Red, Neutral, Neutral]
    );
}

#[test]
fn a_doomed_run_knows_the_step_that_doomed_it() {
    assert!(advise(ORDER, "s p Pack", None).doom.is_none());
    assert_eq!(
        advise(ORDER, "s p x-Remind Pack Remind", None)
            .doom
            .unwrap()
            .step,
        3
    );
    assert_eq!(
        advise("start:s > xor:m > A > m", "s m", None)
            .doom
            .unwrap()
            .step,
        0
    );
}
