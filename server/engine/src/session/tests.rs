//! Sessions as their callers see them.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use super::*;
use crate::{
    Arena, Budget, Cause, Context, Judgement, Layer, Level, Policy, Request, Scratch, Verdict,
};

const POLICY: &str = r#"{"permission": {
    "edit_file": "allow",
    "bash": {"*": "ask", "pytest *": "allow", "git push *": "ask", "kubectl *": "deny"}
}}"#;
const IDLE: Duration = Duration::from_secs(100);
const NAME: Name<'_> = Name { tenant: "acme", session: "s" };

/// A store, a clock, and the next call's scope.
struct Fixture {
    store: Store,
    policy: Policy,
    now: SystemTime,
    scope: CallScope<'static>,
    context: Context<'static>,
    headless: bool,
}

impl Fixture {
    fn new() -> Self {
        Self::limited(Limits::DEFAULT)
    }

    fn limited(limits: Limits) -> Self {
        let layer =
            Layer::load(Level::Baseline, [("policy.json", POLICY)], &Budget::for_policy()).unwrap();
        Self {
            store: Store::new(limits, IDLE),
            policy: Policy::new(Arc::new(layer)),
            now: SystemTime::now(),
            scope: CallScope { name: NAME, ..CallScope::default() },
            context: Context { workspace: "/ws", ..Context::default() },
            headless: false,
        }
    }

    fn try_call(&self, tool: &str, subject: &str) -> Result<Decided, SessionError> {
        let input_json = &self.policy.input_for(tool, subject).unwrap_or_else(|| subject.into());
        let (context, headless) = (self.context, self.headless);
        let request = Request { tool, input_json, context, headless, ..Request::default() };
        let (arena, budget) = (Arena::new(), Budget::for_request());
        let scratch = Scratch { arena: &arena, budget: &budget };
        let judgement = Judgement::new(scratch, &self.policy, &request).unwrap();
        let mut recorded = match self.scope.name.session {
            "" => RecordedCall::default(),
            _ => self.store.record(&self.scope, &judgement, self.now)?,
        };
        let verdict = recorded.conclude(&judgement).0.decision.verdict;
        if let Some(spend) = recorded.confirmation(&judgement, verdict) {
            let _ = recorded.confirm(self.store.apply(self.scope.name, &spend)?);
        }
        let (decided, follow_up) = recorded.conclude(&judgement);
        if let Some(follow_up) = follow_up {
            self.store.apply(self.scope.name, &follow_up)?;
        }
        Ok(decided)
    }

    fn call(&self, tool: &str, subject: &str) -> Cause {
        self.try_call(tool, subject).unwrap().decision.cause
    }

    fn bash(&self, command: &str) -> Verdict {
        self.try_call("bash", command).unwrap().decision.verdict
    }

    fn run(&self, operation: Operation<'_>) -> Result<Vec<String>, SessionError> {
        self.store.run(self.scope.name, &operation, self.now)
    }

    fn grant(&self, pattern: &str, ttl: Option<Duration>) -> Result<Vec<String>, SessionError> {
        self.run(Operation::Grant { grants: &[("bash", pattern)], ttl, actor: "" })
    }

    fn ask(&self, command: &str) -> String {
        self.try_call("bash", command).unwrap().id
    }

    fn answer(&self, decision_id: &str, approved: bool) -> Result<(), SessionError> {
        self.run(Operation::Resolve { decision_id, approved, note: "" }).map(drop)
    }
}

#[test]
fn every_name_of_a_tool_counts_as_one() {
    let fixture = Fixture::new();
    let causes = ["bash", "Bash", "shell_exec"].map(|tool| fixture.call(tool, "pytest"));
    assert_eq!(causes, [Cause::Rule, Cause::Rule, Cause::Repeat]);
}

#[test]
fn a_late_retry_gets_its_first_answer() {
    let mut fixture = Fixture::new();
    let verdicts = ["1", "2", "3", "1", "3"].map(|call_id| {
        fixture.scope.call_id = call_id;
        fixture.bash("pytest")
    });
    use Verdict::{Allow, Ask};
    assert_eq!(verdicts, [Allow, Allow, Ask, Allow, Ask]);
}

#[test]
fn an_edit_that_is_denied_for_want_of_a_person_is_no_progress() {
    let mut fixture = Fixture::new();
    fixture.headless = true;
    fixture.bash("pytest");
    fixture.bash("pytest");
    assert_eq!(fixture.call("write_file", "a.py"), Cause::Headless);
    assert_eq!(fixture.bash("pytest"), Verdict::Deny);

    fixture.run(Operation::Grant { grants: &[("write_file", "*")], ttl: None, actor: "" }).unwrap();
    assert_eq!(fixture.call("write_file", "b.py"), Cause::Grant);
    assert_eq!(fixture.bash("pytest"), Verdict::Allow);
}

#[test]
fn a_denied_call_can_start_a_turn() {
    let mut fixture = Fixture::new();
    fixture.bash("pytest");
    fixture.bash("pytest");
    fixture.scope.turn = "next";
    assert_eq!(fixture.bash("kubectl get pods"), Verdict::Deny);
    fixture.scope.turn = "";
    assert_eq!(fixture.bash("pytest"), Verdict::Allow);
}

#[test]
fn an_approval_is_for_one_context_and_profile() {
    let mut fixture = Fixture::new();
    fixture.answer(&fixture.ask("git push"), true).unwrap();
    let (scope, context) = (fixture.scope, fixture.context);
    let changes: [fn(&mut Fixture); 5] = [
        |fixture| fixture.scope.profile = "other",
        |fixture| fixture.scope.name.session = "other",
        |fixture| fixture.context.cwd = "/ws/other",
        |fixture| fixture.context.home = "/home/other",
        |fixture| fixture.context.resolved_paths = &[("/ws/a", "/etc")],
    ];
    for change in changes {
        change(&mut fixture);
        assert_eq!(fixture.bash("git push"), Verdict::Ask);
        (fixture.scope, fixture.context) = (scope, context);
    }
    assert_eq!(fixture.call("bash", "git push"), Cause::Approval);
}

#[test]
fn an_approval_survives_a_dry_run_and_a_resend_and_is_then_spent() {
    let mut fixture = Fixture::new();
    (fixture.scope.call_id, fixture.scope.request_id) = ("1", "r");
    let id = fixture.ask("git push");
    fixture.answer(&id, true).unwrap();
    for dry_run in [true, false, false] {
        fixture.scope.dry_run = dry_run;
        assert_eq!(fixture.call("bash", "git push"), Cause::Approval);
    }
    fixture.answer(&id, true).unwrap();
    fixture.scope.call_id = "2";
    assert_eq!(fixture.bash("git push"), Verdict::Ask);
}

#[test]
fn the_first_answer_stands() {
    let fixture = Fixture::new();
    let id = fixture.ask("git push");
    fixture.answer(&id, false).unwrap();
    assert_eq!(fixture.answer(&id, true), Err(SessionError::AlreadyAnswered));
    assert_eq!(fixture.call("bash", "git push"), Cause::Rejected);
}

#[test]
fn only_an_ask_of_this_very_session_can_be_answered() {
    let mut fixture = Fixture::new();
    let refused =
        |fixture: &Fixture, id: &str| fixture.answer(id, true) == Err(SessionError::unknown_ask());
    let id = fixture.ask("git push");
    for place in 0..id.len() {
        let mut altered = id.clone();
        altered.replace_range(place..=place, if id.as_bytes()[place] == b'0' { "1" } else { "0" });
        assert!(refused(&fixture, &altered));
    }
    for other in [fixture.ask("pytest"), fixture.ask("kubectl"), "é".repeat(32), String::new()] {
        assert!(refused(&fixture, &other));
    }
    fixture.scope.name.tenant = "other";
    fixture.ask("git push");
    assert!(refused(&fixture, &id));

    fixture.scope.name = NAME;
    fixture.store.end(NAME);
    fixture.ask("git push");
    assert!(refused(&fixture, &id));
}

#[test]
fn grants_lapse_one_by_one() {
    let mut fixture = Fixture::new();
    fixture.grant("make *", Some(Duration::from_secs(10))).unwrap();
    fixture.grant("just *", Some(Duration::from_secs(20))).unwrap();
    assert_eq!(fixture.bash("make a && just a"), Verdict::Allow);
    fixture.now += Duration::from_secs(10);
    assert_eq!([fixture.bash("make b"), fixture.bash("just b")], [Verdict::Ask, Verdict::Allow]);
    assert_eq!(fixture.store.grants(NAME, fixture.now).len(), 1);
    fixture.now += Duration::from_secs(10);
    assert_eq!(fixture.bash("just c"), Verdict::Ask);
}

#[test]
fn a_grant_given_twice_is_one_grant_with_the_later_expiry() {
    let mut fixture = Fixture::new();
    let ids = fixture.grant("make *", None).unwrap();
    assert_eq!(fixture.grant("make *", Some(Duration::from_secs(1))).unwrap(), ids);
    fixture.now += Duration::from_secs(2);
    assert_eq!(fixture.bash("make a"), Verdict::Allow);
    fixture.run(Operation::Revoke { grant_id: &ids[0] }).unwrap();
    assert_eq!(fixture.bash("make b"), Verdict::Ask);
}

#[test]
fn a_session_lasts_while_it_is_used() {
    let mut fixture = Fixture::new();
    fixture.grant("make *", None).unwrap();
    for command in ["make a", "make b"] {
        fixture.now += IDLE - Duration::from_secs(1);
        fixture.store.sweep(fixture.now);
        assert_eq!(fixture.bash(command), Verdict::Allow);
    }
    fixture.now += IDLE;
    assert_eq!(fixture.bash("make c"), Verdict::Ask, "expiry must not wait for a sweep");
    fixture.store.sweep(fixture.now + IDLE);
    assert_eq!(fixture.store.count(), 0);
}

#[test]
fn only_starts_calls_and_grants_create_a_session() {
    let mut fixture = Fixture::new();
    fixture.run(Operation::ResetTurn { agent: "" }).unwrap();
    fixture.run(Operation::Revoke { grant_id: "x" }).unwrap_err();
    fixture.scope.dry_run = true;
    fixture.bash("pytest");
    fixture.bash("kubectl get pods");
    assert_eq!(fixture.store.count(), 0);
    fixture.run(Operation::Start).unwrap();
    assert_eq!(fixture.store.count(), 1);
    (fixture.scope.dry_run, fixture.scope.name.session) = (false, "denied");
    fixture.bash("kubectl get pods");
    assert_eq!(fixture.store.count(), 2);
}

#[test]
fn a_refused_call_keeps_its_approval() {
    let fixture = Fixture::limited(Limits { turn_calls: 1, ..Limits::DEFAULT });
    let reset = || fixture.run(Operation::ResetTurn { agent: "" }).unwrap();
    fixture.answer(&fixture.ask("git push"), true).unwrap();
    reset();
    fixture.bash("pytest");
    assert!(matches!(fixture.try_call("bash", "git push"), Err(SessionError::Limit(_))));
    reset();
    assert_eq!(fixture.call("bash", "git push"), Cause::Approval);
}

#[test]
fn threads_count_exactly() {
    let fixture = Fixture::new();
    let allowed =
        |_| (0..200).filter(|n| fixture.bash(&format!("pytest {n}")) == Verdict::Allow).count();
    let total: usize = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..8).map(|n| scope.spawn(move || allowed(n))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).sum()
    });
    assert_eq!(total, 2 * 200);
}

/// A session with an approval, taking events as a shared store's log would give them.
struct Log {
    fixture: Fixture,
    secret: Secret,
    session: Session,
}

impl Log {
    fn approved() -> Self {
        let (fixture, secret) = (Fixture::new(), Secret::random());
        let mut log = Self { fixture, secret, session: Session::default() };
        let decision_id = &log.call("ask").0.id;
        let approval = Operation::Resolve { decision_id, approved: true, note: "" };
        let event = Event::operation(&secret, &approval, Limits::DEFAULT, log.fixture.now);
        log.session.apply(&event.unwrap()).unwrap();
        log
    }

    /// The decision without a spend, and the spend that is due.
    fn call(&mut self, request_id: &str) -> (Decided, Option<Event>) {
        let input_json = r#"{"command": "git push"}"#;
        let (request, arena) =
            (Request { tool: "bash", input_json, ..Request::default() }, Arena::new());
        let budget = Budget::for_request();
        let judgement = Judgement::new(
            Scratch { arena: &arena, budget: &budget },
            &self.fixture.policy,
            &request,
        )
        .unwrap();
        let scope = CallScope { call_id: "c", request_id, ..self.fixture.scope };
        let event =
            Event::call(&self.secret, &scope, &judgement, Limits::DEFAULT, self.fixture.now);
        let applied = self.session.apply(&event).unwrap();
        (
            event.conclude(&self.secret, &judgement, &applied).0,
            event.confirmation(&judgement, &applied, Verdict::Allow),
        )
    }

    fn allows(&mut self, event: &Event) -> bool {
        self.session.apply(event).unwrap().state.answer == Some(crate::Answer::Approved)
    }
}

#[test]
fn an_approval_allows_nothing_until_it_is_spent() {
    let mut log = Log::approved();
    let [(decided, first), (_, second)] = [log.call("1"), log.call("2")];
    assert_eq!(decided.decision.verdict, Verdict::Ask);
    assert!(log.allows(&second.unwrap()));
    assert!(!log.allows(&first.unwrap()));
}

#[test]
fn a_cancelled_spend_gives_the_approval_back_whichever_arrives_first() {
    for order in [[0, 1, 0], [1, 0, 1]] {
        let mut log = Log::approved();
        let spend = log.call("1").1.unwrap();
        let events = [&spend, &spend.cancellation().unwrap()];
        for index in order {
            log.allows(events[index]);
        }
        let next = log.call("2").1.unwrap();
        assert!(log.allows(&next));
    }
}

#[test]
fn an_approval_stays_spent_if_any_resend_was_allowed() {
    const SENDS: usize = 8;
    for delivered in 0..SENDS {
        let mut log = Log::approved();
        let mut lost = Vec::new();
        for send in 0..SENDS {
            let spend = log.call("1").1.unwrap();
            assert!(log.allows(&spend));
            if send != delivered {
                lost.push(spend.cancellation().unwrap());
            }
        }
        for cancellation in &lost {
            log.allows(cancellation);
        }
        assert_eq!(log.call("2").0.decision.cause, Cause::AlreadyRun, "{delivered}");
    }
}

#[test]
fn a_turn_that_forgets_its_retries_forgets_no_answer() {
    let mut fixture = Fixture::limited(Limits { turn_calls: 2, ..Limits::DEFAULT });
    fixture.scope.call_id = "approved";
    fixture.answer(&fixture.ask("git push"), true).unwrap();
    assert_eq!(fixture.bash("git push"), Verdict::Allow);
    for call_id in ["1", "2", "3", "4", "5", "6"] {
        fixture.scope.call_id = call_id;
        fixture.bash("pytest");
    }
    fixture.scope.call_id = "approved";
    assert_eq!(fixture.call("bash", "git push"), Cause::AlreadyRun);
}

#[test]
fn counts_and_answers_take_room_and_a_reset_gives_that_of_counts_back() {
    let mut fixture = Fixture::limited(Limits { bytes: 20_000, ..Limits::DEFAULT });
    let fill = |fixture: &Fixture| {
        (0..10_000).take_while(|n| fixture.try_call("bash", &format!("pytest {n}")).is_ok()).count()
    };
    let (ask, calls) = (fixture.ask("git push"), fill(&fixture));
    assert!((500..1000).contains(&calls), "{calls}");
    assert_eq!(fixture.answer(&ask, true), Err(SessionError::too_many_bytes(20_000)));
    assert_eq!(fixture.bash("kubectl get"), Verdict::Deny);

    fixture.run(Operation::ResetTurn { agent: "" }).unwrap();
    let note = &"n".repeat(1000);
    for number in 0..10 {
        let decision_id = &fixture.ask(&format!("make {number}"));
        fixture.run(Operation::Resolve { decision_id, approved: false, note }).unwrap();
    }
    assert!(fill(&fixture) < calls / 2);

    fixture.now += IDLE;
    assert_eq!(fill(&fixture), calls + 1);
}
