# Run through packaging/release. Every time stamp is the commit's, so two builds of one commit are the same bytes.
version: 2
project_name: assay

before:
  hooks:
    - sh -c 'mkdir -p .completions && for s in bash zsh fish powershell; do go run ./cmd/assay completion $s > .completions/assay.$s; done'
    - go run ./web/build -version {{ .Version }} -o .page/assay.html

builds:
  - main: ./cmd/assay
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath, -buildvcs=false]
    ldflags:
      - -s -w
      - -X github.com/assay/assay/internal/sys/version.number={{ .Version }}
      - -X github.com/assay/assay/internal/sys/version.commit={{ .FullCommit }}
    mod_timestamp: "{{ .CommitTimestamp }}"
    hooks:
      post: go run ./packaging/bundle pack {{ .Version }} {{ .Os }} {{ .Arch }} "{{ .Path }}"

archives:
  - format_overrides:
      - goos: windows
        formats: [zip]
    builds_info: {owner: root, group: root, mode: 0755, mtime: "{{ .CommitDate }}"}
    files:
      - {src: LICENSE, info: &plain {owner: root, group: root, mode: 0644, mtime: "{{ .CommitDate }}"}}
      - {src: README.md, info: *plain}
      - {src: SECURITY.md, info: *plain}
      - {src: "docs/**/*", info: *plain}
      - {src: "examples/*", info: *plain}
      - {src: ".completions/*", dst: completions, strip_parent: true, info: *plain}

checksum:
  name_template: checksums.txt
  extra_files: [{glob: dist/*.mcpb}, {glob: .page/assay.html}]

snapshot:
  version_template: 0.1.0-dev

changelog:
  disable: true

release:
  draft: true
  extra_files: [{glob: dist/*.mcpb}, {glob: .page/assay.html}]
