# Build tools, compilers, test runners and linters.
make gmake:
  flags: -B -e -i -k -n -q -r -R -t -w --always-make --dry-run --keep-going
  harmless: -s --silent --quiet --no-print-directory
  values: -E --eval -I --include-dir -o -W
  attached: -O
  reads: -f --file --makefile
  directory: -C --directory
  subcommands: {}
just: {values: -f --justfile, pairs: --set, directory: -d --working-directory, subcommands: {}}
ninja: {values: -f -j -k -t, directory: -C, subcommands: {}}
cmake ctest bazel bazelisk gradle gradlew mvn swift turbo: {subcommands: {}}
gofmt goimports: {style: words, values: -r -local, operands: read..., when: {-w: {edits: true}}}
shfmt: {style: words, values: -i -ln, operands: read..., when: {-w --write: {edits: true}}}
golangci-lint: {subcommands: {}}
shellcheck: {values: -e -f -i -o -P -s -S, operands: read...}
