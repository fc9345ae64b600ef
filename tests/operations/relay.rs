//! Stands between a server and its Valkey, to count round trips and to lose replies.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use tokio::io::{self, AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

use crate::valkey::Valkey;

#[derive(Default)]
pub struct Relay {
    pub url: String,
    /// How often the store has answered after being sent something.
    pub round_trips: AtomicUsize,
    /// Cuts the connection in place of the next reply.
    pub lose_a_reply: AtomicBool,
    /// Withholds the reply that is this many from now, and all after it on its connection.
    pub hang_at_reply: AtomicUsize,
}

impl Relay {
    pub async fn to(valkey: &Valkey) -> Arc<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("redis://{}", listener.local_addr().unwrap());
        let relay = Arc::new(Self { url, ..Self::default() });
        let (shared, port) = (relay.clone(), valkey.port);
        tokio::spawn(async move {
            while let Ok((server, _)) = listener.accept().await {
                tokio::spawn(shared.clone().carry(server, port));
            }
        });
        relay
    }

    async fn carry(self: Arc<Self>, mut server: TcpStream, port: u16) -> io::Result<()> {
        let mut store = TcpStream::connect(("127.0.0.1", port)).await?;
        server.set_nodelay(true)?;
        store.set_nodelay(true)?;
        let (mut request, mut reply, mut asked) = (Vec::new(), Vec::new(), false);
        loop {
            tokio::select! {
                read = server.read_buf(&mut request) => {
                    if read? == 0 {
                        return Ok(());
                    }
                    asked = true;
                    store.write_all(&std::mem::take(&mut request)).await?;
                }
                read = store.read_buf(&mut reply) => {
                    if read? == 0 || self.lose_a_reply.swap(false, SeqCst) {
                        return Ok(());
                    }
                    let count_down = |left: usize| left.checked_sub(1);
                    if asked && self.hang_at_reply.fetch_update(SeqCst, SeqCst, count_down) == Ok(1) {
                        return io::copy(&mut server, &mut store).await.map(drop);
                    }
                    self.round_trips.fetch_add(std::mem::take(&mut asked).into(), SeqCst);
                    server.write_all(&std::mem::take(&mut reply)).await?;
                }
            }
        }
    }
}
