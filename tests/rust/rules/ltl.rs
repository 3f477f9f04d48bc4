//! The LTL translation against its naive twin, which evaluates a formula on a lasso by its
//! definition.

use crate::words::{Lasso, Moment, World, random_run};
use fastrand::Rng;
use faultline_models::Cases;

pub enum Ltl {
    Atom(String),
    Unary(&'static str, Box<Ltl>),
    Binary(&'static str, Box<Ltl>, Box<Ltl>),
}

impl Ltl {
    pub fn random(rng: &mut Rng, operators: usize, atoms: &[&str]) -> Self {
        if operators == 0 {
            return Self::Atom(rng.choice(atoms).unwrap().to_string());
        }
        if rng.usize(..5) < 2 {
            let operator = rng.choice(["!", "X", "F", "F", "G", "G"]).unwrap();
            return Self::Unary(operator, Box::new(Self::random(rng, operators - 1, atoms)));
        }
        let operator = rng
            .choice([
                "&&", "&&", "||", "||", "->", "<->", "xor", "U", "U", "W", "R", "M",
            ])
            .unwrap();
        let left = rng.usize(..operators);
        Self::Binary(
            operator,
            Box::new(Self::random(rng, left, atoms)),
            Box::new(Self::random(rng, operators - 1 - left, atoms)),
        )
    }

    pub fn text(&self) -> String {
        match self {
            Self::Atom(name) => name.clone(),
            Self::Unary(operator, inner) => format!("({operator} {})", inner.text()),
            Self::Binary(operator, left, right) => {
                format!("({} {operator} {})", left.text(), right.text())
            }
        }
    }

    /// The truth at each position of the lasso.
    fn truth(&self, lasso: &Lasso) -> Vec<bool> {
        let count = lasso.moments.len();
        let future =
            |at: usize| std::iter::successors(Some(at), |&at| Some(lasso.after(at))).take(count);
        let (operator, a, b) = match self {
            Self::Atom(name) => {
                let variable = ["p", "q", "r"].iter().position(|variable| variable == name);
                let is_true = |moment: &Moment| {
                    name == "true"
                        || moment.fired.contains(name)
                        || variable.is_some_and(|at| moment.values[at] == 1)
                };
                return lasso.moments.iter().map(is_true).collect();
            }
            Self::Unary(operator, inner) => (*operator, inner.truth(lasso), vec![]),
            Self::Binary(operator, left, right) => {
                (*operator, left.truth(lasso), right.truth(lasso))
            }
        };
        let each = (0..count).map(|at| match operator {
            "!" => !a[at],
            "X" => a[lasso.after(at)],
            "F" => future(at).any(|later| a[later]),
            "G" => future(at).all(|later| a[later]),
            "&&" => a[at] && b[at],
            "||" => a[at] || b[at],
            "->" => !a[at] || b[at],
            "<->" => a[at] == b[at],
            "xor" => a[at] != b[at],
            "U" | "W" => future(at)
                .find(|&later| b[later] || !a[later])
                .map_or(operator == "W", |later| b[later]),
            _ => future(at)
                .find(|&later| a[later] || !b[later])
                .map_or(operator == "R", |later| b[later]),
        });
        each.collect()
    }
}

fn random_lasso(rng: &mut Rng) -> Lasso {
    let mut lasso = Lasso::of(&format!("{} ({})", random_run(rng, 4), random_run(rng, 4)));
    lasso
        .moments
        .iter_mut()
        .for_each(|moment| moment.values = (0..3).map(|_| rng.u32(..2)).collect());
    lasso
}

#[test]
fn an_automaton_accepts_just_the_lassos_that_violate_its_formula() {
    let world = World::standard();
    const ALPHABETS: [&[&str]; 3] = [
        &["p", "q", "r"],
        &["A", "B", "C", "f"],
        &["A", "f", "p", "true"],
    ];
    let mut cases = Cases::listed(
        ALPHABETS
            .iter()
            .flat_map(|atoms| [true, false].map(|holds| format!("{holds} over {atoms:?}"))),
    );
    for seed in 0..3000 {
        let rng = &mut Rng::with_seed(seed);
        let atoms = ALPHABETS[seed as usize % ALPHABETS.len()];
        let formula = Ltl::random(rng, 1 + seed as usize % 13, atoms);
        let rule = world.rule(&formula.text());
        let shown = world.rule(&rule.to_gpsl());
        for _ in 0..20 {
            let lasso = random_lasso(rng);
            let holds = formula.truth(&lasso)[0];
            assert_eq!(
                world.keeps(&rule.property, &lasso),
                holds,
                "{} on {lasso:?}",
                formula.text()
            );
            assert_eq!(
                world.keeps(&shown.property, &lasso),
                holds,
                "{} on {lasso:?}",
                rule.to_gpsl()
            );
            cases.meet(&format!("{holds} over {atoms:?}"));
        }
    }
    cases.assert_all_met();
}

#[test]
fn common_formulas_get_their_textbook_automata() {
    let world = World::standard();
    for (formula, states) in [
        ("[] !A", 2),
        ("<> A", 1),
        ("[] (A -> <> B)", 2),
        ("!A W B", 2),
        ("[] <> p", 2),
        ("<> [] p", 2),
        ("[] (p || !p)", 0),
        ("[] !(A && B)", 0),
    ] {
        assert_eq!(
            world.rule(formula).property.automaton.states.len(),
            states,
            "{formula}"
        );
    }
}

#[test]
fn a_safety_formula_is_decided_at_its_first_bad_step() {
    let world = World::standard();
    for (formula, run, steps) in [
        ("[] !B", "A B C", 2),
        ("!C W B", "A C B", 2),
        ("[] (A -> X B)", "A B A C D", 4),
        ("[] (A -> [] !B)", "B A C B C", 4),
        ("[] (A -> X (B && !B))", "C A C", 2),
    ] {
        assert_eq!(
            world.decided_after(&world.rule(formula).property, run),
            Some(steps),
            "{formula}"
        );
    }
}

#[test]
fn a_formula_that_blows_up_is_refused() {
    let names: Vec<String> = (0..40).map(|number| format!("v{number}")).collect();
    let world = World::new(&[], &names.iter().map(String::as_str).collect::<Vec<_>>());
    let joined = |each: &dyn Fn(&String) -> String, operator| {
        names.iter().map(each).collect::<Vec<_>>().join(operator)
    };
    for formula in [
        joined(&|name| format!("[] {name}"), " || "),
        joined(&String::clone, " xor "),
        format!("<> (v0 && {} v1)", "X ".repeat(40)),
    ] {
        assert!(
            world.error(&formula).message.contains("too complex"),
            "{formula}"
        );
    }
}

#[test]
fn a_conjunction_of_many_rules_stays_small() {
    let names: Vec<String> = (0..60).map(|number| format!("T{number}")).collect();
    let world = World::new(&names.iter().map(String::as_str).collect::<Vec<_>>(), &[]);
    let rules: Vec<String> = names
        .chunks(2)
        .map(|pair| format!("[] ({} -> <> {})", pair[0], pair[1]))
        .collect();
    assert!(
        world
            .rule(&rules.join(" && "))
            .property
            .automaton
            .states
            .len()
            <= 61
    );
}
