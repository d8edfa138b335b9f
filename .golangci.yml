version: "2"

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - forbidigo
    - gocheckcompilerdirectives
    - gochecknoinits
    - gocritic
    - intrange
    - makezero
    - modernize
    - nilnesserr
    - nolintlint
    - nosprintfhostport
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign

  settings:
    # Imports run one way: cmd -> cli, mcp, daemon -> actions -> features -> page, egress -> cdpclient.
    depguard:
      rules:
        library:
          files:
            - $all
            - "!$test"
            - "!**/cmd/**"
            - "!**/internal/{bench,cli,daemon,mcp,soak}/**"
          deny:
            - pkg: github.com/urfave/cli
              desc: a program that imports actions must not link the CLI library
            - pkg: github.com/modelcontextprotocol/go-sdk
              desc: a program that imports actions must not link the MCP SDK
            - pkg: github.com/vera-browser/vera-browser/internal/cli
              desc: only cmd and other front ends import a front end
            - pkg: github.com/vera-browser/vera-browser/internal/daemon
              desc: only cmd and other front ends import a front end
            - pkg: github.com/vera-browser/vera-browser/internal/mcp
              desc: only cmd and other front ends import a front end
        features:
          files:
            - "**/internal/**"
            - "!$test"
            - "!**/internal/{bench,browsertest,cli,daemon,mcp,soak}/**"
          deny:
            - pkg: github.com/vera-browser/vera-browser/actions
              desc: actions imports the features, not the reverse
        foundations:
          files:
            - "**/internal/{egress,page}/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/vera-browser/vera-browser/internal/egress
            - github.com/vera-browser/vera-browser/internal/fault
            - github.com/vera-browser/vera-browser/internal/page
            - github.com/vera-browser/vera-browser/internal/redact
          deny:
            - pkg: github.com/vera-browser/vera-browser/internal
              desc: page and egress lie below the features
        protocol:
          files:
            - "**/{cdpclient,presets}/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/vera-browser/vera-browser/internal/fault
            - github.com/vera-browser/vera-browser/internal/redact
          deny:
            - pkg: github.com/vera-browser/vera-browser/internal
              desc: cdpclient and presets lie below everything else
            - pkg: github.com/vera-browser/vera-browser/actions
              desc: cdpclient and presets lie below everything else
    errcheck:
      exclude-functions:
        - (net/http.ResponseWriter).Write
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^time\.Sleep$
          msg: wait for an event
        - pattern: ^(fmt\.Print(|f|ln)|print|println)$
          msg: stdout holds the result alone; write to the front end's writer
        - pattern: ^(os\.Exit|log\.Fatal.*)$
          msg: return an error; only main exits
    nolintlint:
      require-explanation: true
      require-specific: true

  exclusions:
    presets:
      - std-error-handling
    paths:
      - node_modules
    rules:
      - path: _test\.go$|^cmd/|^internal/(bench|browsertest|soak|testapps)/
        linters: [forbidigo]
      - path: _test\.go$
        linters: [bodyclose]

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/vera-browser/vera-browser

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
