//! One connection's bytes, whatever carries them.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll};

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, ReadBuf};

/// It offers no vectored writes, on purpose: given those, h2 sends each reply of 256 bytes or more
/// with a system call of its own, and most replies are about that size.
pub struct Stream {
    carrier: Pin<Box<dyn Duplex>>,
    /// What has been looked at, and is still to be read.
    peeked: Vec<u8>,
}

pub trait Duplex: AsyncRead + AsyncWrite + Send {}

impl<T: AsyncRead + AsyncWrite + Send> Duplex for T {}

impl Stream {
    pub fn new(carrier: impl Duplex + 'static) -> Self {
        Self { carrier: Box::pin(carrier), peeked: Vec::new() }
    }

    /// Waits until it can tell whether `start` comes first, and leaves every byte to be read.
    pub async fn starts_with(&mut self, start: &[u8]) -> io::Result<bool> {
        self.peeked.reserve(start.len());
        while self.peeked.len() < start.len() && start.starts_with(&self.peeked) {
            if self.carrier.read_buf(&mut self.peeked).await? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
        Ok(self.peeked.starts_with(start))
    }
}

impl AsyncRead for Stream {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if self.peeked.is_empty() {
            return self.carrier.as_mut().poll_read(context, buffer);
        }
        let fitting = self.peeked.len().min(buffer.remaining());
        buffer.put_slice(self.peeked.drain(..fitting).as_slice());
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for Stream {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.carrier.as_mut().poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.carrier.as_mut().poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.carrier.as_mut().poll_shutdown(context)
    }
}
