//! Sessions as their callers see them.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use super::*;
use crate::{Budget, Cause, Context, Layer, Level, Policy, Request, Scratch, Verdict};

const POLICY: &str = r#"{"permission": {
    "edit_file": "allow",
    "bash": {"*": "ask", "pytest *": "allow", "git push *": "ask", "kubectl *": "deny"}
}}"#;
const IDLE: Duration = Duration::from_secs(100);
const NAME: Name<'_> = Name { tenant: "acme", session: "s" };

/// A store, a clock, and the next call's scope.
struct World {
    store: Store,
    policy: Policy,
    now: SystemTime,
    scope: CallScope<'static>,
    context: Context<'static>,
    headless: bool,
}

impl World {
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

    fn try_call(&self, tool: &str, subject: &str) -> Result<Decided, Refusal> {
        let input_json = &self.policy.input_for(tool, subject).unwrap_or_else(|| subject.into());
        let (context, headless) = (self.context, self.headless);
        let request = Request { tool, input_json, context, headless, ..Request::default() };
        let scratch = Scratch::default();
        self.store.decide(&self.scope, &self.policy.judge(&scratch, &request).unwrap(), self.now)
    }

    fn call(&self, tool: &str, subject: &str) -> Cause {
        self.try_call(tool, subject).unwrap().decision.cause
    }

    fn bash(&self, command: &str) -> Verdict {
        self.try_call("bash", command).unwrap().decision.verdict
    }

    fn run(&self, command: Operation<'_>) -> Result<Vec<String>, Refusal> {
        self.store.run(self.scope.name, &command, self.now)
    }

    fn grant(&self, pattern: &str, ttl: Option<Duration>) -> Result<Vec<String>, Refusal> {
        self.run(Operation::Grant { grants: &[("bash", pattern)], ttl, actor: "" })
    }

    fn ask(&self, command: &str) -> String {
        self.try_call("bash", command).unwrap().id
    }

    fn answer(&self, decision_id: &str, approved: bool) -> Result<(), Refusal> {
        self.run(Operation::Resolve { decision_id, approved }).map(drop)
    }
}

#[test]
fn every_name_of_a_tool_counts_as_one() {
    let world = World::new();
    let causes = ["bash", "Bash", "shell_exec"].map(|tool| world.call(tool, "pytest"));
    assert_eq!(causes, [Cause::Rule, Cause::Rule, Cause::Repeat]);
}

#[test]
fn a_late_retry_gets_its_first_answer() {
    let mut world = World::new();
    let verdicts = ["1", "2", "3", "1", "3"].map(|call_id| {
        world.scope.call_id = call_id;
        world.bash("pytest")
    });
    use Verdict::{Allow, Ask};
    assert_eq!(verdicts, [Allow, Allow, Ask, Allow, Ask]);
}

#[test]
fn an_edit_that_is_denied_for_want_of_a_person_is_no_progress() {
    let mut world = World::new();
    world.headless = true;
    world.bash("pytest");
    world.bash("pytest");
    assert_eq!(world.call("write_file", "a.py"), Cause::Headless);
    assert_eq!(world.bash("pytest"), Verdict::Deny);

    world.run(Operation::Grant { grants: &[("write_file", "*")], ttl: None, actor: "" }).unwrap();
    assert_eq!(world.call("write_file", "b.py"), Cause::Grant);
    assert_eq!(world.bash("pytest"), Verdict::Allow);
}

#[test]
fn a_denied_call_can_start_a_turn() {
    let mut world = World::new();
    world.bash("pytest");
    world.bash("pytest");
    world.scope.turn = "next";
    assert_eq!(world.bash("kubectl get pods"), Verdict::Deny);
    world.scope.turn = "";
    assert_eq!(world.bash("pytest"), Verdict::Allow);
}

#[test]
fn an_approval_is_for_one_context_and_profile() {
    let mut world = World::new();
    world.answer(&world.ask("git push"), true).unwrap();
    let (scope, context) = (world.scope, world.context);
    let changes: [fn(&mut World); 5] = [
        |world| world.scope.profile = "other",
        |world| world.scope.name.session = "other",
        |world| world.context.cwd = "/ws/other",
        |world| world.context.home = "/home/other",
        |world| world.context.resolved_paths = &[("/ws/a", "/etc")],
    ];
    for change in changes {
        change(&mut world);
        assert_eq!(world.bash("git push"), Verdict::Ask);
        (world.scope, world.context) = (scope, context);
    }
    assert_eq!(world.call("bash", "git push"), Cause::Approval);
}

#[test]
fn an_approval_survives_a_dry_run_and_a_retry_and_is_then_spent() {
    let mut world = World::new();
    world.scope.call_id = "1";
    let id = world.ask("git push");
    world.answer(&id, true).unwrap();
    for dry_run in [true, false, false] {
        world.scope.dry_run = dry_run;
        assert_eq!(world.call("bash", "git push"), Cause::Approval);
    }
    world.answer(&id, true).unwrap();
    world.scope.call_id = "2";
    assert_eq!(world.bash("git push"), Verdict::Ask);
}

#[test]
fn the_first_answer_stands() {
    let world = World::new();
    let id = world.ask("git push");
    world.answer(&id, false).unwrap();
    assert_eq!(world.answer(&id, true), Err(Refusal::AlreadyAnswered));
    assert_eq!(world.bash("git push"), Verdict::Ask);
}

#[test]
fn only_an_ask_of_this_very_session_can_be_answered() {
    let mut world = World::new();
    let refused = |world: &World, id: &str| world.answer(id, true) == Err(Refusal::unknown_ask());
    let id = world.ask("git push");
    for place in 0..id.len() {
        let mut altered = id.clone();
        altered.replace_range(place..=place, if id.as_bytes()[place] == b'0' { "1" } else { "0" });
        assert!(refused(&world, &altered));
    }
    for other in [world.ask("pytest"), world.ask("kubectl"), "é".repeat(24), String::new()] {
        assert!(refused(&world, &other));
    }
    world.scope.name.tenant = "other";
    world.ask("git push");
    assert!(refused(&world, &id));

    world.scope.name = NAME;
    world.store.end(NAME);
    world.ask("git push");
    assert!(refused(&world, &id));
}

#[test]
fn grants_lapse_one_by_one() {
    let mut world = World::new();
    world.grant("make *", Some(Duration::from_secs(10))).unwrap();
    world.grant("just *", Some(Duration::from_secs(20))).unwrap();
    assert_eq!(world.bash("make a && just a"), Verdict::Allow);
    world.now += Duration::from_secs(10);
    assert_eq!([world.bash("make b"), world.bash("just b")], [Verdict::Ask, Verdict::Allow]);
    assert_eq!(world.store.grants(NAME, world.now).len(), 1);
    world.now += Duration::from_secs(10);
    assert_eq!(world.bash("just c"), Verdict::Ask);
}

#[test]
fn a_grant_given_twice_is_one_grant_with_the_later_expiry() {
    let mut world = World::new();
    let ids = world.grant("make *", None).unwrap();
    assert_eq!(world.grant("make *", Some(Duration::from_secs(1))).unwrap(), ids);
    world.now += Duration::from_secs(2);
    assert_eq!(world.bash("make a"), Verdict::Allow);
    world.run(Operation::Revoke { grant_id: &ids[0] }).unwrap();
    assert_eq!(world.bash("make b"), Verdict::Ask);
}

#[test]
fn a_session_lasts_while_it_is_used() {
    let mut world = World::new();
    world.grant("make *", None).unwrap();
    for command in ["make a", "make b"] {
        world.now += IDLE - Duration::from_secs(1);
        world.store.sweep(world.now);
        assert_eq!(world.bash(command), Verdict::Allow);
    }
    world.now += IDLE;
    assert_eq!(world.bash("make c"), Verdict::Ask, "expiry must not wait for a sweep");
    world.store.sweep(world.now + IDLE);
    assert_eq!(world.store.count(), 0);
}

#[test]
fn only_calls_and_grants_start_a_session() {
    let mut world = World::new();
    world.run(Operation::ResetTurn { agent: "" }).unwrap();
    world.run(Operation::Revoke { grant_id: "x" }).unwrap_err();
    world.scope.dry_run = true;
    world.bash("pytest");
    assert_eq!(world.store.count(), 0);
}

#[test]
fn a_refused_call_keeps_its_approval() {
    let world = World::limited(Limits { turn_calls: 1, ..Limits::DEFAULT });
    let reset = || world.run(Operation::ResetTurn { agent: "" }).unwrap();
    world.answer(&world.ask("git push"), true).unwrap();
    reset();
    world.bash("pytest");
    assert!(matches!(world.try_call("bash", "git push"), Err(Refusal::Limit(_))));
    reset();
    assert_eq!(world.call("bash", "git push"), Cause::Approval);
}

#[test]
fn threads_count_exactly() {
    let world = World::new();
    let allowed =
        |_| (0..200).filter(|n| world.bash(&format!("pytest {n}")) == Verdict::Allow).count();
    let total: usize = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..8).map(|n| scope.spawn(move || allowed(n))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).sum()
    });
    assert_eq!(total, 2 * 200);
}
