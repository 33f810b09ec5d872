name: telerehab

x-telerehab: &telerehab
  image: telerehab
  pull_policy: never
  restart: unless-stopped
  init: true
  read_only: true
  volumes: [/tmp] # uploads and exports on their way, which can be too large for memory
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file:
    - path: .env
      required: false
  environment:
    DATABASE_URL: ${DATABASE_URL:-postgres://telerehab:${POSTGRES_PASSWORD:?}@postgres/telerehab}
    REDIS_URL: ${REDIS_URL:-redis://:${REDIS_PASSWORD:?}@redis/0}
    TELEREHAB_HOSTS: ${TELEREHAB_HOST:?}
    TELEREHAB_SECRET_KEY: ${TELEREHAB_SECRET_KEY:?}
  depends_on:
    migrate: { condition: service_completed_successfully }

x-worker: &worker
  <<: *telerehab
  healthcheck:
    test: ["CMD-SHELL", 'find "$$TELEREHAB_HOME/alive" -mmin -1 | grep -q .']
    start_period: 1m

services:
  migrate:
    <<: *telerehab
    build: # for all the services
      context: ..
      dockerfile: docker/Dockerfile
    command: [telerehab, migrate]
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }

  web:
    <<: *telerehab
    command: [telerehab, run, web]
    healthcheck:
      test:
        - CMD-SHELL
        - python -c 'import sys, urllib.request as web; web.urlopen(sys.argv[1])' "http://127.0.0.1:$${TELEREHAB_LISTEN##*:}/healthz"
      start_period: 1m

  planning:
    <<: *worker
    command: [telerehab, run, planning]

  learning:
    <<: *worker
    command: [telerehab, run, learning]

  training:
    <<: *worker
    command: [telerehab, run, training]

  beat:
    <<: *worker
    command: [telerehab, run, beat]

  postgres:
    image: postgres:17
    restart: unless-stopped
    # By default its log quotes the rows and statements of an error.
    command: [postgres, -c, log_error_verbosity=terse, -c, log_min_error_statement=panic, -c, max_connections=200]
    shm_size: 256m
    environment:
      POSTGRES_USER: telerehab
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, telerehab]
      interval: 5s
      start_period: 1m

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?}
    healthcheck:
      test: ["CMD-SHELL", "redis-cli ping | grep -q PONG"]

  proxy:
    image: caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    environment:
      TELEREHAB_HOST: ${TELEREHAB_HOST:?}
      TELEREHAB_TLS: ${TELEREHAB_TLS:?}
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - ./certificates:/certificates:ro
      - proxy:/data
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "443"]
    depends_on:
      web: { condition: service_healthy }

volumes:
  database:
  proxy:
