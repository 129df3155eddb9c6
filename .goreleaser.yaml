# `go run ./tools/release` prepares .release/files, sets VERSION and PLATFORMS, and runs GoReleaser with this.
# See docs/dev/release.md.
version: 2
project_name: tacit
dist: .release/dist

snapshot:
  version_template: "{{ .Env.VERSION }}"

# One build for each platform, because only a whole build can be skipped.
builds:
  - &build
    id: linux/amd64
    targets: [linux_amd64]
    skip: '{{ not (contains .Env.PLATFORMS "linux/amd64") }}'
    main: ./cmd/tacit
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/tacit/tacit/internal/cli.releaseVersion={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - { <<: *build, id: linux/arm64, targets: [linux_arm64], skip: '{{ not (contains .Env.PLATFORMS "linux/arm64") }}' }
  - { <<: *build, id: darwin/amd64, targets: [darwin_amd64], skip: '{{ not (contains .Env.PLATFORMS "darwin/amd64") }}' }
  - { <<: *build, id: darwin/arm64, targets: [darwin_arm64], skip: '{{ not (contains .Env.PLATFORMS "darwin/arm64") }}' }
  - { <<: *build, id: windows/amd64, targets: [windows_amd64], skip: '{{ not (contains .Env.PLATFORMS "windows/amd64") }}' }
  - { <<: *build, id: windows/arm64, targets: [windows_arm64], skip: '{{ not (contains .Env.PLATFORMS "windows/arm64") }}' }

archives:
  - id: archive
    name_template: "tacit_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - { goos: windows, formats: [zip] }
    builds_info: &info { owner: root, group: root, mtime: "{{ .CommitDate }}" }
    files:
      - { src: LICENSE, info: *info }
      - { src: README.md, info: *info }
      - { src: "docs/*", info: *info }
      - { src: packaging/tacit.service, info: *info }
      - { src: ".release/files/completions/*", dst: completions, info: *info }
      - &notices { src: ".release/files/{{ .Os }}_{{ .Arch }}/THIRD-PARTY-NOTICES.txt", strip_parent: true, info: *info }

  # An npm package is a tarball of one folder, named "package".
  - id: npm-binary
    name_template: "tacit_{{ .Version }}_npm_{{ .Os }}_{{ .Arch }}"
    formats: [tgz]
    wrap_in_directory: package
    builds_info: *info
    files:
      - { src: ".release/files/{{ .Os }}_{{ .Arch }}/package.json", strip_parent: true, info: *info }
      - { src: LICENSE, info: *info }
      - *notices
  - id: npm-launcher
    meta: true
    name_template: "tacit_{{ .Version }}_npm"
    formats: [tgz]
    wrap_in_directory: package
    files:
      - { src: .release/files/package.json, strip_parent: true, info: *info }
      - { src: packaging/npm/tacit.js, strip_parent: true, info: *info }
      - { src: LICENSE, info: *info }
      - { src: README.md, info: *info }

nfpms:
  - formats: [deb, rpm]
    file_name_template: "{{ .ConventionalFileName }}"
    maintainer: The Tacit authors
    license: MIT
    section: devel
    priority: optional
    mtime: "{{ .CommitDate }}"
    description: |-
      automatic memory for coding agents
      Tacit keeps the decisions, fixes and learnings of an agent's sessions and
      hands them back when they bear on the work. Each user turns it on with
      "tacit install". The server's systemd unit is included but not enabled.
    contents:
      - { src: packaging/tacit.service, dst: /usr/lib/systemd/system/tacit.service }
      - { src: .release/files/completions/tacit.bash, dst: /usr/share/bash-completion/completions/tacit }
      - { src: .release/files/completions/tacit.fish, dst: /usr/share/fish/vendor_completions.d/tacit.fish }
      - { src: .release/files/completions/_tacit, dst: /usr/share/zsh/vendor-completions/_tacit, packager: deb }
      - { src: .release/files/completions/_tacit, dst: /usr/share/zsh/site-functions/_tacit, packager: rpm }
      - { src: LICENSE, dst: /usr/share/doc/tacit/copyright, packager: deb }
      - { src: LICENSE, dst: /usr/share/licenses/tacit/LICENSE, packager: rpm, type: license }
      - { src: README.md, dst: /usr/share/doc/tacit/README.md }
      - { src: docs, dst: /usr/share/doc/tacit/docs }
      - { src: ".release/files/linux_{{ .Arch }}/THIRD-PARTY-NOTICES.txt", dst: /usr/share/doc/tacit/THIRD-PARTY-NOTICES.txt }

# A formula, not a cask: macOS quarantines a cask's files, and refuses to run an unsigned one.
brews:
  - ids: [archive]
    description: Automatic memory for coding agents
    homepage: https://github.com/tacit/tacit
    license: MIT
    url_template: "https://github.com/tacit/tacit/releases/download/v{{ .Version }}/{{ .ArtifactName }}"
    repository: { owner: tacit, name: homebrew-tap }
    skip_upload: true
    install: |
      bin.install "tacit"
      bash_completion.install "completions/tacit.bash" => "tacit"
      zsh_completion.install "completions/_tacit"
      fish_completion.install "completions/tacit.fish"
      doc.install "THIRD-PARTY-NOTICES.txt"
    caveats: Run `tacit install` now and after each upgrade, so that the hooks run this version.
    test: assert_match version.to_s, shell_output("#{bin}/tacit version")

sboms:
  - artifacts: binary
    documents: ["tacit_{{ .Version }}_{{ .Os }}_{{ .Arch }}.spdx.json"]
    args: ["$artifact", --output, "spdx-json=$document", --source-name, tacit, --source-version, "{{ .Version }}"]
    env: [SYFT_CHECK_FOR_APP_UPDATE=false]

checksum:
  name_template: checksums.txt

changelog:
  disable: true

release:
  disable: true
