name: solward
description: Find security weaknesses in Solidity, and show them on the lines of a pull request.
branding:
  icon: shield
  color: purple

inputs:
  paths:
    description: The files and folders to check, one per line.
    default: .
  fail-on:
    description: The lowest severity that fails the step, one of info, warning and error.
    default: warning
  since:
    description: A commit. If given, only findings that are new since then are reported.
    default: ""
  sarif-file:
    description: If given, a SARIF report is also written to this file.
    default: ""

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        cache: false
    - name: Name the caches
      id: caches
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        {
          echo "modules=$(go env GOMODCACHE)"
          echo "build=$(go env GOCACHE)"
          echo "dependencies=$(git hash-object go.sum)"
        } >> "$GITHUB_OUTPUT"
    - uses: actions/cache@v5
      with:
        path: |
          ${{ steps.caches.outputs.modules }}
          ${{ steps.caches.outputs.build }}
        key: solward-build-${{ runner.os }}-${{ runner.arch }}-${{ steps.caches.outputs.dependencies }}
    - uses: actions/cache@v5
      with:
        path: ${{ runner.temp }}/solward-cache
        key: solward-results-${{ runner.os }}-${{ runner.arch }}-${{ github.sha }}
        restore-keys: solward-results-${{ runner.os }}-${{ runner.arch }}-
    - name: Build solward
      shell: bash
      working-directory: ${{ github.action_path }}
      run: CGO_ENABLED=0 GOBIN="$RUNNER_TEMP/solward-bin" go install -trimpath ./cmd/solward
    # Inputs reach the script as variables, so that none of them is ever read as shell code.
    - name: Check
      shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        FAIL_ON: ${{ inputs.fail-on }}
        SINCE: ${{ inputs.since }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        export SOLWARD_CACHE="$RUNNER_TEMP/solward-cache"
        check=("$RUNNER_TEMP/solward-bin/solward" check "--fail-on=$FAIL_ON")
        if [[ -n $SINCE ]]; then check+=("--since=$SINCE"); fi
        paths=()
        while IFS= read -r path; do
          if [[ -n $path ]]; then paths+=("$path"); fi
        done <<< "$PATHS"
        # The last command repeats this one from the cache, and gives the step its exit code.
        if [[ -n $SARIF_FILE ]]; then "${check[@]}" --format=sarif -- "${paths[@]}" > "$SARIF_FILE" || true; fi
        "${check[@]}" --format=github -- "${paths[@]}"
