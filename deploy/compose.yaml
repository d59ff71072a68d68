# Three nodes and NATS on one machine. docs/fleet.md says how to run it.
name: gait

x-node: &node
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  depends_on:
    nats:
      condition: service_healthy
  restart: unless-stopped
  # Longer than GAIT_DRAIN, so that a drain is not cut short by SIGKILL.
  stop_grace_period: 35s

x-settings: &settings
  GAIT_FLEET_NATS: nats://nats:4222
  GAIT_AUTH_SECRET: ${GAIT_AUTH_SECRET:?set it to 32 or more random characters}
  GAIT_ORIGINS: ${GAIT_ORIGINS:-}
  GAIT_DRAIN: 30

services:
  nats:
    image: nats:2.15-alpine
    # It has no password, so none of its ports is published.
    command: [--jetstream, --store_dir, /data, --http_port, "8222"]
    volumes: [nats:/data]
    restart: unless-stopped
    healthcheck:
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:8222/healthz"]
      interval: 2s
      retries: 15

  node1:
    <<: *node
    environment:
      <<: *settings
      GAIT_FLEET_ADVERTISE: http://${PUBLIC_HOST:-127.0.0.1}:8081
      GAIT_UDP_PORT: 4001
      GAIT_WT_PORT: 4101
    ports:
      - ${BIND:-127.0.0.1}:8081:8080
      - ${BIND:-127.0.0.1}:4001:4001/udp
      - ${BIND:-127.0.0.1}:4101:4101/udp

  node2:
    <<: *node
    environment:
      <<: *settings
      GAIT_FLEET_ADVERTISE: http://${PUBLIC_HOST:-127.0.0.1}:8082
      GAIT_UDP_PORT: 4002
      GAIT_WT_PORT: 4102
    ports:
      - ${BIND:-127.0.0.1}:8082:8080
      - ${BIND:-127.0.0.1}:4002:4002/udp
      - ${BIND:-127.0.0.1}:4102:4102/udp

  node3:
    <<: *node
    environment:
      <<: *settings
      GAIT_FLEET_ADVERTISE: http://${PUBLIC_HOST:-127.0.0.1}:8083
      GAIT_UDP_PORT: 4003
      GAIT_WT_PORT: 4103
    ports:
      - ${BIND:-127.0.0.1}:8083:8080
      - ${BIND:-127.0.0.1}:4003:4003/udp
      - ${BIND:-127.0.0.1}:4103:4103/udp

volumes:
  nats:
