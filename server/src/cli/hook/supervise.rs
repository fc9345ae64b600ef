//! Ends a hook that fails, crashes or stalls with the status that blocks the call.

use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::{self, ExitCode};
use std::thread;
use std::time::Duration;

use callgate_engine::Escaped;

const BLOCK: u8 = 2;

/// Does the last work of the process, which ends once `limit` has passed.
///
/// The work stays on the main thread: glibc grows any other's heap by a system call for each page.
pub fn supervised(limit: Duration, work: impl FnOnce() -> anyhow::Result<()>) -> ExitCode {
    let watchdog = thread::Builder::new().spawn(move || {
        thread::sleep(limit);
        process::exit(block(&format!("it took more than {limit:?}")).into())
    });
    if let Err(error) = watchdog {
        return block(&error.to_string()).into();
    }
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(())) => ExitCode::SUCCESS,
        Ok(Err(error)) => block(&format!("{error:#}")).into(),
        Err(_) => block("callgate crashed").into(),
    }
}

/// Tells the agent why, and gives the exit status.
fn block(why: &str) -> u8 {
    let _ = writeln!(io::stderr(), "callgate could not decide this call: {}", Escaped(why));
    BLOCK
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_blocks_the_call() {
        assert_eq!(supervised(Duration::MAX, || panic!("a bug")), ExitCode::from(BLOCK));
    }
}
