use crate::*;

fn branches(split: &str, join: &str, width: usize) -> String {
    (0..width)
        .map(|n| format!("{split} > {split}T{n} > {join} "))
        .collect()
}

#[test]
fn the_gateway_that_multiplies_the_states_is_named_with_what_would_be_left() {
    let model = format!(
        "start:s > and:a  and:b > or:wide  or:j > end:e {} {}",
        branches("a", "b", 2),
        branches("wide", "j", 8)
    );
    let exploration = open(&model).states().explore();
    // Each of the eight branches is not taken, before its task or after it, and one at least is
    // taken. Around that lie the four states of the narrow block, and five with at most one token.
    assert_eq!(
        exploration.count.states,
        Some((3u32.pow(8) - 1 + 4 + 5).to_string())
    );
    let blamed = exploration.multiplier.unwrap();
    assert_eq!(blamed.element, "wide");
    assert!(
        blamed
            .message
            .ends_with(&format!("leaves {} states.", 2 * 8 + 4 + 5)),
        "{}",
        blamed.message
    );
}

#[test]
fn a_parallel_split_is_measured_with_all_that_follows_its_join() {
    let model = format!(
        "start:s > and:a  and:b > A > B > end:e {}",
        branches("a", "b", 10)
    );
    let blamed = open(&model).states().explore().multiplier.unwrap();
    assert!(
        blamed
            .message
            .ends_with(&format!("leaves {} states.", 2 * 10 + 6)),
        "{}",
        blamed.message
    );
}

#[test]
fn a_model_in_proportion_blames_no_gateway() {
    assert_eq!(open(ORDER).states().explore().multiplier, None);
}
