# Tools that both manage a language's packages and build its projects.

cargo:
  flags: >-
    --frozen --workspace|--all --all-features --no-default-features --all-targets --lib --bins --tests
    --examples --benches -r|--release
  harmless: -q|--quiet -v|--verbose --locked --offline
  selects: -p|--package
  values: >-
    --color -F|--features --target --profile --bin --example --test --bench --exclude -j|--jobs
    --message-format --registry --config -Z --explain
  directory: -C
  takes:
    project: --manifest-path --target-dir --lockfile-path --artifact-dir --path --root
    url: --index --git
  when:
    --list -V|--version -h|--help --explain: {effect: read}
    # These can name a compiler or a runner.
    --config -Z: {effect: write}
  subcommands:
    # Even a check runs build scripts and macros.
    build|b check|c test|t bench doc|d clippy fix rustc rustdoc clean package fetch generate-lockfile miri llvm-cov expand:
      {effect: write, other_options: plain, operands: text...}
    # Its operands are those of the project's program, so they are left to be guessed at.
    run|r: {effect: write, other_options: plain}
    nextest: {effect: write, other_options: plain, values: -E|--filterset -P --retries --partition, operands: text...}
    fmt: {effect: write, operands: project..., when: {--check operand=--check: {effect: read}, operands>1: {effect: write}}}
    add remove|rm update install uninstall binstall:
      effect: write
      other_options: plain
      flags: -f|--force
      values: --rename --branch --tag --rev --version|--vers --precise
      operands: remote...
      when: {--list: {effect: read}, operands>0 --path --git: {effect: write}}
    new init vendor: {effect: write, other_options: plain, values: --name --edition --vcs, operands: project}
    publish: {effect: write, flags: -n|--dry-run --allow-dirty --no-verify, values: --token, when: {-n --dry-run: {dry_run: true}}}
    yank: {effect: destroy, values: --version|--vers --token, operands: text, when: {--undo: {effect: write}}}
    owner: {values: -a|--add -r|--remove --token, flags: -l|--list, operands: text, when: {-l: {effect: read}, -a -r: {effect: write}}}
    login logout: {effect: write, operands: text}
    tree:
      effect: read
      flags: -d|--duplicates --no-dedupe
      values: -i|--invert -e|--edges -f|--format --depth --prune --prefix --charset
    metadata: {effect: read, flags: --no-deps, values: --format-version --filter-platform}
    search info pkgid locate-project verify-project read-manifest version help: {effect: read, values: --limit, operands: text...}
    watch: {values: -w|--watch -x|--exec -i|--ignore -d|--delay, scripts: -s|--shell, operands: text... -- command}
rustup:
  harmless: -q|--quiet -v|--verbose
  subcommands:
    run: {wrapper: launcher, flags: --install, operands: text command}
    show which check: {effect: read, values: --toolchain, operands: text...}
    default: {effect: read, operands: text, when: {operands>0: {effect: write}}}
    update|upgrade|up set self: {effect: write, other_options: plain, operands: text...}
    install: {means: rustup toolchain install}
    uninstall: {means: rustup toolchain uninstall}
    toolchain target component override:
      values: --toolchain
      subcommands:
        list: {effect: read, flags: --installed}
        install|add uninstall|remove|rm|delete link set unset:
          {effect: write, other_options: plain, values: --profile -c|--component -t|--target, operands: text...}

# Go takes each option with one dash or two.
go:
  style: words
  directory: -C|--C
  subcommands:
    build test vet install generate fix fmt clean get:
      style: words
      effect: write
      other_options: plain
      values: >-
        -asmflags -bench -benchtime -buildmode -count|--count -covermode -coverpkg -cpu -fuzz -fuzztime -gcflags -ldflags
        -list -mod -p -parallel -run|--run -shuffle -skip -tags|--tags -timeout|--timeout
      writes: -o|--o -coverprofile|--coverprofile -cpuprofile -memprofile -blockprofile -mutexprofile -trace
      scripts: -exec|--exec -toolexec|--toolexec -vettool|--vettool
      takes: {project: -modfile|--modfile -overlay|--overlay -outputdir -pkgdir}
      operands: project...
    run:
      style: words
      effect: write
      other_options: plain
      values: -gcflags -ldflags -mod -p -tags
      scripts: -exec|--exec -toolexec|--toolexec
      takes: {project: -modfile|--modfile -overlay|--overlay}
      operands: source text...
    list:
      style: words
      effect: read
      flags: -m -u -e -deps -test -find -versions -retracted
      values: -f -tags
      attached: -json
      scripts: -toolexec|--toolexec
      operands: text...
    doc: {style: words, effect: read, flags: -all -c -cmd -short -src -u, operands: text...}
    version help: {style: words, effect: read, flags: -m -v, operands: text...}
    env: {style: words, effect: read, flags: -json -changed, operands: text..., when: {-u: {effect: write}, -w: {effect: write, operands: setting...}}}
    mod work:
      style: words
      subcommands:
        graph why verify: {style: words, effect: read, flags: -m -vendor, operands: text...}
        tidy download init edit vendor use sync: {style: words, effect: write, other_options: plain, operands: text...}
    tool: {wrapper: launcher, style: words, flags: -n, operands: command}

gem:
  harmless: -q|--quiet -V|--verbose --silent
  takes: {url: -s|--source --host -p|--http-proxy}
  subcommands:
    install|i uninstall update cleanup pristine build fetch unpack:
      {effect: write, other_options: plain, values: -v|--version --platform, takes: {project: -i|--install-dir -n|--bindir}, operands: text...}
    exec: {wrapper: launcher, values: -g|--gem -v|--version, operands: command}
    push: {effect: write, values: -k|--key --otp, operands: read}
    yank: {effect: destroy, values: -v|--version -k|--key --otp --platform, operands: text}
    sources: {takes: {url: -a|--add --append --prepend}, values: -r|--remove, when: {-a --append --prepend -r: {effect: write}}}
    list search info outdated which contents dependency specification:
      {effect: read, flags: -l|--local -r|--remote -a|--all -d|--details -e|--exact -i|--installed, values: -v|--version, operands: text...}
# A Gemfile is Ruby, so even a listing runs the project's code.
bundle|bundler:
  harmless: --verbose --no-color
  takes: {project: --gemfile}
  also: install
  when: {operands>0 -v|--version -h|--help: {also: ""}}
  subcommands:
    exec|e|ex|exe: {wrapper: launcher, flags: --keep-file-descriptors, operands: command}
    install|i update add remove lock clean cache|package|pack binstubs init pristine list|ls show info outdated check:
      effect: write
      other_options: plain
      values: -j|--jobs -v|--version -g|--group --with --without --retry --branch --ref
      takes: {url: -s|--source --git, project: --path}
      operands: text...
    config: {operands: text..., when: {operand=mirror.*: {operands: remote...}}}
composer|composer.phar:
  flags: -n|--no-interaction --no-plugins --no-scripts --no-cache -g|--global
  harmless: -q|--quiet -v|--verbose --ansi --no-ansi
  directory: -d|--working-dir
  subcommands:
    install|i update|u|upgrade require|r remove|rm|uninstall reinstall dump-autoload|dumpautoload init create-project clear-cache|clearcache|cc self-update|selfupdate:
      {effect: write, other_options: plain, takes: {url: --repository|--repository-url}, operands: text...}
    run-script|run: {effect: write, subcommands: {"*": {means: composer *, effect: write, other_options: plain, operands: passed...}}}
    exec: {wrapper: launcher, operands: command}
    global: {means: composer --global}
    show|info outdated depends|why prohibits|why-not licenses search validate audit:
      {effect: read, flags: -a|--all -i|--installed -t|--tree -D|--direct -l|--latest --locked --no-dev --strict, values: -f|--format, operands: text...}
    config: {flags: -l|--list --unset, operands: text remote..., when: {-l operand=*oauth* operand=*token* operand=http-basic*: {effect: secret}, operands>1: {effect: write}}}
    archive bump diagnose fund list status suggests: {operands: text...}
    "*": {effect: write, other_options: plain, operands: passed...}
dotnet:
  style: words
  values: -c|--configuration -f|--framework -r|--runtime -v|--verbosity -a|--arch --os
  takes: {project: --project -o|--output --artifacts-path --results-directory --configfile --packages --tool-path, remote: -s|--source --add-source}
  when: {--info --list-sdks --list-runtimes: {effect: read}}
  subcommands:
    build test restore clean publish pack format msbuild:
      {style: words, effect: write, other_options: plain, values: --filter -l|--logger --collect --settings --version-suffix, operands: project...}
    run watch new sln add remove package workload: {style: words, effect: write, other_options: plain, values: -n|--name --version, operands: text...}
    tool:
      style: words
      subcommands:
        list search: {style: words, effect: read, flags: -g|--global --local, operands: text}
        install update uninstall restore: {style: words, effect: write, other_options: plain, flags: -g|--global, values: --version, operands: text}
        run: {wrapper: launcher, style: words, operands: command}
    nuget:
      style: words
      values: -k|--api-key -n|--name -u|--username -p|--password
      subcommands:
        push: {style: words, effect: write, flags: --skip-duplicate, operands: read...}
        delete: {style: words, effect: destroy, flags: --non-interactive, operands: text...}
        add update: {style: words, effect: write, other_options: plain, operands: text remote}
    ef:
      style: words
      subcommands:
        database: {subcommands: {drop: {effect: destroy, other_options: plain}, update: {effect: write, other_options: plain}}}
