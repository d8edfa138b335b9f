# Replaces the default sidecar with Debian's current Chromium.
#
#   docker compose -f docker-compose.browser.yml -f compose/chromium.yml up --wait

services:
  chrome:
    image: !reset null
    build:
      context: ${VERA_BROWSER_SOURCE:-.}/compose
      dockerfile: Dockerfile.chromium
