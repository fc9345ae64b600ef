//! The events that only keep a server's session up to date.

use callgate_client::{Error, Session};

use super::event::{Event, Moment};
use super::{Args, open_asks};

/// Tells the server, if there is one, what has happened.
pub fn report(args: &Args, event: &Event, moment: Moment) -> anyhow::Result<()> {
    let Some(id) = &event.session_id else { return Ok(()) };
    if !args.backend.chooses_server()? {
        return Ok(());
    }
    match moment {
        Moment::NewConversation => on_session(args, id, async |session| session.start().await),
        Moment::NewTurn => on_session(args, id, async |session| session.reset_turn().await),
        Moment::AfterTool => {
            let Some(ask) = open_asks::take(event) else { return Ok(()) };
            on_session(args, id, async |session| {
                session.actor(ask.actor).record_run(&ask.decision_id).await
            })
        }
        Moment::BeforeTool | Moment::Other => Ok(()),
    }
}

fn on_session(
    args: &Args,
    id: &str,
    send: impl AsyncFnOnce(Session) -> Result<(), Error>,
) -> anyhow::Result<()> {
    let tenant = args.backend.tenant.clone().unwrap_or_default();
    args.backend.remote.call(async |client| send(client.session(id).tenant(tenant)).await)
}
