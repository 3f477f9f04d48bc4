use crate::source;
use faultline_expression::{Source, parse, parse_unary_tests};

#[test]
fn words_and_xpath_are_no_expressions() {
    for text in [
        "yes",
        "large order",
        "amount > 1000",
        "bpmn:getDataObject('ok')",
        " ",
    ] {
        assert_eq!(Source::recognize(text, None), None);
    }
}

#[test]
fn an_error_names_its_cause_and_column() {
    for (text, column, cause) in [
        ("${amount >> (1000}", 11, "Expected a value"),
        ("${tier = 'gold'}", 8, "Write `==`"),
        ("${tier == 'gold}", 11, "never closed"),
        ("${approved", 11, "ends here"),
        ("${}", 3, "Expected a value"),
        ("=tier == \"gold\"", 7, "Write `=`"),
        ("=a && b", 4, "Write `and`"),
        ("=!approved", 2, "not("),
        ("=tier = 'gold'", 9, "double quotes"),
        ("=amount >", 10, "ends here"),
    ] {
        let error = parse(source(text)).unwrap_err();
        assert!(error.message.contains(cause), "{text}: {error}");
        assert_eq!(error.position.unwrap().column, column, "{text}");
    }
}

#[test]
fn deep_nesting_is_refused_and_a_long_disjunction_is_not() {
    for (before, part, after) in [
        ("${", "(", "}"),
        ("${", "!", "a}"),
        ("${", "a + ", "a}"),
        ("${a", ".b", "}"),
        ("=", "-", "1"),
        ("=", "[", ""),
        ("=", "if a then b else ", "c"),
        ("=a", " in (1, 2)", ""),
        ("=a in ", "(", "1"),
    ] {
        let text = format!("{before}{}{after}", part.repeat(5000));
        assert!(
            parse(source(&text))
                .unwrap_err()
                .message
                .contains("too deeply"),
            "{part}"
        );
    }
    assert!(parse(source(&format!("${{{}a}}", "a == 1 || ".repeat(5000)))).is_ok());
}

#[test]
fn unary_tests_are_conditions_on_their_input() {
    for (text, expected) in [
        ("-", "true"),
        ("", "true"),
        ("< 18, -1", "(? < 18) or (? = (-1))"),
        ("[1..5[", "(? >= 1) and (? < 5)"),
        (r#"not("a", "b")"#, r#"not((? = "a") or (? = "b"))"#),
        ("odd(?)", "odd(?)"),
        ("Approved/Declined", "? in Approved/Declined"),
    ] {
        assert_eq!(
            parse_unary_tests(text, &["Approved/Declined"])
                .unwrap()
                .to_string(),
            expected
        );
    }
}
