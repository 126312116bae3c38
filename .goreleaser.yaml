# `goreleaser release --snapshot --clean` writes six archives, six .vsix files and their checksums to dist/.
version: 2
project_name: solward

before:
  hooks:
    - bash -c 'scripts/licenses > THIRD_PARTY_LICENSES.txt'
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
        # The Marketplace takes no pre-release suffix in a version.
        - >-
          npm --prefix vscode-extension run package --
          --target {{ .Os }}_{{ .Arch }} --server "{{ .Path }}" --version {{ .RawVersion }} --out "{{ dir (dir .Path) }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [README.md, CHANGELOG.md, LICENSE*, THIRD_PARTY_*, docs]

checksum:
  extra_files:
    - glob: dist/*.vsix

changelog:
  disable: true

release:
  draft: true
  extra_files:
    - glob: dist/*.vsix
