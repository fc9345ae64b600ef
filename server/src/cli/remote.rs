//! Flags for reaching a server.
