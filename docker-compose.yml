# A server and two workers on PostgreSQL and Valkey. infra/README.md says how to start it.
name: postern

x-postern: &postern
  build:
    context: .
    dockerfile: infra/Dockerfile
  # Any other POSTERN_* setting goes in .env too.
  env_file:
    - path: .env
      required: false
  environment:
    POSTERN_DATABASE_URL: postgres://postern:${POSTGRES_PASSWORD:?put one in .env, as infra/README.md shows}@postgres/postern
    POSTERN_REDIS_URL: redis://valkey
    POSTERN_SECRET_KEY: ${POSTERN_SECRET_KEY:?put one in .env, as infra/README.md shows}
    POSTERN_PUBLIC_URL: ${POSTERN_PUBLIC_URL:-http://localhost:8080}
    POSTERN_LOG_FORMAT: json
  depends_on:
    postgres:
      condition: service_healthy
    valkey:
      condition: service_healthy
  restart: unless-stopped
  # A worker lets running turns finish for up to 25 seconds.
  stop_grace_period: 40s
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  server:
    <<: *postern
    command: [server]
    ports: ["127.0.0.1:8080:8080"]

  worker:
    <<: *postern
    command: [worker]
    deploy:
      replicas: 2

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: postern
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, since the image's set-up runs a passing server on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, postern]
      interval: 2s
      retries: 30
    restart: unless-stopped

  valkey:
    image: valkey/valkey:8
    # It holds only what can be rebuilt.
    command: [valkey-server, --save, ""]
    healthcheck:
      test: [CMD, valkey-cli, ping]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  postgres:
