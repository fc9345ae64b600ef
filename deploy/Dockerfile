# From the repository's root: docker build -f deploy/Dockerfile -t callgate .
FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo build --release --locked --bin callgate && strip target/release/callgate

# glibc, since callgate uses the system allocator. The certificates are for a store behind TLS.
FROM debian:bookworm-slim
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /src/target/release/callgate /callgate
USER 65532:65532
ENV CALLGATE_LISTEN=0.0.0.0:50051 CALLGATE_LOG_FORMAT=json
EXPOSE 50051
ENTRYPOINT ["/callgate"]
CMD ["serve"]
