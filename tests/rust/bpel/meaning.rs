//! The rules of WS-BPEL 2.0, each with the runs that follow from the standard's text.

use crate::{csp, failing, open, runs};
use faultline_api::Options;
use faultline_check::analysis::Verdict;

/// With one firing of an event handler, and up to two instances. Also compares the CSP#.
#[track_caller]
fn has_runs(body: &str, expected: &str) {
    let document = open(body).under(Options::default().bounded()).unwrap();
    assert_eq!(runs(&document), expected);
    assert!(csp::agrees(&document, 5000));
}

fn catching(handler: &str, body: &str) -> String {
    format!("<scope><faultHandlers><catchAll>{handler}</catchAll></faultHandlers>{body}</scope>")
}

fn undone(name: &str, handler: &str, body: &str) -> String {
    format!(
        "<scope name='{name}'><compensationHandler>{handler}</compensationHandler>{body}</scope>"
    )
}

fn for_each(parallel: &str, last: &str, completion: &str, scope: &str) -> String {
    let counter = format!(
        "<startCounterValue>1</startCounterValue><finalCounterValue>{last}</finalCounterValue>"
    );
    format!(
        "<forEach parallel='{parallel}'>{counter}<completionCondition>{completion}</completionCondition>{scope}</forEach>"
    )
}

#[test]
fn conditions_are_choices_unless_they_are_constant_or_follow_from_each_other() {
    has_runs(
        "<if><condition>$a</condition>[A]<elseif><condition>$b</condition>[B]</elseif></if>",
        " | A | B",
    );
    has_runs(
        "<if><condition>false()</condition>[A]<else>[B]</else></if>",
        "B",
    );
    has_runs(
        "<if><condition>$a > 1</condition>[A]<elseif><condition>$a &lt;= 1</condition>[B]</elseif></if>",
        "A | B",
    );
    has_runs(
        "(<while><condition>$a</condition>([A] [B])</while> [C])",
        "A B A B C | A B C | C",
    );
    has_runs(
        "<repeatUntil>([A] [B] [C])<condition>$a</condition></repeatUntil>",
        "A B C | A B C A B C",
    );
    assert_eq!(
        failing(&open("<while><condition>true()</condition>[A]</while>")),
        "completes"
    );
}

#[test]
fn a_link_orders_and_a_false_one_fails_the_join() {
    has_runs(
        "<flow>{l} [B <l] [A >l] [C]</flow>",
        "A B C | A C B | C A B",
    );
    has_runs("<flow>{l} [A >l?] [B <l]</flow>", "A B | A joinFailure");
    let both = "<empty name='C'><targets><joinCondition>$l and not($m)</joinCondition><target linkName='l'/><target linkName='m'/></targets></empty>";
    has_runs(
        &format!("<flow>{{l m}} ([A >l] [B >m-]) {both}</flow>"),
        "A B C",
    );
}

#[test]
fn a_dead_path_is_eliminated_through_skipped_and_untaken_activities() {
    has_runs(
        "(<flow suppressJoinFailure='yes'>{l m} [A >l?] [B <l >m] [C <m]</flow> [D])",
        "A B C D | A D",
    );
    has_runs(
        "<flow suppressJoinFailure='yes'>{l} <if><condition>c</condition>[A >l]</if> ([B <l] [C])</flow>",
        "A B C | C",
    );
    let scope = catching("[H]", "([^f] [A >l])");
    has_runs(
        &format!("<flow suppressJoinFailure='yes'>{{l}} {scope} ([B <l] [C])</flow>"),
        "f H C",
    );
}

#[test]
fn a_dead_path_does_not_overtake_the_links_into_it() {
    let untaken = "<if><condition>false()</condition>[B <l >m]</if>";
    has_runs(
        &format!("<flow suppressJoinFailure='yes'>{{l m}} [A >l] {untaken} ([C <m] [D])</flow>"),
        "A D",
    );
}

#[test]
fn links_start_afresh_in_each_round() {
    let flow = "<flow suppressJoinFailure='yes'>{l} <scope>[A >l?]</scope> [B <l]</flow>";
    has_runs(
        &for_each("no", "2", "", &format!("<scope>{flow}</scope>")),
        "A A | A A B | A B A | A B A B",
    );
}

#[test]
fn links_that_wait_on_each_other_are_reported_at_those_links() {
    for second in ["[B <there >back]", "<scope>[B <there >back]</scope>"] {
        let document = open(&format!(
            "<flow>{{there back fine}} [A <back >there] {second} [C >fine] [D <fine]</flow>"
        ));
        assert_eq!(
            Vec::from_iter(document.problems.iter().map(|it| &it.element)),
            ["there", "back"]
        );
        assert_eq!(runs(&document), "C D!");
        let stuck = &document.checks().standard().checks["completes"];
        assert!(
            ["there", "back"]
                .iter()
                .all(|link| stuck.elements.iter().any(|it| it == link)),
            "{stuck:?}"
        );
    }
}

#[test]
fn a_fault_goes_to_the_nearest_fitting_handler_and_stops_what_runs_beside_it() {
    let inner = "<scope><faultHandlers><catch faultName='t:f'>[F]</catch></faultHandlers><if><condition>c</condition>[^f]<else>[^g]</else></if></scope>";
    has_runs(
        &format!("({} [Z])", catching("[G]", &format!("({inner} [A])"))),
        "f F A Z | g G Z",
    );
    has_runs(&catching("[H]", "<flow>[A] [^f]</flow>"), "A f H | f H");
    has_runs(
        &catching("[O]", &catching("([I] <rethrow/>)", "[^f]")),
        "f I f O",
    );
    has_runs(
        &format!("({} [B])", catching("[H]", "([A] <exit/>)")),
        "A exit",
    );
}

#[test]
fn only_a_fault_that_some_run_leaves_uncaught_is_a_problem() {
    assert!(
        open("<if><condition>c</condition>[^f]</if>").problems[0]
            .message
            .starts_with("The fault f (line 1) is not caught")
    );
    assert_eq!(
        open("<if><condition>false()</condition>[^f]</if>").problems,
        []
    );
    assert_eq!(open(&catching("[H]", "[^f]")).problems, []);
}

#[test]
fn exit_on_standard_fault_spares_join_failure() {
    let scope =
        |body: &str| catching("[H]", body).replace("<scope>", "<scope exitOnStandardFault='yes'>");
    has_runs(
        &scope("<throw faultName='bpel:selectionFailure'/>"),
        "selectionFailure",
    );
    has_runs(&scope("<flow>{l} [A >l-] [B <l]</flow>"), "A joinFailure H");
}

#[test]
fn work_can_fail_where_a_handler_expects_a_fault_that_nothing_throws() {
    has_runs(&catching("[H]", "<assign name='A'/>"), "A | fault H");
    has_runs(&catching("[H]", "[!!x]"), "!x | !x fault H");
}

#[test]
fn compensation_undoes_completed_scopes_once_and_in_reverse() {
    let (first, second) = (undone("one", "[X]", "[A]"), undone("two", "[Y]", "[B]"));
    has_runs(
        &catching(
            "(<compensate/><compensate/>)",
            &format!("({first} {second} [^f])"),
        ),
        "A B f Y X",
    );
    has_runs(
        &catching(
            "<compensateScope target='one'/>",
            &format!("({first} {second} [^f])"),
        ),
        "A B f X",
    );
    has_runs(
        &catching(
            "<compensate/>",
            &format!("({first} {} )", undone("two", "[Y]", "[^f]")),
        ),
        "A f X",
    );
    has_runs(
        &catching("<compensate/>", &format!("(<scope>{first}</scope> [^f])")),
        "A f X",
    );
    let linked = format!(
        "<flow>{{l}} {} {}</flow>",
        undone("two", "[Y]", "[B <l]"),
        undone("one", "[X]", "[A >l]")
    );
    has_runs(
        &catching("<compensate/>", &format!("({linked} [^f])")),
        "A B f Y X",
    );
}

#[test]
fn the_default_fault_handler_compensates_and_a_fault_in_compensation_goes_to_the_caller() {
    has_runs(
        &format!("({} [^f])", undone("one", "[X]", "[A]")),
        "A f X f",
    );
    has_runs(
        &catching(
            &catching("[H]", "<compensate/>"),
            &format!("({} [^f])", undone("one", "[^g]", "[A]")),
        ),
        "A f g H",
    );
}

#[test]
fn a_scope_in_a_loop_is_compensated_for_each_round() {
    let body = format!(
        "(<while><condition>c</condition>{}</while> [^f])",
        undone("one", "[X]", "[A]")
    );
    has_runs(
        &catching("<compensate/>", &body),
        "A A A f X X | A A f X X | A A f X X X | A f X | f",
    );
}

#[test]
fn a_scope_that_is_stopped_runs_its_termination_handler_whose_fault_goes_nowhere() {
    let scope = "<scope><terminationHandler>([T] [^g])</terminationHandler>([A >l] [B])</scope>";
    has_runs(
        &catching("[H]", &format!("<flow>{{l}} {scope} [^f <l]</flow>")),
        "A B f H | A f T g H",
    );
}

#[test]
fn a_fault_handler_that_has_started_is_allowed_to_finish() {
    has_runs(
        &catching(
            "[O]",
            &format!("<flow>{} [^g]</flow>", catching("([A] [B])", "[^f]")),
        ),
        "f A B g O | g O",
    );
}

#[test]
fn an_event_handler_runs_beside_its_scope_which_waits_for_it() {
    let event = "<onEvent name='?e' partnerLink='p' operation='e'><scope>[E]</scope></onEvent>";
    let scope = |body| format!("(<scope><eventHandlers>{event}</eventHandlers>{body}</scope> [Z])");
    has_runs(&scope("[A]"), "?e A E Z | ?e E A Z | A Z");
    has_runs(&scope("([??s] [A])"), "?s ?e A E Z | ?s ?e E A Z | ?s A Z");
}

#[test]
fn an_event_handler_fires_any_number_of_times() {
    let scope = |inside| {
        let event =
            format!("<onEvent partnerLink='p' operation='e'><scope>{inside}</scope></onEvent>");
        open(&format!(
            "<scope><eventHandlers>{event}</eventHandlers>[A]</scope>"
        ))
    };
    let twice = scope("[E]")
        .rules()
        .check("\"E\" happens at most once")
        .unwrap();
    assert_eq!(twice.verdict, Verdict::Violated);
    // Two instances of the handler wait for the same message.
    assert!(
        scope("[?x]")
            .problems
            .iter()
            .any(|it| it.message.contains("conflictingReceive"))
    );
}

#[test]
fn messages_out_of_turn_cause_the_standard_faults() {
    has_runs(
        "([?x] <if><condition>c</condition>[=x]</if>)",
        "?x =x | ?x missingReply",
    );
    has_runs("([?x] [=x] [=x])", "?x =x missingRequest");
    has_runs("([?x] [?x] [=x])", "?x ?x conflictingRequest");
    has_runs("<flow>[?x] [?x]</flow>", "conflictingReceive");
    has_runs("<flow>{l} [?x >l] [?x <l]</flow>", "?x ?x");
    has_runs(&catching("[=x]", "([?x] [^f])"), "?x f =x");
}

#[test]
fn a_correlation_set_is_initiated_once_and_before_its_use() {
    let send = |initiate| {
        let correlations =
            format!("<correlations><correlation set='c' initiate='{initiate}'/></correlations>");
        format!("<invoke name='S' partnerLink='p' operation='x'>{correlations}</invoke>")
    };
    has_runs(
        &["yes", "no", "join", "yes"].map(send).concat(),
        "S S S correlationViolation",
    );
    has_runs(&send("no"), "correlationViolation");
    let scope = format!(
        "<scope><correlationSets><correlationSet name='c'/></correlationSets>{}</scope>",
        send("yes")
    );
    has_runs(&for_each("no", "2", "", &scope), "S S");
}

#[test]
fn an_event_handler_does_not_conflict_with_the_receive_that_creates_the_instance() {
    let handler = "<eventHandlers><onEvent name='E' partnerLink='p' operation='x'><scope>[A]</scope></onEvent></eventHandlers>";
    has_runs(
        &format!("{handler}([??x] [B])"),
        "?x B | ?x E A B | ?x E B A",
    );
    has_runs(
        &format!("([??x] <scope>{handler}[?x]</scope>)"),
        "?x E A conflictingReceive | ?x E conflictingReceive | ?x conflictingReceive",
    );
}

#[test]
fn message_exchanges_keep_requests_apart() {
    let with = |tag: &str, exchange: &str| {
        format!(
            "<{tag} name='{exchange}' partnerLink='p' operation='x' messageExchange='{exchange}'/>"
        )
    };
    has_runs(
        &format!(
            "({}{}{}{})",
            with("receive", "a"),
            with("receive", "b"),
            with("reply", "b"),
            with("reply", "a")
        ),
        "a b b a",
    );
}

#[test]
fn for_each_counts_its_rounds_and_obeys_its_completion_condition() {
    has_runs(&for_each("no", "3", "", "<scope>[A]</scope>"), "A A A");
    has_runs(
        &for_each("yes", "2", "", "<scope>([A] [B])</scope>"),
        "A A B B | A B A B",
    );
    has_runs(
        &for_each("yes", "$n", "", "<scope>[A]</scope>"),
        " | A | A A",
    );
    has_runs(
        &for_each("no", "3", "<branches>2</branches>", "<scope>[A]</scope>"),
        "A A",
    );
    has_runs(
        &for_each("no", "1", "<branches>2</branches>", "<scope>[A]</scope>"),
        "invalidBranchCondition",
    );
    has_runs(
        &for_each("yes", "2", "<branches>1</branches>", "<scope>[A]</scope>"),
        "A A enough | A enough",
    );
    has_runs(
        &for_each("no", "-1", "", "<scope>[A]</scope>"),
        "invalidExpressionValue",
    );
    let failing = for_each(
        "no",
        "1",
        "<branches successfulBranchesOnly='yes'>1</branches>",
        &catching("[H]", "[^f]"),
    );
    has_runs(&failing, "f H completionConditionFailure");
}

#[test]
fn a_handler_is_dead_only_if_none_of_its_copies_runs() {
    let scope = undone("one", "[X]", "[A]");
    assert_eq!(failing(&open(&scope)), "no-dead-activities");
    let handlers =
        "<catch faultName='t:f'><compensate/></catch><catch faultName='t:g'><compensate/></catch>";
    let body = format!("({scope} <if><condition>c</condition>[^f]<else>[^g]</else></if>)");
    assert_eq!(
        failing(&open(&format!(
            "<faultHandlers>{handlers}</faultHandlers>{body}"
        ))),
        ""
    );
}
