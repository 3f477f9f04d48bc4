//! What the specifications say of single expressions.

use crate::{read, value, variables};
use faultline_expression::Failure;

const PAYLOAD: &str = r#"{"n": 3, "tier": "gold", "none": null, "yes": true, "no": false,
    "order": {"total": 120.5, "items": [{"price": 5}, {"price": 50}]}, "risks": ["low", "high"]}"#;

fn assert_values(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let shown = match value(text, &variables(PAYLOAD)) {
            Ok(value) => value.to_string(),
            Err(Failure::Throws(_)) => "throws".to_owned(),
            Err(Failure::Unknown) => "unknown".to_owned(),
        };
        assert_eq!(shown, *expected, "{text}");
    }
}

#[test]
fn feel_has_a_third_truth_value_and_coerces_nothing() {
    assert_values(&[
        ("=not(null)", "null"),
        ("=not(missing)", "null"),
        ("=null and false", "false"),
        ("=null or false", "null"),
        ("=null = null", "true"),
        ("=n != null", "true"),
        ("=none < 1", "null"),
        (r#"="1.10" = "1.1""#, "false"),
        ("=1.10 = 1.1", "true"),
        (r#"=n = "3""#, "null"),
        ("=0.1 + 0.2 = 0.3", "true"),
        ("=1 / 0", "null"),
        ("=-2 ** 2", "4"),
        ("=modulo(-12, 5)", "3"),
        ("=if none then 1 else 2", "2"),
    ]);
}

#[test]
fn feel_reads_paths_lists_and_contexts() {
    assert_values(&[
        ("=order.total > 100", "true"),
        ("=order.missing.deeper", "null"),
        ("=sum(order.items.price)", "55"),
        ("=order.items[price > 10].price", "[50]"),
        ("=risks[-1]", r#""high""#),
        ("=risks[3]", "null"),
        (r#"=some risk in risks satisfies risk = "high""#, "true"),
        (r#"=every risk in risks satisfies risk = "high""#, "false"),
        (r#"=list contains(risks, "low")"#, "true"),
        ("=n in [1..3)", "false"),
        ("=n in [1..3[ or n in ]2..3]", "true"),
        ("={half: n / 2, whole: half * 2}.whole", "3"),
        ("=`order`.total instance of number", "true"),
        (r#"=today() > date("2020-01-01")"#, "unknown"),
        (r#"=today() > @"2020-01-01" or yes"#, "true"),
    ]);
}

#[test]
fn el_coerces_and_throws() {
    assert_values(&[
        ("${!no == yes}", "true"),
        ("${!yes == n}", "throws"),
        ("${n == '3'}", "true"),
        ("${'1.10' == '1.1'}", "false"),
        ("${tier > 1}", "throws"),
        ("${!none}", "true"),
        ("${missing == 1}", "throws"),
        (r#"${execution.getVariable("missing") == null}"#, "true"),
        ("${execution.hasVariable('none')}", "true"),
        ("#{empty none && not empty risks}", "true"),
        ("${order['items'][1].price}", "50"),
        ("${tier.equals('gold') && 'gold'.equals(tier)}", "true"),
        ("${'3'.equals(n)}", "false"),
        ("${none.equals('gold')}", "throws"),
        ("${risks.contains('low') ? risks.size() : 0}", "2"),
        ("${0.1 + 0.2 == 0.3}", "false"),
        ("${var:eq(tier, 'gold') && !var:exists(missing)}", "true"),
        ("${rules.check(n)}", "unknown"),
    ]);
}

#[test]
fn scripts_compare_by_their_own_rules() {
    assert_values(&[
        ("groovy: n == '3'", "false"),
        ("groovy: return none < 1;", "true"),
        ("groovy: tier && !none", "true"),
        ("javascript: tier === 'gold' // the best", "true"),
        ("javascript: n == '3'", "unknown"),
        ("python: not n == 4 and none == None", "true"),
    ]);
}

#[test]
fn the_variables_of_an_expression_are_neither_its_own_names_nor_beans() {
    for (text, expected) in [
        ("=some x in xs satisfies x > limit", vec!["xs", "limit"]),
        ("=Full Name != order.name", vec!["Full Name", "order"]),
        (
            "${rules.check(execution, amount) && tier.equals('a')}",
            vec!["amount", "tier"],
        ),
    ] {
        assert_eq!(read(text).0.variables(), expected, "{text}");
    }
}
