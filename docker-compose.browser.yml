# A Chrome sidecar, and a container with vera-browser beside it. See docs/operating.md.
#
#   docker compose -f docker-compose.browser.yml up --wait
#   docker compose -f docker-compose.browser.yml exec agent vera-browser screenshot example.com
#
# After a compose file of your own, set VERA_BROWSER_SOURCE to this file's folder.

services:
  # Whoever reaches port 9222 controls the browser, and pages run without Chrome's sandbox. So it
  # publishes no port, keeps nothing, and has no way out: pages load through the caller's proxy.
  chrome:
    image: ${CHROME_IMAGE:-zenika/alpine-chrome:124}
    command:
      - --no-sandbox
      - --disable-gpu
      - --disable-dev-shm-usage
      - --disable-background-networking
      - --disable-component-update
      - --no-first-run
      - --site-per-process
      - --blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4
      - --force-webrtc-ip-handling-policy=disable_non_proxied_udp
      - --webrtc-ip-handling-policy=disable_non_proxied_udp
      - --remote-debugging-address=0.0.0.0
      - --remote-debugging-port=9222
      - --user-data-dir=/tmp/profile
      - about:blank
    environment:
      HOME: /home/chrome
    networks: [browser]
    healthcheck:
      # -Y off: Docker may pass the host's proxy variables in.
      test: [CMD, wget, -q, -Y, "off", -O, /dev/null, "http://127.0.0.1:9222/json/version"]
      interval: 5s
      timeout: 5s
      retries: 3
      start_period: 30s
    init: true
    restart: unless-stopped
    read_only: true
    tmpfs:
      # What these hold counts toward mem_limit. Chrome keeps its shared memory in /tmp.
      - /tmp:size=1g,mode=1777
      - /home/chrome:size=64m,mode=1777
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    mem_limit: ${CHROME_MEMORY:-2g}
    shm_size: 2g
    cpus: ${CHROME_CPUS:-2}
    pids_limit: 4096
    logging:
      driver: json-file
      options: { max-size: 10m, max-file: "3" }

  agent:
    build:
      context: ${VERA_BROWSER_SOURCE:-.}
      dockerfile: Dockerfile.agent
    user: ${AGENT_USER:-1000:1000}
    environment:
      VERA_BROWSER_URL: ws://chrome:9222
      # own= opens the Docker host to the pages that the agent opens there, and to no other site's.
      VERA_BROWSER_ALLOW: ${VERA_BROWSER_ALLOW-own=host.docker.internal}
    extra_hosts: ["host.docker.internal:host-gateway"]
    networks: [default, browser]
    depends_on:
      chrome:
        condition: service_healthy
    volumes:
      - ${SCREENSHOTS_DIR:-./screenshots}:/tmp/vera-browser
      - agent-home:/home/agent
    post_start:
      # Docker makes a missing host folder as root. One that a user owns is left as it is.
      - command: [chown, --from=0, "${AGENT_USER:-1000:1000}", /tmp/vera-browser]
        user: root
      - command: [chown, "${AGENT_USER:-1000:1000}", /home/agent]
        user: root
    init: true
    restart: unless-stopped
    cap_drop: [ALL]
    cap_add: [CHOWN] # for post_start; the agent's own user gains nothing from it
    security_opt: ["no-new-privileges:true"]

networks:
  browser:
    internal: true

volumes:
  agent-home: # holds the profiles
