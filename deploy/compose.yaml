# Two replicas that share sessions, for trying callgate on one machine.
# They take no keys, so their ports are published on loopback alone.
name: callgate

x-replica: &replica
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  command:
    - serve
    - --listen=0.0.0.0:50051
    - --allow-unauthenticated
    - --policies=/policies
    - --sessions=redis://valkey:6379
    - --metrics-listen=0.0.0.0:9090
    - --audit-log=-
  volumes: ["./policies:/policies:ro"]
  networks: [default, store]
  depends_on:
    valkey:
      condition: service_healthy
  read_only: true
  cap_drop: [ALL]
  stop_grace_period: 30s
  restart: unless-stopped

services:
  callgate-1:
    <<: *replica
    ports: ["127.0.0.1:50051:50051", "127.0.0.1:9091:9090"]

  callgate-2:
    <<: *replica
    ports: ["127.0.0.1:50052:50051", "127.0.0.1:9092:9090"]

  # Nothing is saved: a grant that was revoked must not come back from an old snapshot.
  valkey:
    image: valkey/valkey:9-alpine
    command: [valkey-server, --save, "", --appendonly, "no", --maxmemory, 512mb]
    tmpfs: [/data]
    networks: [store]
    healthcheck:
      test: [CMD, valkey-cli, ping]
      interval: 2s
    restart: unless-stopped

networks:
  store:
    internal: true
