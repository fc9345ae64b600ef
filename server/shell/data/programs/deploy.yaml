# Tools that provision infrastructure, and the command lines of hosting services.

terraform tofu terragrunt:
  style: words
  about: -v -version -h -help
  directory: -chdir
  flags: -no-color -json -compact-warnings --all --non-interactive
  attached: -input -lock -refresh
  values: -var -var-file -target -replace -exclude -lock-timeout -parallelism -state
  takes: {project: --working-dir --terragrunt-working-dir}
  subcommands:
    run: {means: terragrunt}
    run-all: {means: terragrunt --all}
    # A plan runs the project's providers and external data sources.
    plan: {effect: write, flags: -destroy -refresh-only -detailed-exitcode, writes: -out -generate-config-out}
    apply:
      effect: write
      flags: -auto-approve -destroy -refresh-only
      writes: -state-out -backup
      operands: text
      when: {-replace: {effect: destroy}, -destroy: {effect: destroy, also: destroy}}
    destroy: {effect: destroy, flags: -auto-approve, writes: -state-out -backup}
    init get: {effect: write, flags: -update -upgrade -reconfigure -migrate-state -force-copy, values: -backend-config -plugin-dir -lockfile, takes: {remote: -from-module}}
    import refresh taint untaint test login logout force-unlock: {effect: write, values: -filter -test-directory, operands: text...}
    validate: {effect: read, flags: -no-tests, values: -test-directory}
    fmt:
      effect: write
      flags: -diff -recursive
      attached: -list -write -check
      operands: project...
      when:
        -check -write=false: {effect: read}
        -check=f*|0 -write=t*|1: {effect: write}
    # Sensitive values are hidden, unless one is asked for by name or for a machine.
    output: {effect: read, flags: -raw, operands: text, when: {operands>0 -json -raw -show-sensitive: {effect: secret}}}
    show: {effect: read, operands: read, when: {-json -show-sensitive: {effect: secret}}}
    graph version modules: {effect: read, flags: -draw-cycles, values: -type -plan}
    metadata: {subcommands: {functions: {effect: read}}}
    providers: {effect: read, subcommands: {schema: {effect: read}, lock: {effect: write, values: -platform}, mirror: {effect: write, values: -platform, operands: write}}}
    state:
      subcommands:
        list|ls: {effect: read, values: -id, operands: text...}
        show: {effect: read, operands: text, when: {-json -show-sensitive: {effect: secret}}}
        pull: {effect: secret}
        mv|move replace-provider: {effect: write, operands: text...}
        rm|remove: {effect: destroy, operands: text...}
        push: {effect: destroy, flags: -force, operands: read}
    workspace|env:
      subcommands:
        list show: {effect: read}
        new select: {effect: write, flags: -or-create, operands: text}
        delete: {effect: destroy, flags: -force, operands: text}
pulumi:
  flags: --non-interactive -json -yes
  selects: -stack
  values: --color -verbose
  directory: -C|--cwd
  subcommands:
    up|update preview|pre refresh import new install login logout cancel watch:
      {effect: write, flags: -f|--skip-preview --diff, values: -config -target -parallel, prose: -message, operands: text...}
    destroy|down|dn: {effect: destroy, flags: -f|--skip-preview --remove, values: -target, prose: -message, operands: text...}
    about version whoami logs: {effect: read, flags: -follow -verbose}
    stack:
      effect: read
      when: {--show-secrets: {effect: secret}}
      subcommands:
        ls|list history|hist output export: &show {effect: read, flags: -all, writes: --file, operands: text, when: {--show-secrets: {effect: secret}}}
        init select rename tag change-secrets-provider: {effect: write, operands: text...}
        import: {effect: destroy, reads: --file}
        rm|remove: {effect: destroy, flags: -force, operands: text}
    config:
      effect: read
      when: {--show-secrets: {effect: secret}}
      subcommands:
        get: {effect: secret, flags: --path, operands: text}
        set set-all rm rm-all cp refresh: {effect: write, operands: text...}
    state: {subcommands: {delete: {effect: destroy, operands: text...}, move rename unprotect: {effect: write, operands: text...}}}
    plugin: {subcommands: {ls: *show, install rm: {effect: write, operands: text...}}}
cdk|aws-cdk:
  selects: --profile
  values: -context
  scripts: -app
  subcommands:
    # Even a listing runs the project's app.
    deploy bootstrap synth|synthesize diff list|ls watch import: {effect: write, writes: -output -O|--outputs-file, operands: text...}
    destroy: {effect: destroy, flags: -force --all, operands: text...}
sam: {selects: --profile --region, subcommands: {build deploy sync package local init: {effect: write}, delete: {effect: destroy}}}
serverless|sls: {values: -stage -region, subcommands: {deploy package invoke rollback: {effect: write}, remove: {effect: destroy}}}
vercel|vc:
  also: deploy
  when: {operands>0 -v|--version -h|--help: {also: ""}}
  selects: -S|--scope
  values: -token
  directory: --cwd
  subcommands:
    deploy: {effect: write, flags: -yes -force --prod --prebuilt, values: -env -build-env -meta --target, operands: project}
    build dev link login logout promote pull redeploy rollback: {effect: write}
    list|ls inspect logs whoami: {effect: read, operands: text...}
    remove|rm: {effect: destroy, flags: -yes, operands: text...}
    env alias domains dns project:
      subcommands:
        list|ls inspect: {effect: read, operands: text...}
        add set: {effect: write, operands: text...}
        pull: {effect: write, values: --environment --git-branch, operands: write}
        remove|rm: {effect: destroy, flags: -yes, operands: text...}
netlify|ntl:
  subcommands:
    deploy: {effect: write, flags: -prod, values: -site -auth --alias, prose: -message, takes: {project: -dir}}
    build dev init link unlink login logout env:set env:unset sites:create: {effect: write}
    status sites:list: {effect: read, flags: --json}
    env:get env:list: {effect: secret, other_options: plain, operands: text}
    sites:delete: {effect: destroy, flags: -force, operands: text}
fly|flyctl:
  selects: -app
  values: -config -t|--access-token
  groups: apps machine machines volumes volume secrets certs ips auth
  subcommands:
    status logs releases version list|ls whoami: {effect: read, flags: -json -no-tail --all, operands: text...}
    deploy launch scale create set unset import start stop restart login logout: {effect: write}
    destroy|delete|remove|rm: {effect: destroy, flags: -yes -force, operands: text...}
    token: {effect: secret}
    ssh: {subcommands: {console: {effect: write, wrapper: launcher, scripts: -C|--command}}}
heroku:
  selects: -app -remote
  subcommands:
    apps apps:info|info ps logs releases addons domains pg:info status: {effect: read, flags: -tail --json, values: -num, operands: text...}
    config config:get auth:token pg:credentials:url redis:credentials: {effect: secret, other_options: plain, operands: text...}
    apps:create|create config:set config:unset ps:scale|scale ps:restart|restart releases:rollback|rollback addons:create: {effect: write, operands: text...}
    apps:destroy|destroy addons:destroy pg:reset: {effect: destroy, values: -confirm, operands: text...}
    run: {effect: write, wrapper: launcher, flags: -x|--exit-code --no-tty, values: -env -size, operands: line}
wrangler:
  values: -config -env
  directory: --cwd
  groups: pages project deployment deployments versions secret kv namespace key r2 bucket object d1 migrations queues
  subcommands:
    whoami list info status tail: {effect: read, flags: --json --remote --local, operands: text...}
    deploy|publish dev create put apply execute upload rollback login logout: {effect: write, reads: --file}
    delete: {effect: destroy, operands: text...}
firebase:
  selects: -P|--project
  subcommands:
    projects:list apps:list functions:list functions:log: {effect: read, flags: --json}
    deploy: {effect: write, values: --only --except, prose: -message}
    init use login logout serve emulators:start: {effect: write}
    emulators:exec: {effect: write, values: --only --import, operands: script}
    login:ci functions:config:get functions:secrets:access: {effect: secret, operands: text...}
    firestore:delete database:remove functions:delete hosting:disable: {effect: destroy, operands: text...}
