# The scaled-out mode on one machine. docs/operations.md says how to write .env and start it.
name: redraft

x-redraft: &redraft
  build: .
  init: true
  restart: unless-stopped
  # Model calls in flight get 20 seconds to end.
  stop_grace_period: 30s
  environment:
    REDRAFT_DATABASE_URL: postgresql://redraft:${POSTGRES_PASSWORD:?set it in .env}@postgres/redraft
    REDRAFT_REDIS_URL: redis://redis
    REDRAFT_SECRET_KEY: ${REDRAFT_SECRET_KEY:?set it in .env to 32 or more random characters}
    REDRAFT_PUBLIC_URL: ${REDRAFT_PUBLIC_URL:-}
    REDRAFT_TRUSTED_PROXIES: ${REDRAFT_TRUSTED_PROXIES:-}
    REDRAFT_METRICS_TOKEN: ${REDRAFT_METRICS_TOKEN:-}
    REDRAFT_LOG_LEVEL: ${REDRAFT_LOG_LEVEL:-}
    REDRAFT_WORKER_JOBS: ${REDRAFT_WORKER_JOBS:-}
    REDRAFT_SMTP_URL: ${REDRAFT_SMTP_URL:-}
    REDRAFT_MAIL_FROM: ${REDRAFT_MAIL_FROM:-}
  volumes:
    - home:/data
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}

services:
  server:
    <<: *redraft
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as http; http.urlopen("http://127.0.0.1:8000/readyz")
      interval: 10s
      timeout: 5s
      start_period: 30s

  worker:
    <<: *redraft
    command: [worker]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: redraft
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that runs during first set-up listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=redraft]
      interval: 2s
      retries: 30

  redis:
    image: redis:7
    restart: unless-stopped
    # It holds nothing that must last.
    command: [redis-server, --save, ""]

volumes:
  home:
  postgres:
