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
cmake ctest bazel bazelisk gradle gradlew mvn dotnet swift turbo: {subcommands: {}}
cargo:
  flags: --frozen
  harmless: -q --quiet -v --verbose --locked --offline
  values: --color --config -Z
  directory: -C
  subcommands:
    watch: {values: -w --watch -x --exec, scripts: -s --shell}
rustc cc c++ gcc g++ clang clang++: {style: words, writes: -o}
objdump readelf nm size ldd otool: {values: -j --section -M -p -x, operands: read...}
go:
  style: words
  directory: -C
  subcommands:
    build test run vet install list:
      style: words
      values: -bench -count -ldflags -p -run -tags -timeout
      writes: -o -coverprofile -cpuprofile -memprofile -trace
      scripts: -exec --exec -toolexec --toolexec -vettool --vettool
gofmt goimports: {style: words, values: -r -local, operands: read..., when: {-w: {edits: true}}}
shfmt: {style: words, values: -i -ln, operands: read..., when: {-w --write: {edits: true}}}
golangci-lint: {subcommands: {}}
shellcheck: {values: -e -f -i -o -P -s -S, operands: read...}
