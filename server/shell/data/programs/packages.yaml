# JavaScript's package managers. A package may be named by a URL, so packages are `remote`.

npm:
  about: -h
  flags: >-
    -g|--global -y|--yes --no -f|--force -l|--long -p|--parseable -a|--all --json --offline
    --prefer-offline --prefer-online --ignore-scripts --foreground-scripts --if-present --dry-run
    --include-workspace-root --production --package-lock-only --no-package-lock
    --no-audit --no-fund --no-progress --no-color --legacy-peer-deps --link --unicode
  harmless: -s|--silent -q|--quiet --verbose --workspaces|--ws
  selects: -w|--workspace
  values: >-
    --loglevel --depth --omit --include --only --tag --otp --scope --access --before --location
    --audit-level --auth-type --install-strategy --save-prefix --cpu --os --libc --searchlimit
    --node-options
  attached: --color
  directory: -C|--prefix
  scripts: --script-shell --shell --git --editor --viewer --browser
  takes:
    url: --registry|--reg --proxy --https-proxy
    project: --cache --userconfig --globalconfig --logs-dir --pack-destination
  when: {-v|--version: {effect: read}, --node-options: {effect: write}}
  subcommands:
    # npm also takes any start of a name that is not another's, such as `npm pub`.
    install|i|add|in|ins|inst|insta|instal|isnt|isnta|isntal|isntall:
      effect: write
      other_options: plain
      flags: &save -S|--save -D|--save-dev -P|--save-prod -O|--save-optional -E|--save-exact -B|--save-bundle --save-peer --no-save
      operands: remote...
      when: {--location=global: {also: install -g}}
    install-test|it: {effect: write, other_options: plain, flags: *save, operands: remote..., also: install}
    update|up|upgrade|udpate link|ln: {effect: write, other_options: plain, flags: *save, operands: remote...}
    uninstall|un|remove|rm|r|unlink|uni|unin|unins|uninst|uninsta|uninstal:
      {effect: write, other_options: plain, flags: -S|--save -D|--save-dev --no-save, operands: text..., when: {--location=global: {also: uninstall -g}}}
    ci|clean-install|ic|install-clean|isntall-clean install-ci-test|cit|clean-install-test|sit dedupe|ddp prune rebuild|rb shrinkwrap pack:
      {effect: write, other_options: plain, operands: text...}
    # With no script, it lists them.
    run|run-script|rum|urn: {effect: read, other_options: plain, operands: text passed..., when: {operands>0: {effect: write}}}
    test|t|tst: {means: npm run test}
    start: {means: npm run start}
    stop: {means: npm run stop}
    restart: {means: npm run restart}
    # It takes its own options after the command too, so an allow for `npx` must not cover it.
    exec|x|exe: {means: npx --npm-exec}
    explore: {wrapper: launcher, operands: text -- line}
    init|create|innit: {effect: write, other_options: plain, operands: text...}
    version|verison:
      effect: read
      flags: --no-git-tag-version --allow-same-version --no-commit-hooks
      values: --preid
      prose: -m|--message
      operands: text...
      when: {operands>0: {effect: write}}
    # A dry run still runs the package's `prepack` script.
    publish|pu|pub|publ|publi|publis: {effect: write, flags: --provenance, operands: project, when: {--dry-run: {dry_run: true}}}
    unpublish|unp|unpu|unpub|unpubl|unpubli|unpublis: {effect: destroy, operands: text...}
    deprecate undeprecate: {effect: write, operands: text prose}
    adduser|add-user login logout star unstar: {effect: write, operands: text...}
    ls|list ll|la view|v|info|show outdated explain|why search|s|se|find query fund root prefix bin whoami ping stars sbom find-dupes help-search:
      {effect: read, values: --sbom-format, operands: text...}
    help|hlep completion docs|home repo bugs|issues: {effect: read, operands: text...}
    doctor: {effect: read, operands: text...}
    # To compare a folder it packs it, which may run its scripts.
    diff: {effect: write, other_options: plain, values: --diff, operands: maybe...}
    audit: {effect: read, subcommands: {fix: {effect: write}, signatures: {effect: read}}}
    config|c:
      subcommands:
        get: {effect: read, operands: text..., when: {operand=*_auth* operand=*password* operand=*key: {effect: secret}}}
        list|ls: {effect: read}
        set: {effect: write, operands: text..., when: {operand=*registry operand=*proxy: {operands: text url}}}
        delete|rm|del edit fix: {effect: write, operands: text...}
    get: {means: npm config get}
    set: {means: npm config set}
    pkg: {subcommands: {get: {effect: read, operands: text...}, set delete fix: {effect: write, operands: text...}}}
    cache: {subcommands: {ls: {effect: read, operands: text...}, add verify clean|clear|rm: {effect: write, operands: text...}}}
    token:
      subcommands:
        list|ls create: {effect: secret, other_options: plain}
        revoke|rm|delete|remove: {effect: destroy, operands: text...}
    dist-tag|dist-tags owner|author access team org profile:
      subcommands:
        ls|list get: {effect: read, operands: text...}
        add set create grant: {effect: write, operands: text...}
        rm|remove revoke destroy: {effect: destroy, operands: text...}

pnpm|pn:
  flags: >-
    -g|--global --json --long --parseable --offline --prefer-offline --ignore-scripts --if-present
    --parallel --stream --no-bail --sequential --aggregate-output --no-color --fail-if-no-match
    -P|--prod -D|--dev|--save-dev --no-optional -f|--force
  # `-r` and `-w` only pick packages, as `--filter` does.
  harmless: -s|--silent -r|--recursive -w|--workspace-root
  selects: -F|--filter --filter-prod
  values: --reporter --loglevel --depth --workspace-concurrency --resume-from --test-pattern --tag --access --otp
  directory: -C|--dir|--prefix
  scripts: --script-shell
  takes:
    url: --registry --proxy --https-proxy
    project: --store-dir --lockfile-dir --modules-dir --virtual-store-dir --pack-destination
  when: {-v|--version: {effect: read}}
  subcommands:
    # With packages, `install` is `add`.
    install|i|add install-test|it update|up|upgrade link|ln:
      {effect: write, other_options: plain, flags: -E|--save-exact -O|--save-optional -L|--latest --frozen-lockfile, operands: remote...}
    remove|rm|uninstall|un|uni unlink|dislink prune dedupe fetch import rebuild|rb pack init create patch patch-commit patch-remove approve-builds setup self-update:
      {effect: write, other_options: plain, operands: text...}
    run|run-script: {effect: write, subcommands: {test: {means: pnpm test}, "*": {means: pnpm *, effect: write, other_options: plain, operands: passed...}}}
    recursive|multi|m: {means: pnpm -r}
    test|t|tst: {effect: write, other_options: plain, operands: passed...}
    exec dlx:
      wrapper: launcher
      flags: -c|--shell-mode
      values: -p|--package --allow-build
      operands: command
      when: {-c --shell-mode: {operands: line}}
    publish: {effect: write, flags: --no-git-checks --provenance, values: --publish-branch, operands: project, when: {--dry-run: {dry_run: true}}}
    unpublish: {effect: destroy, operands: text...}
    list|ls ll|la why outdated view|v|info|show search root bin whoami: {effect: read, operands: text...}
    audit: {effect: read, values: --audit-level, when: {--fix: {effect: write}}}
    licenses: {subcommands: {list|ls: {effect: read}}}
    store: {subcommands: {path status: {effect: read}, add prune: {effect: write, operands: text...}}}
    token: {means: npm token}
    config|c:
      values: --location
      subcommands:
        # Unlike npm, it does not hide tokens.
        list|ls: {effect: secret}
        get: {effect: secret, operands: text..., when: {operand=*registry operand=*-dir operand=node-linker: {effect: read}, operands>1: {effect: secret}}}
        set: {effect: write, operands: text..., when: {operand=*registry operand=*proxy: {operands: text url}}}
        delete: {effect: write, operands: text...}
    get: {means: pnpm config get}
    set: {means: pnpm config set}
    env cache server doctor login logout adduser owner access dist-tag deprecate version pkg: {operands: text...}
    # Any other word is a script, or else a program.
    "*": {wrapper: launcher, effect: write, other_options: plain, operands: passed...}

yarn|yarnpkg:
  flags: --json --offline --prefer-offline --ignore-scripts --ignore-engines --non-interactive --no-progress --foreach --global -W|--ignore-workspace-root-check
  harmless: -s|--silent --verbose
  values: --depth --pattern --mutex --network-timeout --network-concurrency --tag --access --otp
  # yarn has no `--workspace`, `--foreach` or `--global`. They keep what the subcommands of those names say.
  selects: --workspace
  directory: --cwd
  takes:
    url: --registry --proxy --https-proxy
    project: --cache-folder --modules-folder --global-folder --use-yarnrc
  also: install
  when: {-v|--version: {effect: read, also: ""}, -h|--help: {also: ""}, --use-yarnrc: {effect: write}}
  subcommands:
    install add upgrade|up link:
      {effect: write, other_options: plain, flags: -D|--dev -P|--peer -O|--optional -E|--exact --frozen-lockfile --immutable, operands: remote...}
    remove unlink dedupe rebuild pack init create import patch unplug version set plugin: {effect: write, other_options: plain, operands: text...}
    run: {effect: write, subcommands: {"*": {means: yarn *, effect: write, other_options: plain, operands: passed...}}}
    workspace: {means: yarn --workspace}
    workspaces:
      subcommands:
        list info: {effect: read, flags: -v -R|--recursive}
        focus: {effect: write, other_options: plain, operands: text...}
        run: {means: yarn --foreach run}
        foreach: {means: yarn --foreach}
    global: {means: yarn --global}
    dlx: {wrapper: launcher, flags: -q|--quiet, values: -p|--package, operands: command}
    exec: {wrapper: launcher, operands: command}
    node: {means: node}
    publish: {effect: write, values: --new-version, prose: --message, operands: project}
    list info why outdated audit bin versions: {effect: read, flags: -A|--all -R|--recursive, values: --level --groups, operands: text...}
    npm:
      subcommands:
        publish: {means: yarn publish}
        info audit whoami: {effect: read, flags: -A|--all -R|--recursive, values: -f|--fields --severity, operands: text...}
        login logout: {effect: write}
    cache: {subcommands: {list dir: {effect: read}, clean: {effect: write, operands: text...}}}
    config:
      subcommands:
        list: {effect: secret}
        get: {effect: read, operands: text..., when: {operand=*auth* operand=*password* operand=npmScopes* operand=npmRegistries*: {effect: secret}}}
        set: {effect: write, flags: -g|--global -H|--home, operands: text..., when: {operand=*registry operand=*registryServer operand=*proxy: {operands: text url}}}
        delete unset: {effect: write, operands: text...}
    login logout owner tag team licenses policies check autoclean: {operands: text...}
    "*": {wrapper: launcher, effect: write, other_options: plain, operands: passed...}

bun:
  language: other
  script_suffix: .js
  wrapper: launcher
  flags: -b|--bun --hot --watch --smol --no-install --if-present -g|--global --json
  harmless: --silent
  selects: -F|--filter
  values: -d|--define -l|--loader --env-file --port --conditions --install --shell --elide-lines
  directory: --cwd
  takes:
    code: -e|--eval -p|--print
    url: --registry
    project: -c|--config -r|--preload|--require|--import --tsconfig-override --cache-dir
  # A file, or the name of a script.
  operands: source text...
  when: {-v|--version --revision: {effect: read}, operands>0: {effect: write}, -e -p: {effect: write, operands: text...}}
  subcommands:
    install|i|add|a update link:
      {effect: write, other_options: plain, flags: -d|-D|--dev -E|--exact -p|--production -f|--force --frozen-lockfile, operands: remote...}
    remove|rm|uninstall unlink init create|c patch upgrade: {effect: write, other_options: plain, operands: text...}
    run: {effect: write, subcommands: {"*": {means: bun *, effect: write, other_options: plain, operands: passed...}}}
    test:
      effect: write
      other_options: plain
      flags: -u|--update-snapshots --coverage --only --todo
      values: -t|--test-name-pattern --timeout --rerun-each --reporter --coverage-reporter
      takes: {project: --coverage-dir --reporter-outfile}
      operands: project...
    build:
      effect: write
      other_options: plain
      values: --target --format -e|--external --public-path --entry-naming --banner --footer --packages
      takes: {project: --outdir --outfile --root}
      operands: project...
    x: {means: bunx}
    exec: {wrapper: launcher, operands: line}
    publish: {effect: write, values: --tag --access --otp, operands: project, when: {--dry-run: {dry_run: true}}}
    outdated info why audit: {effect: read, operands: text...}
    pm:
      subcommands:
        ls|list bin hash whoami untrusted view why: {effect: read, flags: --all, operands: text...}
        pack trust migrate version: {effect: write, operands: text...}

npx bunx pnpx|pnx:
  wrapper: launcher
  flags: -q|--quiet -y|--yes --no --no-install --bun --offline --prefer-offline --prefer-online --silent --ignore-existing --npm-exec
  values: -p|--package --loglevel --cache --userconfig --prefix
  selects: -w|--workspace
  scripts: -c|--call --shell --script-shell
  takes: {url: --registry}
  operands: command
corepack:
  wrapper: transparent
  operands: command
  subcommands:
    enable disable install prepare use up pack cache hydrate:
      {effect: write, other_options: plain, takes: {project: --install-directory}, operands: text...}
lerna:
  selects: --scope --ignore
  values: --concurrency --loglevel
  attached: --since
  takes: {url: --registry}
  subcommands:
    exec: {wrapper: launcher, flags: --parallel --stream --no-bail, operands: line}
    run version publish add bootstrap clean: {effect: write, other_options: plain, prose: -m|--message, operands: text...}
