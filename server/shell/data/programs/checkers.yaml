# Test runners, linters and formatters. One whose settings or plugins are the project's code
# (`eslint.config.js`, a mypy plugin) is a `write` even when it only checks. Operands are `edit` when
# they are rewritten, so that a deny on changing a file reaches them.

# Tests.
pytest|py.test:
  effect: write
  other_options: plain
  flags: -q|--quiet -v|--verbose -x|--exitfirst -l|--showlocals --lf|--last-failed --ff|--failed-first --co|--collect-only
  values: >-
    -k -m -n|--numprocesses -p -r -W|--pythonwarnings --capture --color --cov-report --cov-fail-under
    --deselect --dist --durations --ignore --ignore-glob --import-mode --log-level --log-cli-level --maxfail --tb --timeout
  attached: --cov
  # It empties the folder that `--basetemp` names.
  writes: --basetemp --junitxml|--junit-xml --log-file --html
  takes: {project: -c|--config-file --rootdir --confcutdir --cov-config, setting: -o|--override-ini}
  operands: project...
tox nox:
  effect: write
  other_options: plain
  values: -e|-s|--session|--sessions -k -m -t|--tags -p|--python
  takes: {project: -c|--conf -f|--noxfile --workdir --root --envdir}
  subcommands: {exec|e: {wrapper: launcher, operands: text... -- command}, run|r run-parallel|p: {effect: write, operands: text...}}
coverage:
  other_options: plain
  values: --include --omit --source --fail-under
  takes: {project: --rcfile --data-file -o -d|--directory}
  subcommands:
    run: {wrapper: launcher, flags: -a|--append -m -p|--parallel-mode --branch, operands: command}
    report html xml json lcov combine erase: {effect: write, operands: project...}
jest:
  effect: write
  other_options: plain
  flags: -u|--updateSnapshot -i|--runInBand -o|--onlyChanged
  values: -t|--testNamePattern -w|--maxWorkers --testPathPattern|--testPathPatterns --testPathIgnorePatterns --testTimeout --env --shard --selectProjects
  writes: --outputFile
  takes: {project: -c|--config --rootDir --roots --coverageDirectory --cacheDirectory --globalSetup --setupFiles --reporters}
  operands: project...
vitest:
  effect: write
  other_options: plain
  flags: -u|--update -w|--watch
  selects: --project
  values: -t|--testNamePattern --reporter --environment --mode --pool --shard --exclude --bail --retry --testTimeout --maxWorkers
  writes: --outputFile
  takes: {project: -c|--config -r|--root --dir --coverage.reportsDirectory}
  operands: project...
  subcommands:
    run watch|dev related bench list: {effect: write, operands: project...}
mocha ava tap:
  effect: write
  other_options: plain
  values: -g|--grep -f|--fgrep -m|--match -R|--reporter -t|--timeout -u|--ui -j|--jobs
  takes: {project: -r|--require --config --file}
  operands: project...
nyc c8: {wrapper: launcher, flags: -a|--all --check-coverage, values: -r|--reporter -n|--include -x|--exclude, takes: {project: -o|--report-dir}, operands: command}
playwright cypress:
  other_options: plain
  values: -g|--grep -j|--workers --project --reporter --retries --shard --timeout -b|--browser
  takes: {project: -c|--config --output -s|--spec}
  subcommands:
    test run: {effect: write, operands: project...}
    install install-deps: {effect: write, operands: text...}
rspec phpunit pest bats:
  effect: write
  other_options: plain
  values: -e|--example -f|--format -t|--tag --filter --group --seed --testsuite
  takes: {project: -o|--out -r|--require -I --configuration --bootstrap --log-junit --coverage-html}
  operands: project...
gotestsum: {effect: write, other_options: plain, values: -f|--format --packages, writes: --junitfile --jsonfile, scripts: --post-run-command, operands: text..., when: {--raw-command: {operands: command}}}

# JavaScript.
eslint stylelint:
  about: -v
  effect: write
  other_options: plain
  values: -f|--format --ext --max-warnings --rule --ignore-pattern --plugin --parser --parser-options --global --fix-type --stdin-filename
  writes: -o|--output-file
  takes: {project: -c|--config --cache-location --ignore-path --rulesdir --resolve-plugins-relative-to}
  operands: project...
  when: {--fix: {operands: edit...}}
prettier:
  effect: write
  other_options: plain
  flags: -c|--check -l|--list-different -u|--ignore-unknown -w|--write
  values: --parser --log-level --print-width --tab-width --trailing-comma --end-of-line --stdin-filepath
  takes: {project: --config --ignore-path --plugin --cache-location}
  operands: project...
  when: {-c -l: {dry_run: true}, -w: {operands: edit..., dry_run: false}}
biome:
  flags: --write|--fix|--apply --unsafe --apply-unsafe --staged --changed --verbose --error-on-warnings --no-errors-on-unmatched
  values: --colors --diagnostic-level --max-diagnostics --only --skip --reporter --since --stdin-file-path
  takes: {project: --config-path}
  subcommands:
    check lint format ci: {effect: read, operands: project..., when: {--write --fix --apply --apply-unsafe: {effect: write, operands: edit...}}}
    init migrate: {effect: write}
oxlint markdownlint markdownlint-cli2 standard knip:
  {effect: write, other_options: plain, values: -A -D -W --format --ignore, takes: {project: -c|--config --tsconfig}, operands: project..., when: {--fix: {operands: edit...}}}

# Python.
ruff:
  flags: -n|--no-cache --isolated --preview --force-exclude
  harmless: -q|--quiet -s|--silent -v|--verbose
  values: --exclude --extend-exclude --line-length --target-version --stdin-filename --output-format
  takes: {project: --config --cache-dir}
  subcommands:
    # The project's settings may turn fixes on.
    check:
      effect: write
      flags: --fix --fix-only --no-fix --unsafe-fixes --add-noqa --diff --statistics --show-fixes --show-files --show-settings -e|--exit-zero -w|--watch
      values: --select --extend-select --ignore --per-file-ignores --fixable --unfixable
      writes: -o|--output-file
      operands: project...
      when: {--no-fix --diff: {effect: read}, --config=*=*: {effect: write}, --fix --fix-only --add-noqa: {effect: write, operands: edit...}}
    format: {effect: write, values: --range, operands: edit..., when: {--check --diff: {effect: read, operands: project...}}}
    rule linter config version: {effect: read, flags: --all, operands: text}
    clean: {effect: write}
black:
  effect: write
  flags: -q|--quiet -v|--verbose -S|--skip-string-normalization -C|--skip-magic-trailing-comma --color --fast --preview
  values: -c|--code -l|--line-length -t|--target-version -W|--workers --exclude --extend-exclude --force-exclude --include --stdin-filename
  takes: {project: --config}
  operands: edit...
  when: {--check --diff: {effect: read, operands: project...}}
isort:
  effect: write
  flags: -c|--check|--check-only --diff|--df -q|--quiet -v|--verbose
  values: -l|--line-length -p|--project -s|--skip --profile --skip-glob
  takes: {project: --settings-path|--sp}
  operands: edit...
  when: {-c --diff: {effect: read, operands: project...}}
autopep8 yapf autoflake: {effect: write, other_options: plain, flags: -i|--in-place, values: --max-line-length --style, operands: project..., when: {-i --in-place: {operands: edit...}}}
mypy:
  about: -V
  effect: write
  other_options: plain
  values: -c|--command -m|--module -p|--package --exclude --follow-imports --platform --python-version --enable-error-code --disable-error-code
  scripts: --python-executable
  takes: {project: --config-file --cache-dir --junit-xml --html-report --txt-report --xml-report}
  operands: project...
flake8 pylint:
  effect: write
  other_options: plain
  values: -d|--disable -e|--enable -f|--format|--output-format -j|--jobs --select --ignore --extend-ignore --exclude --max-line-length --init-hook
  writes: --output-file --output
  takes: {project: --config --rcfile}
  operands: project...
pyright basedpyright:
  effect: read
  flags: --outputjson --stats --verbose --warnings -w|--watch
  values: --level --pythonplatform --pythonversion
  scripts: --pythonpath
  takes: {project: -p|--project}
  operands: project...
pyflakes pycodestyle yamllint hadolint:
  {effect: read, flags: -s|--strict -q --statistics, values: -d -f|--format --ignore --select --max-line-length, takes: {project: -c|--config}, operands: project...}
pre-commit prek lefthook:
  other_options: plain
  takes: {project: -c|--config}
  subcommands:
    run install uninstall install-hooks autoupdate clean gc: {effect: write, flags: -a|--all-files, values: --from-ref --to-ref --hook-stage, operands: text...}
    try-repo: {effect: write, operands: remote text...}

# Go, Rust, C, Ruby, PHP and the shell.
gofmt goimports gofumpt:
  {style: words, effect: read, flags: -d -e -l -s -extra, values: -r -local, writes: -cpuprofile, operands: read..., when: {-w: {edits: true, effect: write}}}
golangci-lint:
  harmless: -v|--verbose
  values: --color -E|--enable -D|--disable
  takes: {project: -c|--config}
  subcommands:
    # Its settings can turn on fixes, and load plugins.
    run:
      effect: write
      other_options: plain
      values: -j|--concurrency --build-tags --enable-only --new-from-rev --out-format --timeout --max-same-issues --max-issues-per-linter
      operands: project...
      when: {--fix: {operands: edit...}}
    fmt: {effect: write, flags: -d|--diff, operands: edit..., when: {-d: {effect: read, operands: project...}}}
    linters formatters version help: {effect: read, operands: text...}
    cache: {subcommands: {status: {effect: read}, clean: {effect: write}}}
staticcheck govulncheck: {style: words, effect: read, flags: -json -test, values: -checks -f -tags -show, operands: project...}
rustfmt:
  effect: write
  flags: -l|--files-with-diff -q|--quiet -v|--verbose
  values: --color --config --edition --emit --style-edition
  takes: {project: --config-path}
  operands: edit...
  when: {--check: {effect: read, operands: project...}}
clang-format:
  style: words
  effect: read
  flags: -n|--dry-run --Werror|-Werror --verbose
  values: --style|-style --fallback-style --assume-filename --lines
  operands: project...
  when: {-i: {effect: write, operands: edit...}}
clang-tidy cppcheck: {style: words, effect: write, other_options: plain, takes: {project: -p}, operands: project... -- text, when: {-fix --fix --fix-errors: {operands: edit... -- text}}}
rubocop standardrb:
  effect: write
  other_options: plain
  flags: -a|--autocorrect|--auto-correct -A|--autocorrect-all|--auto-correct-all -x|--fix-layout
  values: -f|--format --only --except --fail-level
  writes: -o|--out
  takes: {project: -c|--config -r|--require}
  operands: project...
  when: {-a -A -x --fix: {operands: edit...}}
phpstan psalm phpcs phpcbf php-cs-fixer pint swiftlint swiftformat ktlint stylua:
  {effect: write, other_options: plain, values: --level --standard --rules --format, takes: {project: -c|--config|--configuration}, operands: project...}
shfmt:
  style: words
  effect: read
  flags: -bn -ci -d|--diff -f|--find -fn -kp -l|--list -p|--posix -s|--simplify -sr -w|--write
  values: -i|--indent -ln|--language-dialect --filename
  operands: read...
  when: {-w --write: {edits: true, effect: write}}
shellcheck:
  effect: read
  other_options: plain
  values: -e|--exclude -f|--format -i|--include -o|--enable -P|--source-path -s|--shell -S|--severity -W|--wiki-link-count
  reads: --rcfile
  operands: read...
actionlint: {style: words, effect: read, flags: -color -no-color -oneline -verbose, values: -format -ignore, scripts: -shellcheck -pyflakes, operands: project...}
codespell typos: {effect: write, other_options: plain, flags: -w|--write-changes, values: -L -S|--skip --exclude --format, operands: project..., when: {-w: {operands: edit...}}}
