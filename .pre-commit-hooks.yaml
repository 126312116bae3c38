# Both hooks check the changed files and every file that imports one of them.
- id: solward
  name: solward
  description: Find security weaknesses in Solidity. Builds solward from source.
  language: golang
  entry: solward check --changed
  files: &watched '(\.sol|(^|/)(solward\.toml|\.solward-baseline\.json|foundry\.toml|remappings\.txt|hardhat\.config\.\w+|truffle(-config)?\.js))$'
  # One process compiles in parallel, and reports an inherited fault once.
  require_serial: true

- id: solward-system
  name: solward
  description: Find security weaknesses in Solidity. Uses the solward on PATH.
  language: system
  entry: solward check --changed
  files: *watched
  require_serial: true
