//! Families of models whose state spaces are known, in the notation. Tasks are `T1`, `T2` and so
//! on.

/// One gateway of this kind opens `width` branches of `length` tasks, and another joins them.
pub fn branches(kind: &str, width: usize, length: usize) -> String {
    let branch = |at: usize| {
        (1..=length)
            .map(|step| format!("T{} > ", at * length + step))
            .collect::<String>()
    };
    let branches: String = (0..width)
        .map(|at| format!(" split > {}join", branch(at)))
        .collect();
    format!("start:s > {kind}:split {kind}:join > end:e{branches}")
}

/// Parallel branches, each with a choice of two tasks inside a loop.
pub fn looping_choices(width: usize) -> String {
    let branch = |at: usize| {
        let (one, other) = (2 * at + 1, 2 * at + 2);
        format!(
            " split > xor:a{at} > xor:b{at} > T{one} > xor:c{at} > xor:d{at} > join b{at} > T{other} > c{at} d{at} > a{at}"
        )
    };
    format!(
        "start:s > and:split and:join > end:e{}",
        (0..width).map(branch).collect::<String>()
    )
}

/// Each pool works, tells the next one, works again, and waits to hear from the one before.
pub fn ring(pools: usize) -> String {
    let pool = |at: usize| {
        let (one, other) = (2 * at + 1, 2 * at + 2);
        format!(
            "pool:P{at} {{ start:s{at} > T{one} > send:Tell{at} > T{other} > receive:Hear{at} > end:e{at} }} "
        )
    };
    let flows = (0..pools).map(|at| format!("Tell{at} ~> Hear{} ", (at + 1) % pools));
    (0..pools).map(pool).chain(flows).collect()
}

/// One pool asks all the others at once, and waits for their answers.
pub fn star(partners: usize) -> String {
    let asks: String = (1..=partners)
        .map(|at| format!(" split > send:Ask{at} > receive:Hear{at} > join"))
        .collect();
    let partner = |at: usize| {
        format!(
            " pool:P{at} {{ start:s{at} > receive:Get{at} > T{at} > send:Answer{at} > end:e{at} }} Ask{at} ~> Get{at} Answer{at} ~> Hear{at}"
        )
    };
    format!(
        "pool:Hub {{ start:s > and:split and:join > end:e{asks} }}{}",
        (1..=partners).map(partner).collect::<String>()
    )
}

/// The same file with the children of each process, subprocess and collaboration in another order.
pub fn shuffled(seed: u64, bpmn: &str) -> String {
    let document = roxmltree::Document::parse(bpmn).expect("a generated file is well-formed");
    with_children_shuffled(document.root_element(), &mut fastrand::Rng::with_seed(seed))
}

fn with_children_shuffled(node: roxmltree::Node, random: &mut fastrand::Rng) -> String {
    const CONTAINERS: [&str; 4] = ["definitions", "process", "subProcess", "collaboration"];
    let text = node.document().input_text();
    let mut children: Vec<_> = node.children().filter(|child| child.is_element()).collect();
    if children.is_empty() || !CONTAINERS.contains(&node.tag_name().name()) {
        return text[node.range()].to_owned();
    }
    let opening = &text[node.range().start..children[0].range().start];
    let closing = &text[children[children.len() - 1].range().end..node.range().end];
    random.shuffle(&mut children);
    let inner = children
        .into_iter()
        .map(|child| with_children_shuffled(child, random));
    format!("{opening}{}{closing}", Vec::from_iter(inner).join("\n"))
}

/// After U or W, and then V, an `outer` gateway splits into P and Q. Their tokens are merged
/// without a join, and both pass through one block of `inner` gateways, with a choice on each
/// branch.
pub fn block_after_merge(outer: &str, inner: &str) -> String {
    format!(
        "start:s > xor:c > U > xor:d > V > {outer}:o > P > xor:m > {inner}:p  c > W > d  o > Q > m
         p > xor:x > A1 > A2 > xor:xm > {inner}:j > E > end:e  x > X > xm
         p > xor:y > B1 > B2 > xor:ym > j  y > Y > ym"
    )
}

/// A row of choices, each on a variable of its own, and then the same row again.
pub fn tested_twice(variables: usize) -> crate::Deployable {
    let mut notation = "start:s > xor:m0".to_owned();
    for index in 0..2 * variables {
        let next = index + 1;
        notation +=
            &format!("  m{index} > xor:x{index} > T{index} > xor:m{next}  x{index} /> m{next}");
    }
    let mut file = crate::Deployable::camunda7(&notation);
    for index in 0..2 * variables {
        let condition = format!("${{v{} > 10}}", index % variables);
        file = file.when(&format!("x{index}-T{index}"), &condition);
    }
    file
}
