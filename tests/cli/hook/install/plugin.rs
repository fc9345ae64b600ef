//! opencode's plugin.

use std::fs;
use std::process::Command;

use super::{Machine, OPENCODE, WITH_SERVER, assert_says, succeeded};
use crate::{assert_fails, feed};

/// Loads the plugin as opencode does, and prints `ran` or the error that stopped a shell call.
fn call(machine: &Machine, command: &str) -> String {
    let script = r#"
        const [directory, command] = process.argv.slice(1);
        const [plugin] = Object.values(await import(`${directory}/plugin.mjs`));
        const client = { session: { get: async () => ({ data: {} }) } };
        const hooks = await plugin({ directory, client });
        const call = { tool: "bash", sessionID: "ses_1", callID: "call_1" };
        await hooks["tool.execute.before"](call, { args: { command } })
            .then(() => console.log("ran"), (error) => console.log(error.message));
    "#;
    machine.0.write("project/plugin.mjs", &machine.0.read(OPENCODE));
    let mut node = Command::new("node");
    node.args(["--input-type=module", "--eval", script, &machine.0.join("project"), command]);
    succeeded(feed(node.env("HOME", machine.0.join("home")), ""))
}

#[test]
#[ignore = "needs Node.js"]
fn it_throws_unless_the_hook_lets_the_call_run() {
    let machine = Machine::with(&[]);
    machine.install("opencode", &["--timeout", "60s"]);
    assert_eq!(call(&machine, "ls"), "ran\n");
    assert_says(&call(&machine, "terraform apply"), "is denied by the rule");

    let installed = machine.0.read(OPENCODE);
    machine.0.write(OPENCODE, &installed.replace(r#"{"program":"/"#, r#"{"program":"/gone/"#));
    assert_says(&call(&machine, "ls"), "The call was not run.");
    machine.0.write(OPENCODE, &installed);
    fs::remove_dir_all(machine.0.join("project/policies")).unwrap();
    assert_says(&call(&machine, "ls"), "callgate could not decide");
    machine.install("opencode", &WITH_SERVER);
    assert_says(&call(&machine, "ls"), "no.sock");
}

#[test]
fn a_file_of_that_name_that_callgate_did_not_write_is_left_alone() {
    let machine = Machine::with(&[(OPENCODE, "export const mine = () => ({});\n")]);
    assert_fails(&machine.try_to("--install", "opencode", &[]), 1, "callgate did not write it");
    assert_says(&machine.uninstall("opencode", &[]), "There is no hook");
    assert_eq!(machine.0.read(OPENCODE), "export const mine = () => ({});\n");
}
