# The farm on one machine. `judgefarm up` builds the images, makes the secrets and sets the variables.
# It adds an override file for `--listen`, and for the workers of further apps.

x-confined: &confined
  image: ${JUDGEFARM_SERVER_IMAGE:?run judgefarm up}
  pull_policy: never
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  networks: [inside]
  logging:
    driver: local

# Each health check starts a process in its container, which takes time from the judges.
x-pace: &pace
  interval: 8s
  start_period: 60s

services:
  # Redis keeps nothing on disk, since the server can enqueue every job again.
  redis:
    <<: *confined
    command: [bash, -c, 'exec redis-server - --save "" <<< "requirepass $$REDISCLI_AUTH"']
    environment:
      REDISCLI_AUTH: ${JUDGEFARM_REDIS_PASSWORD:?run judgefarm up}
    healthcheck:
      test: redis-cli ping | grep -q PONG
      <<: *pace

  server:
    <<: *confined
    command: [judgefarm, server, --listen, 0.0.0.0, --store, /var/lib/judgefarm]
    environment:
      JUDGEFARM_TOKEN: ${JUDGEFARM_TOKEN:?run judgefarm up}
      JUDGEFARM_REDIS: redis://:${JUDGEFARM_REDIS_PASSWORD}@redis:6379
      JUDGEFARM_LEASE: ${JUDGEFARM_LEASE:-}
    networks: [inside, outside]
    ports:
      - ${JUDGEFARM_LISTEN:-127.0.0.1}:${JUDGEFARM_PORT:-8750}:8750
    volumes:
      - store:/var/lib/judgefarm
    depends_on: [redis]
    healthcheck:
      test: curl --fail --silent --noproxy '*' http://127.0.0.1:8750/health
      <<: *pace

  # Each worker has one slot. A page may take 1 GB before it fails, and /tmp counts as memory too.
  worker:
    <<: *confined
    image: ${JUDGEFARM_WORKER_IMAGE:?run judgefarm up}
    command: [judgefarm, worker, --jobs, "1"]
    environment:
      JUDGEFARM_FARM: http://server:8750
      JUDGEFARM_REDIS: redis://redis:6379
      JUDGEFARM_TOKEN: ${JUDGEFARM_WORKER_TOKEN:?run judgefarm up}
      no_proxy: server
    # A trial's driver is unpacked and started in /tmp.
    tmpfs: ["/tmp:size=1g,exec"]
    stop_grace_period: 30s
    deploy:
      replicas: ${JUDGEFARM_WORKERS:-2}
      resources:
        limits: { memory: 4g, pids: 2048 }
    depends_on: [server]
    healthcheck:
      test: find /tmp/judgefarm-worker-*/heartbeat -newermt '30 seconds ago' | grep -q .
      <<: *pace

networks:
  inside:
    internal: true
    driver_opts:
      # Without an address on the bridge, not even the host can be reached.
      com.docker.network.bridge.inhibit_ipv4: "true"
  outside:

volumes:
  store:
