//! Requests that are built to be costly, for the service's tests and the benchmark alike.

use callgate_proto::v1::{Context, DecideRequest, PolicyFile};
use serde_json::{Value, json};

/// The baseline that they are sent under. It allows all but a few things.
pub const BASELINE: &str = r#"{"permission": {
    "bash": {"*": "allow", "git push *": "deny"},
    "read_file": {"*": "allow", "*secret*": "deny"},
    "apply_patch": {"*": "allow", "*secret*": "deny"}
}}"#;

/// What a tenant sends: files to put, if there are any, and then calls, as a batch if several.
pub struct CostlyInput {
    pub name: &'static str,
    pub files: Vec<PolicyFile>,
    pub calls: Vec<DecideRequest>,
}

/// How each call ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Harmless,
    /// In something that the baseline denies, so an allow means that the server gave up before it.
    Denied,
}

pub fn call(tenant: &str, tool: &str, input: &Value) -> DecideRequest {
    DecideRequest {
        tenant: tenant.into(),
        tool: tool.into(),
        input_json: input.to_string(),
        context: Some(Context { workspace: "/ws".into(), ..Context::default() }),
        ..DecideRequest::default()
    }
}

pub fn inputs(tenant: &str, ending: Ending) -> Vec<CostlyInput> {
    let bash = |line: &str| {
        let last_line = if ending == Ending::Denied { "\ngit push origin" } else { "" };
        call(tenant, "bash", &json!({"command": format!("{line}{last_line}")}))
    };
    let last_file = if ending == Ending::Denied { "secret.txt" } else { "notes.txt" };
    let mut inputs = Vec::new();
    let mut add = |name, files, calls| inputs.push(CostlyInput { name, files, calls });

    for (name, line) in lines() {
        add(name, Vec::new(), vec![bash(&line)]);
    }

    let mut paths = vec!["a"; 1800];
    paths.push(last_file);
    let search = json!({"pattern": "x", "path": paths, "include": brace_glob()});
    add("1,800 paths times 1,024 globs", Vec::new(), vec![call(tenant, "grep", &search)]);

    let markers = "*** Add File: a\n".repeat(900_000);
    let patch = format!("*** Begin Patch\n{markers}*** Add File: {last_file}\n*** End Patch");
    let mut patch = call(tenant, "apply_patch", &json!({"patch": patch}));
    patch.context = Some(Context { workspace: "/workspace".repeat(400), ..Context::default() });
    add("900,000 patch markers under a long workspace", Vec::new(), vec![patch]);

    let mut linked = bash(&format!("cat {}", "a ".repeat(5000)));
    let spelling = |n: usize| (format!("/ws/d{n}/../a"), format!("/ws/{n}{}", "b".repeat(200)));
    linked.context.get_or_insert_default().resolved_paths = (0..4096).map(spelling).collect();
    add("4,096 resolved paths of one key, and 5,000 operands", Vec::new(), vec![linked]);

    let mut deep = bash("ls");
    deep.input_json.pop();
    deep.input_json += &format!(r#","a":{}{}}}"#, "[".repeat(50_000), "]".repeat(50_000));
    add("deep JSON", Vec::new(), vec![deep]);

    let braces = bash(&format!("cat{}", " {a..z}{a..z}".repeat(6)));
    let explained = DecideRequest { explain: true, ..braces };
    add("a batch of 1,000 explained brace expansions", Vec::new(), vec![explained; 1000]);

    for (name, files) in policies() {
        add(name, files, vec![bash("ls")]);
    }
    let long_command = bash(&format!("echo {}", "a".repeat(250_000)));
    add("16,000 `?` in a rule, on a long command", wildcard_policy(), vec![long_command]);
    inputs
}

/// A rule that takes a whole share of the budget on a long command.
pub fn wildcard_policy() -> Vec<PolicyFile> {
    let rule = format!("*{}b*", "?".repeat(16_000));
    file("a.json", json!({"permission": {"bash": {"*": "allow", rule: "deny"}}}).to_string())
}

fn lines() -> Vec<(&'static str, String)> {
    let nest = |open: &str, close: &str, depth| open.repeat(depth) + "ls" + &close.repeat(depth);
    vec![
        ("an alias of itself", "shopt -s expand_aliases\nalias a='time a'\na".into()),
        ("410 timed redirects", ">x time ".repeat(410)),
        ("650 coprocesses", "coproc a|".repeat(650)),
        ("250,000 `[` in a substitution", format!("echo ${{a/{}", "[".repeat(250_000))),
        ("240,000 `-` in a subscript", format!("a[{}1]=1", "-".repeat(240_000))),
        ("250,000 options in one word", format!("rm -{}", "r".repeat(250_000))),
        ("5,000 nested substitutions", nest("ls $(", ")", 5000)),
        ("5,000 nested wrappers", nest("nice ", "", 5000)),
        ("2,000 nested groups", nest("{ ", "; }", 2000)),
        ("brace expansion", format!("cat {}", "{a,b}".repeat(40))),
        ("a doubling variable", format!("a=xx; {}cat $a", "a=$a$a; ".repeat(60))),
        ("nested loops", nest("for a in 1 2 3 4 5 6 7 8; do cat $a; ", "; done", 12)),
        ("1,000 chained commands", nest("cat a&&", "", 1000)),
        ("50,000 chained commands", nest("ls&&", "", 50_000)),
        ("50,000 commands in a list", nest("ls;", "", 50_000)),
    ]
}

fn policies() -> Vec<(&'static str, Vec<PolicyFile>)> {
    let aliased_rule = format!(
        "version: 2\ndeny:\n- &r {{tool: read_file, args: {{path: '{}'}}}}\n{}",
        brace_glob(),
        "- *r\n".repeat(800)
    );
    let patterns = numbered(200_000, |n| format!(r#""p{n}":"deny","#));
    let long_tool = format!(r#"{{"permission": {{"{}": {{{patterns}}}}}}}"#, "t".repeat(16_000));
    let aliases =
        format!("a: &a [{}]\nb: [{}]\npermission: {{}}", "x,".repeat(800), "*a,".repeat(800));
    let alias_files = (0..900).flat_map(|n| file(&format!("{n}.yaml"), aliases.clone()));
    let tags = numbered(200_000, |n| format!("%TAG !a{n}! b\n")) + "---\n{}";
    let misspelt =
        format!("permission: {{bash: {{{}}}}}", numbered(250_000, |n| format!("p{n}: dney, ")));
    let rows = numbered(50_000, |n| format!("  t{n}: *r\n"));
    let rows = format!("tools:\n  t: &r {{read: &f {}, write: *f}}\n{rows}", "a.b ".repeat(64));
    let remarks = format!("tools: {{bash: {{remarks: {}}}}}", "r ".repeat(1_000_000));
    vec![
        ("a tool row of 128 fields, aliased 50,000 times", file("callgate.yaml", rows)),
        ("a tool row of 1,000,000 fields", file("callgate.yaml", remarks)),
        ("a rule of 1,024 globs, aliased 800 times", file("a.yaml", aliased_rule)),
        ("a 16 KB tool name over 200,000 patterns", file("a.json", long_tool)),
        ("aliases spread over 900 files", alias_files.collect()),
        ("200,000 `%TAG` lines", file("a.yaml", tags)),
        ("250,000 misspelt decisions on one line", file("a.yaml", misspelt)),
    ]
}

/// A glob that expands to 1,024 long ones.
fn brace_glob() -> String {
    "{a,b}".repeat(10) + &"c".repeat(480)
}

fn numbered(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}

fn file(path: &str, content: String) -> Vec<PolicyFile> {
    vec![PolicyFile { path: path.into(), content }]
}
