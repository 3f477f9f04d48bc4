use crate::*;

/// Each box as `lifeline: text`, and each arrow as `from>to sent-received`.
fn chart(notation: &str, clicks: &str) -> (Vec<String>, Vec<String>) {
    let document = open(notation);
    let chart = document.stepper().chart(&code(&document, clicks)).unwrap();
    let names = &chart.lifelines;
    let arrows = chart.arrows.iter().map(|it| {
        format!(
            "{}>{} {}-{:?}",
            names[it.from], names[it.to], it.sent, it.received
        )
    });
    (
        chart
            .rows
            .iter()
            .map(|row| format!("{}: {}", names[row.lifeline], row.text))
            .collect(),
        arrows.collect(),
    )
}

#[test]
fn tasks_and_events_are_boxes_and_gateways_are_not() {
    let (boxes, arrows) = chart(TRIP, "s Ask Asked o-Car Car");
    assert_eq!(
        boxes,
        [
            "Traveler: s",
            "Traveler: Ask",
            "Agency: Asked",
            "Agency: Car"
        ]
    );
    assert_eq!(arrows, ["Traveler>Agency 1-Some(2)"]);
}

#[test]
fn a_called_process_works_on_the_lifeline_of_its_caller() {
    let (boxes, _) = chart(TRIP, "s Ask Asked o-Car Car j Pay due");
    assert_eq!(boxes[4..], ["Agency: Pay starts", "Agency: due"]);
}

#[test]
fn messages_on_one_flow_are_received_in_order_and_the_rest_stay_in_transit() {
    let model = "pool:P { start:s > xor:m > A > m } pool:Q { start:t > B }  A ~> B";
    assert_eq!(
        chart(model, "s m A m A t B").1,
        ["P>Q 1-Some(4)", "P>Q 2-None"]
    );
}

#[test]
fn a_black_box_has_a_lifeline_and_answers_at_once() {
    let model = "pool:P { start:s > A > B } pool:Bank  A ~> Bank  Bank ~> B";
    assert_eq!(
        chart(model, "s A B").1,
        ["P>Bank 1-Some(1)", "Bank>P 2-Some(2)"]
    );
}
