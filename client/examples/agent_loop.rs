//! An agent loop with the y / a / n prompt. The arguments stand in for a model's shell calls, and
//! the tool only prints what it would run.
//!
//! ```sh
//! callgate serve &
//! cargo run --example agent_loop -- 'git status' 'git log' 'rm -rf build'
//! ```

use std::{env, io};

use callgate_client::{Breadth, Call, Client, Decision, Outcome, Session, json};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[tokio::main]
async fn main() -> Result<()> {
    let address = env::var("CALLGATE_SERVER").unwrap_or("http://127.0.0.1:50051".into());
    let mut client = Client::builder(address);
    if let Ok(key) = env::var("CALLGATE_KEY") {
        client = client.key(key);
    }
    let client = client.build()?;
    let session = match env::var("CALLGATE_SESSION") {
        Ok(id) => client.session(id),
        Err(_) => client.session("").start_new().await?,
    };
    let session = session.workspace(env::current_dir()?.to_string_lossy());

    for command in env::args().skip(1) {
        // An error ends the loop here, with the command not run.
        handle(&session, &command).await?;
    }
    // The user speaks next, so repeats are counted afresh.
    session.reset_turn().await?;
    Ok(())
}

async fn handle(session: &Session, command: &str) -> Result<()> {
    // `{:?}` escapes newlines and terminal controls, so a command cannot forge what is shown.
    let tool = || async { println!("ran {command:?}") };

    match session.run(&Call::new("bash", json!({"command": command})), tool).await? {
        Outcome::Ran(..) => {}
        Outcome::Deny(decision) => println!("{}\nskipped {command:?}", decision.reason),
        Outcome::Ask(decision) => match prompt(command, &decision)?.trim() {
            "y" => tool().await,
            "a" if !decision.suggestions.is_empty() => {
                session.grant_suggested(&decision, Breadth::Usual).await?;
                tool().await;
            }
            _ => println!("skipped {command:?}"),
        },
    }
    Ok(())
}

fn prompt(command: &str, decision: &Decision) -> io::Result<String> {
    let patterns: Vec<_> = decision.suggestions.iter().map(|grant| &grant.pattern).collect();
    print!("{}\nbash wants to run {command:?}\ny allow once", decision.reason);
    if !patterns.is_empty() {
        print!(" | a always allow {patterns:?}");
    }
    println!(" | n deny");
    io::stdin().lines().next().unwrap_or(Ok(String::new()))
}
