# Python's package managers.

pip|pip3:
  flags: --isolated --no-input --no-cache-dir --require-virtualenv --user --pre --no-index
  harmless: -q|--quiet -v|--verbose --no-color --disable-pip-version-check
  values: --retries --timeout --exists-action --trusted-host --cert --client-cert --use-feature --use-deprecated --keyring-provider
  writes: --log|--log-file
  scripts: --python
  takes:
    url: -i|--index-url|--pypi-url --extra-index-url --proxy
    remote: -f|--find-links
    project: --cache-dir
  when: {-V|--version -h|--help: {effect: read}}
  subcommands:
    install download wheel lock:
      effect: write
      other_options: plain
      flags: -U|--upgrade -I|--ignore-installed --force-reinstall --no-deps --no-build-isolation --break-system-packages --dry-run
      values: >-
        --platform --python-version --implementation --abi --upgrade-strategy --no-binary --only-binary
        -C|--config-settings --global-option --progress-bar --root-user-action --group
      reads: -r|--requirement -c|--constraint
      writes: --report
      takes:
        remote: -e|--editable
        project: -t|--target --root --prefix --src -d|--dest -w|--wheel-dir
      operands: remote...
    uninstall: {effect: write, other_options: plain, flags: -y|--yes, reads: -r|--requirement, operands: text...}
    list:
      effect: read
      flags: -o|--outdated -u|--uptodate -e|--editable -l|--local --not-required --exclude-editable --include-editable
      values: --format --exclude --path
    freeze: {effect: read, flags: -l|--local --all --exclude-editable, values: --exclude --path, reads: -r|--requirement}
    show: {effect: read, flags: -f|--files, operands: text...}
    check inspect search debug help completion: {effect: read, flags: --local --bash --zsh --fish, values: --path, operands: text...}
    index: {subcommands: {versions: {effect: read, flags: --json --ignore-requires-python, values: --platform --python-version --implementation --abi, operands: text}}}
    hash: {effect: read, values: -a|--algorithm, operands: read...}
    cache: {subcommands: {dir info list: {effect: read, values: --format, operands: text...}, remove purge: {effect: write, operands: text...}}}
    # `get`, `list` and `debug` have no effect, since an index's URL often holds a password.
    config:
      flags: --global --site
      scripts: --editor
      subcommands:
        set: {effect: write, operands: text..., when: {operand=*index-url operand=*.proxy operand=*find-links: {operands: text url}}}
        unset edit: {effect: write, operands: text...}
pip-compile pip-sync:
  effect: write
  other_options: plain
  values: -P|--upgrade-package --extra --resolver --pip-args
  writes: -o|--output-file
  takes: {url: -i|--index-url --extra-index-url}
  operands: read...

uv:
  flags: -n|--no-cache -U|--upgrade --no-config --native-tls --frozen --locked --system --no-index --managed-python --no-python-downloads
  harmless: -q|--quiet -v|--verbose --offline --no-progress
  selects: --package
  values: >-
    --color -p|--python --python-preference --allow-insecure-host --extra --group --only-group --no-group
    --index-strategy --keyring-provider --resolution --prerelease --exclude-newer --link-mode
    -P|--upgrade-package --reinstall-package --refresh-package -C|--config-setting --python-platform
  directory: --directory
  takes:
    url: --index --default-index -i|--index-url --extra-index-url
    remote: -f|--find-links
    project: --project --cache-dir --config-file
  when: {-V|--version: {effect: read}, -p=*/*: {effect: write}}
  subcommands:
    run:
      wrapper: launcher
      flags: >-
        -m|--module -s|--script -q -U|--upgrade --active --all-extras --all-groups --all-packages --dev --no-dev
        --exact --frozen --isolated --locked --no-editable --no-env-file --no-project --no-sync
      values: -p|--python -w|--with --with-editable --with-requirements --env-file --extra --group --project
      directory: --directory
      operands: command
    add:
      effect: write
      other_options: plain
      values: --optional --rev --tag --branch -m|--marker --bounds
      reads: -r|--requirements -c|--constraints
      takes: {project: --script}
      operands: remote...
    remove sync lock: {effect: write, other_options: plain, values: --optional --no-install-package, operands: text...}
    init venv|virtualenv|v: {effect: write, other_options: plain, values: --name --prompt --vcs --build-backend, prose: --description, operands: project}
    build: {effect: write, other_options: plain, takes: {project: -o|--out-dir}, operands: project}
    export: {effect: write, other_options: plain, values: --format --prune, writes: -o|--output-file}
    # It locks first, which may build the project.
    tree:
      effect: write
      flags: --invert --outdated --universal --no-dev --no-dedupe
      values: -d|--depth --prune
      when: {--frozen: {effect: read}}
    version: {effect: read, flags: --short, values: --bump --output-format, operands: text, when: {--bump operands>0: {effect: write}}}
    publish:
      effect: write
      values: -u|--username -p|--password -t|--token --index --trusted-publishing
      takes: {url: --publish-url --check-url}
      operands: read...
      when: {--dry-run: {dry_run: true}}
    pip:
      subcommands:
        install uninstall:
          effect: write
          other_options: plain
          flags: -U|--upgrade --no-deps --break-system-packages
          values: --no-binary --only-binary --python-version --torch-backend
          reads: -r|--requirements|--requirement -c|--constraints|--constraint --overrides
          takes: {remote: -e|--editable, project: -t|--target --prefix}
          operands: remote...
        compile sync: {effect: write, other_options: plain, values: --python-version, writes: -o|--output-file, operands: read...}
        list|ls show freeze tree check:
          {effect: read, flags: --outdated -e|--editable --files --invert --strict, values: --format -d|--depth --exclude, operands: text...}
    tool:
      subcommands:
        run: {means: uvx}
        install upgrade|update uninstall update-shell: {effect: write, other_options: plain, values: --from -w|--with, operands: remote...}
        list|ls dir: {effect: read, flags: --show-paths --bin}
    python:
      subcommands:
        list|ls find dir: {effect: read, flags: --only-installed --all-versions, operands: text}
        install upgrade uninstall pin: {effect: write, other_options: plain, takes: {url: --mirror, project: -i|--install-dir}, operands: text...}
    cache: {subcommands: {dir size: {effect: read}, clean|clear prune: {effect: write, operands: text...}}}
    self: {subcommands: {version: {effect: read}, update: {effect: write}}}
    auth: {subcommands: {token: {effect: secret, other_options: plain}, login logout: {effect: write, other_options: plain}}}
    help: {effect: read, operands: text...}
uvx:
  wrapper: launcher
  flags: -q|--quiet -v|--verbose -n|--no-cache -U|--upgrade --isolated --offline --refresh
  values: --from -w|--with --with-editable --with-requirements -p|--python -c|--constraints --env-file --prerelease --exclude-newer
  directory: --directory
  takes: {url: --index --default-index -i|--index-url --extra-index-url}
  operands: command

poetry:
  flags: -n|--no-interaction --no-plugins --no-cache
  harmless: -q|--quiet -v|--verbose --ansi --no-ansi
  directory: -C|--directory
  takes: {project: -P|--project}
  subcommands:
    run: {wrapper: launcher, operands: command}
    add install sync update remove lock init version:
      {effect: write, other_options: plain, values: -G|--group -E|--extras --with --without --only --source --python, operands: remote...}
    new: {effect: write, other_options: plain, values: --name, operands: project}
    build export: {effect: write, other_options: plain, values: -f|--format, takes: {project: -o|--output}}
    publish: {effect: write, flags: --build --skip-existing, values: -r|--repository -u|--username -p|--password, when: {--dry-run: {dry_run: true}}}
    show check search list about:
      {effect: read, flags: -t|--tree -l|--latest -o|--outdated -a|--all -T|--top-level --why --lock, values: --with --without --only, operands: text...}
    env: {subcommands: {info list: {effect: read, flags: -p|--path -e|--executable --full-path}, use remove: {effect: write, operands: text...}}}
    source: {subcommands: {add: {effect: write, values: -p|--priority, operands: text url}, remove: {effect: write, operands: text}, show: {effect: read}}}
    config:
      flags: --list --local --unset
      operands: text...
      when:
        operand=pypi-token* operand=http-basic*: {effect: secret}
        operand=repositories.* operand=repo.*: {operands: text url}
        operands>1 --unset: {effect: write}
pipx:
  flags: --global
  harmless: -q|--quiet -v|--verbose
  subcommands:
    run: {wrapper: launcher, flags: --no-cache --path -e|--editable, values: --spec --python --pip-args, takes: {url: -i|--index-url}, operands: command}
    install inject uninject upgrade upgrade-all reinstall reinstall-all uninstall uninstall-all ensurepath:
      {effect: write, other_options: plain, values: --python --pip-args --suffix --preinstall, takes: {url: -i|--index-url}, operands: remote...}
    list: {effect: read, flags: --short --json --include-injected}
pipenv pdm hatch rye pixi:
  harmless: -q|--quiet -v|--verbose
  values: --python -e|--env|--environment
  takes: {project: -p|--project --manifest-path --pyproject, url: --pypi-mirror}
  subcommands:
    run exec: {wrapper: launcher, values: -e|--env|--environment --spec --python --env-file --venv, operands: command}
    install add remove uninstall sync lock update upgrade build init test fmt:
      {effect: write, other_options: plain, flags: -d|--dev, values: -G|--group, operands: remote...}
    publish: {effect: write, values: -r|--repository|--repo -u|--username|--user -P|--password, operands: text...}
conda mamba micromamba:
  flags: -y|--yes --json --offline
  harmless: -q|--quiet -v|--verbose
  selects: -n|--name
  takes: {remote: -c|--channel, project: -p|--prefix -r|--root-prefix}
  subcommands:
    run: {wrapper: launcher, flags: --live-stream --no-capture-output, values: -n|--name -p|--prefix, directory: --cwd, operands: command}
    install create update|upgrade remove|uninstall clean init:
      {effect: write, other_options: plain, values: --clone --solver --revision, reads: --file, operands: remote...}
    list search: {effect: read, flags: -e|--export --explicit -f|--full-name -i|--info --no-pip, operands: text...}
    # `--all` and `--system` also print variables.
    info: {effect: read, flags: -e|--envs --base}
    activate deactivate: {operands: text}
    env:
      subcommands:
        list: {effect: read}
        export: {effect: read, flags: --no-builds --from-history, writes: -f|--file}
        create update remove: {effect: write, other_options: plain, reads: -f|--file}
    config: {flags: --env --system, takes: {text: --add --append --prepend --set --remove}, operands: remote..., when: {--add --append --prepend --set --remove: {effect: write}}}
twine:
  subcommands:
    upload register:
      effect: write
      other_options: plain
      values: -r|--repository -u|--username -p|--password -i|--identity --cert --client-cert --config-file
      prose: -c|--comment
      scripts: --sign-with
      takes: {url: --repository-url}
      operands: read...
    check: {effect: read, flags: --strict, operands: read...}
virtualenv venv: {effect: write, other_options: plain, values: -p|--python --prompt, operands: write...}
