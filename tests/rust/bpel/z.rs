//! WSDL as Z.

use crate::try_open;
use faultline_api::Options;
use faultline_export::z::Notation;

fn latex(types: &str, rest: &str) -> String {
    let wsdl = format!(
        "<definitions xmlns='http://schemas.xmlsoap.org/wsdl/' xmlns:s='http://www.w3.org/2001/XMLSchema' xmlns:t='urn:t' \
         targetNamespace='urn:t'><types><s:schema targetNamespace='urn:t'>{types}</s:schema></types>{rest}</definitions>"
    );
    try_open(&[("a.wsdl", &wsdl)], Options::default())
        .unwrap()
        .exporter()
        .z(Notation::Latex)
        .unwrap()
}

fn restricted(name: &str, base: &str, facets: &[(&str, &str)]) -> String {
    let facets: String = facets
        .iter()
        .map(|(facet, value)| format!("<s:{facet} value='{value}'/>"))
        .collect();
    format!(
        "<s:simpleType name='{name}'><s:restriction base='{base}'>{facets}</s:restriction></s:simpleType>"
    )
}

#[track_caller]
fn has_in_order(text: &str, parts: &[&str]) {
    parts.iter().fold(text, |rest, part| {
        rest.split_once(part)
            .unwrap_or_else(|| panic!("{part}\n{text}"))
            .1
    });
}

#[test]
fn restrictions_become_ranges_and_enumerations_and_are_defined_before_their_use() {
    let types = [
        restricted("Small", "t:Count", &[("maxExclusive", "10")]),
        restricted("Count", "s:int", &[("minInclusive", "2")]),
        restricted(
            "Size",
            "s:string",
            &[("enumeration", "x-small"), ("enumeration", "2 XL")],
        ),
        restricted("Price", "s:decimal", &[("minInclusive", "0")]),
    ];
    let parts = [
        "[decimal]",
        r"Count == \{ n: \num | n \geq 2 \}",
        r"Small == 2 \upto 9",
        r"Size ::= x\_small | n2\_XL",
        "Price == decimal",
    ];
    has_in_order(&latex(&types.concat(), ""), &parts);
}

#[test]
fn names_collide_neither_with_each_other_nor_with_the_toolkit() {
    let types = "<s:complexType name='order'/><s:element name='order' type='t:order'/><s:complexType name='first'/>";
    let rest = "<message name='order'><part name='a-b' element='t:order'/><part name='a_b' type='t:first'/></message>\
        <portType name='order'><operation name='order'><input message='t:order'/></operation></portType>";
    let parts = [
        r"[order, first\_2, WebService]",
        r"order\_2 == order",
        r"{order\_3}",
        r"a\_b: order\_2",
        r"a\_b\_2: first\_2",
        r"{order\_4}",
        r"{order\_5}",
        r"\Delta order\_4",
        r"input?: order\_3",
    ];
    has_in_order(&latex(types, rest), &parts);
}

#[test]
fn an_operation_with_faults_has_a_free_type_of_answers() {
    let rest = "<portType name='Shop'><operation name='buy'><input message='t:Ask'/><output message='t:Bill'/>\
        <fault name='gone' message='t:Sorry'/></operation></portType>";
    let answers = [
        r"buy\_answer ::= buy\_response \ldata Bill \rdata",
        r"buy\_gone \ldata Sorry \rdata",
        r"output!: buy\_answer",
    ];
    has_in_order(&latex("", rest), &answers);
}

#[test]
fn types_that_are_defined_by_each_other_still_end() {
    has_in_order(
        &latex(
            &[restricted("A", "t:B", &[]), restricted("B", "t:A", &[])].concat(),
            "",
        ),
        &["[B]", "A == B"],
    );
}
