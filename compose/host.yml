# Publishes the sidecar on this machine's loopback, for a vera-browser that runs on the host.
#
#   docker compose -f docker-compose.browser.yml -f compose/host.yml up --wait chrome
#   export VERA_BROWSER_URL=ws://127.0.0.1:9222
#
# Docker publishes no port from an internal network, so this adds an ordinary one. The sidecar
# then has a way out of its own, which is also what --network browser needs.

services:
  chrome:
    ports: ["127.0.0.1:${CHROME_CDP_PORT:-9222}:9222"]
    networks: [browser-outside]
    extra_hosts: ["host.docker.internal:host-gateway"]

networks:
  browser-outside:
