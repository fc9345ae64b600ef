# Version control, build tools, package managers and interpreters.
git:
  flags: -p --paginate --bare --no-replace-objects
  harmless: -P --no-pager --no-advice --no-optional-locks --literal-pathspecs
  takes: {setting: -c}
  values: --config-env --git-dir --namespace --work-tree
  attached: --exec-path
  directory: -C
  subcommands:
    diff:
      values: -G -S
      writes: --output
      operands: object... -- maybe...
      when:
        --name-only: {operands: "", prints: paths}
        --no-index: {operands: read..., prints: text}
    show cat-file: {values: -n, writes: --output, operands: object... -- maybe...}
    log whatchanged reflog rev-list shortlog diff-tree diff-index diff-files range-diff stash:
      values: -G -L -m -n -S --author --grep --since --until
      writes: --output
    format-patch archive: {writes: -o --output --output-directory, scripts: --exec}
    blame annotate: {values: -L, reads: --contents -S --ignore-revs-file, operands: text... read}
    grep:
      values: -A -B -C -e -m
      reads: -f
      scripts: -O --open-files-in-pager
      attached: -O --open-files-in-pager
      operands: text... -- maybe...
      when:
        --no-index --untracked: {operands: text read...}
    ls-files: {values: -x --exclude, operands: tree..., prints: paths, when: {--format: {prints: text}}}
    rev-parse merge-base describe symbolic-ref: {flags: -q --abbrev-ref --short --show-toplevel --tags --verify, prints: word}
    branch: {when: {--show-current: {prints: word}}}
    commit: {values: -c -C -m --message --author --date --fixup --trailer, attached: -S -u, reads: -F --file -t --template}
    tag merge notes: {values: -m --message, reads: -F --file}
    apply am: {values: -p -C --directory --exclude --include, operands: read...}
    hash-object: {values: -t, operands: read...}
    mv: {operands: edit... target}
    rm: {operands: maybe..., edits: true, when: {--cached: {operands: text...}}}
    restore:
      values: -s --source
      operands: maybe...
      edits: true
      when:
        -S --staged: {operands: text...}
        -W --worktree: {operands: maybe...}
    checkout switch: {values: -b -B -c -C, operands: text... -- maybe..., edits: true}
    clean: {values: -e --exclude}
    config: {reads: -f --file}
    clone: {takes: {setting: -c --config}, values: -b --branch -j -o --origin --depth --filter --reference, scripts: -u --upload-pack, operands: text write}
    fetch pull ls-remote: {scripts: --upload-pack --exec}
    push: {values: -o --push-option --repo, scripts: --receive-pack --exec}
    rebase: {values: -s -X --onto, scripts: -x --exec}
    difftool: {values: -t --tool, scripts: -x --extcmd}
    filter-branch: {scripts: --commit-filter --env-filter --index-filter --msg-filter --parent-filter --setup --tag-name-filter --tree-filter}
    bisect: {subcommands: {run: {operands: command}}}
    submodule: {flags: -q --quiet, subcommands: {foreach: {flags: -q --quiet --recursive, operands: line}}}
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
rustup:
  subcommands:
    run: {wrapper: launcher, flags: --install, operands: text command}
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
npm:
  flags: -g --global -y --yes --workspaces
  harmless: -s --silent -q --quiet
  values: -w --workspace --cache --loglevel --registry --userconfig
  directory: -C --prefix
  subcommands:
    exec x: &exec
      wrapper: launcher
      flags: -y --yes --no
      values: -p --package -w --workspace
      scripts: -c --call
      operands: command
pnpm:
  flags: -r --recursive -w --workspace-root
  harmless: -s --silent
  values: -F --filter --reporter
  directory: -C --dir
  subcommands: {exec dlx: *exec}
yarn: {harmless: -s --silent, directory: --cwd, subcommands: {exec dlx: *exec}}
bun:
  flags: -b --bun --hot --watch
  harmless: --silent
  values: -c --config -e --eval -F --filter -p --print -r --preload
  directory: --cwd
  subcommands: {x: *exec, exec: {wrapper: launcher, operands: line}}
deno: {subcommands: {}}
node tsx ts-node tsc pytest java php: {}
mise:
  flags: -y --yes
  harmless: -q --quiet -v --verbose
  values: -E --env -j --jobs
  directory: -C --cd
  subcommands:
    x exec: {wrapper: launcher, values: -j --jobs, scripts: -c --command, operands: text... -- command}
uv:
  harmless: -q --quiet -v --verbose --offline
  values: --cache-dir --color --config-file --project
  directory: --directory
  subcommands:
    run: &uv
      wrapper: launcher
      flags: -m -q --active --all-extras --frozen --isolated --locked --no-project --no-sync
      values: -p --python -w --with --env-file --extra --from --group --package --project
      directory: --directory
      operands: command
    tool: {subcommands: {run: *uv}}
pip pip3: {harmless: -q --quiet -v --verbose, values: --cache-dir --log --proxy --python, subcommands: {}}
python python2 python3:
  wrapper: launcher
  flags: -b -B -E -I -m -O -q -s -S -u -v
  values: -c -W -X
  when:
    -m: {operands: command}
perl ruby:
  values: -e -E -I
  attached: -i -C -F -m -M -x
  when:
    -n -p: {operands: read...}
    -i: {operands: read..., edits: true}
