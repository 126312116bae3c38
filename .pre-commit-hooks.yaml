# Both hooks check the changed files and every file that they affect.
- id: solward
  name: solward
  description: Find security weaknesses in Solidity. Builds solward from source.
  language: golang
  entry: solward check --pre-commit
  # pre-commit passes no deleted files, links or submodules, and would skip a commit that holds only those.
  always_run: true
  # One process compiles in parallel, and reports an inherited fault once.
  require_serial: true

- id: solward-system
  name: solward
  description: Find security weaknesses in Solidity. Uses the solward on PATH.
  language: system
  entry: solward check --pre-commit
  always_run: true
  require_serial: true
