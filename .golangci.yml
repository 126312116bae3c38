version: "2"

run:
  build-tags: [peers]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
  settings:
    # Imports run one way. Each rule lists all of solward that its files may import.
    depguard:
      rules:
        plumbing:
          files: ["${base-path}/internal/**", "!$test"]
          list-mode: lax
          allow: [solward/internal]
          deny: &upward [{ pkg: solward, desc: see the packages in docs/architecture.md }]
        models:
          files: ["${base-path}/models/**", "!$test"]
          list-mode: lax
          allow: [solward/models]
          deny: *upward
        solc:
          files: ["${base-path}/solc/**", "!$test"]
          list-mode: lax
          allow: [solward/internal, solward/solc]
          deny: *upward
        interpreter:
          files: ["${base-path}/analyzers/evm/**", "!$test"]
          list-mode: lax
          allow: [solward/solc]
          deny: *upward
        standards:
          files: ["${base-path}/analyzers/standards/**", "!$test"]
          deny: *upward
        facts:
          files: ["${base-path}/analyzers/facts/**", "${base-path}/analyzers/summary/**", "!$test"]
          list-mode: lax
          allow: [solward/analyzers/evm, solward/analyzers/facts, solward/analyzers/standards, solward/solc]
          deny: *upward
        proofs-and-repairs:
          files: ["${base-path}/analyzers/proof/**", "${base-path}/analyzers/fix/**", "!$test"]
          list-mode: lax
          allow: [solward/analyzers/evm, solward/analyzers/facts, solward/analyzers/proof/, solward/analyzers/standards, solward/solc]
          deny: *upward
        links:
          files: ["${base-path}/analyzers/link/**", "${base-path}/analyzers/access/**", "!$test"]
          list-mode: lax
          allow: [solward/analyzers/diag, solward/analyzers/facts, solward/analyzers/link, solward/analyzers/standards, solward/analyzers/summary, solward/solc]
          deny: *upward
        rules:
          files: ["${base-path}/analyzers/rule/**", "${base-path}/analyzers/rules/**", "!$test"]
          deny:
            - { pkg: solward/analyzers$, desc: the engine runs the rules }
            - { pkg: solward/analyzers/detect, desc: the driver runs the rules }
            - { pkg: solward/analyzers/policy, desc: a rule knows no settings }
            - { pkg: solward/models, desc: models judge what the rules find }
        policy:
          files: ["${base-path}/analyzers/policy/**", "!$test"]
          list-mode: lax
          allow: [solward/analyzers/diag, solward/analyzers/policy, solward/internal, solward/solc]
          deny: *upward
        product:
          files: ["$all", "!${base-path}/cmd/solward-lab/**", "!${base-path}/lab/**", "!$test"]
          deny: [{ pkg: solward/lab, desc: users never need the lab }]
        engine:
          files: ["${base-path}/analyzers/**", "!$test"]
          deny:
            - { pkg: solward/lsp, desc: the engine knows nothing of editors }
            - { pkg: solward/report, desc: the engine knows nothing of output formats }
    revive:
      rules:
        - name: context-as-argument
          arguments: [{ allowTypesBefore: "*testing.T,testing.TB" }]
        - name: error-return
        - name: error-strings
        - name: exported
          arguments: [disableStutteringCheck, disableChecksOnMethods]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: var-naming
          arguments: [[], [], [{ skipPackageNameChecks: true }]]
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
