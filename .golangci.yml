version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - intrange
    - misspell
    - nilerr
    - nolintlint
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    depguard:
      # One rule for each layer, listing the packages of this module that it may import. Tests may import any.
      rules:
        parts:
          files:
            - "${base-path}/internal/format/**"
            - "${base-path}/internal/stats/**"
            - "${base-path}/internal/sys/**"
            - "!$test"
          list-mode: lax
          deny:
            - {pkg: github.com/assay/assay, desc: imports point down the layers in docs/architecture.md}
          allow:
            - github.com/assay/assay/internal/format/
            - github.com/assay/assay/internal/stats/
            - github.com/assay/assay/internal/sys/
        protocols:
          files:
            - "${base-path}/nomue/**"
            - "${base-path}/knobe/**"
            - "${base-path}/npc/**"
            - "!$test"
          list-mode: lax
          deny:
            - {pkg: github.com/assay/assay, desc: imports point down the layers in docs/architecture.md}
          allow:
            - github.com/assay/assay/internal/format/
            - github.com/assay/assay/internal/stats/
            - github.com/assay/assay/internal/sys/
        verify:
          files:
            - "${base-path}/verify/*.go"
            - "${base-path}/verify/internal/**"
            - "!$test"
          list-mode: lax
          deny:
            - {pkg: github.com/assay/assay, desc: imports point down the layers in docs/architecture.md}
            - {pkg: net, desc: verify uses no network}
            - {pkg: os, desc: verify uses no files or environment}
          allow:
            - github.com/assay/assay/verify/internal/
            - github.com/assay/assay/nomue$
            - github.com/assay/assay/knobe$
            - github.com/assay/assay/internal/format/
            - github.com/assay/assay/internal/stats/
            - github.com/assay/assay/internal/sys/printable$
        application:
          files:
            - "${base-path}/internal/render/**"
            - "${base-path}/internal/scan/**"
            - "${base-path}/internal/author/**"
            - "${base-path}/internal/trust/**"
            - "${base-path}/internal/registry/**"
            - "${base-path}/verify/trusted/**"
            - "!**/registrytest/**"
            - "!$test"
          list-mode: lax
          deny:
            - {pkg: github.com/assay/assay, desc: imports point down the layers in docs/architecture.md}
          allow:
            - github.com/assay/assay/internal/render
            - github.com/assay/assay/internal/scan
            - github.com/assay/assay/internal/author
            - github.com/assay/assay/internal/trust
            - github.com/assay/assay/internal/registry
            - github.com/assay/assay/verify$
            - github.com/assay/assay/nomue$
            - github.com/assay/assay/knobe$
            - github.com/assay/assay/npc$
            - github.com/assay/assay/internal/format/
            - github.com/assay/assay/internal/stats/
            - github.com/assay/assay/internal/sys/
        front-ends:
          files:
            - "${base-path}/internal/mcp/**"
            - "${base-path}/web/**"
            - "!$test"
          deny:
            - {pkg: github.com/assay/assay/internal/cli, desc: only cmd/assay imports the command line}
        product:
          files:
            - "$all"
            - "!$test"
            - "!**/testkit/**"
            - "!**/registrytest/**"
          deny:
            - {pkg: github.com/assay/assay/internal/testkit, desc: it is for tests}
    errcheck:
      # A failed write to a terminal or a buffer leaves nothing to do about it.
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
