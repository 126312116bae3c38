# `goreleaser release --snapshot --clean` writes six archives, six .vsix files, one npm package and their checksums to dist/.
version: 2
project_name: solward

before:
  hooks:
    - rm -rf bin/release
    - bash scripts/licenses bin/release/legal
    - cp -R npm bin/release/npm
    - npm --prefix bin/release/npm pkg set version={{ .Version }}
    - npm --prefix vscode-extension ci --ignore-scripts --no-audit --no-fund

builds:
  - main: ./cmd/solward
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    hooks:
      post:
        - mkdir -p bin/release/npm/bin/{{ .Os }}_{{ .Arch }}
        - cp "{{ .Path }}" bin/release/npm/bin/{{ .Os }}_{{ .Arch }}
        # The Marketplace takes no pre-release suffix in a version.
        - >-
          npm --prefix vscode-extension run package --
          --target {{ .Os }}_{{ .Arch }} --server "{{ .Path }}" --version {{ .RawVersion }} --out "{{ dir (dir .Path) }}"

archives:
  - id: programs
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [README.md, CHANGELOG.md, docs, &legal { src: bin/release/legal/*, strip_parent: true }]
  # An npm package is an archive of one folder named "package".
  - id: npm
    meta: true
    formats: [tgz]
    name_template: "solward-{{ .Version }}"
    wrap_in_directory: package
    files: [README.md, *legal, { src: bin/release/npm, dst: . }]

checksum:
  extra_files:
    - glob: dist/*.vsix

changelog:
  disable: true

release:
  draft: true
  extra_files:
    - glob: dist/*.vsix
