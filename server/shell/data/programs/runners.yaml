# Launchers: they pick the environment, and an allow for them covers what they run.
# An environment file that is only loaded is not printed, so it is no `read`.

dotenv:
  wrapper: launcher
  flags: -o|--override --no-override --debug --no-expand
  values: -c -e -f|--file -v -p -q|--quote
  operands: command
  when: {-p: {effect: secret}}
  # Those of python-dotenv.
  subcommands:
    run: {wrapper: launcher, flags: --override --no-override, operands: command}
    list get: {effect: secret, other_options: plain, operands: text...}
    set unset: {effect: write, operands: text...}
dotenvx:
  flags: -q|--quiet -v|--verbose -d|--debug
  values: -l|--log-level
  subcommands:
    run:
      wrapper: launcher
      flags: -o|--overload --strict -q|--quiet
      values: -e|--env -f|--env-file --env-keys-file --env-vault-file --convention --ignore
      operands: command
    get keypair decrypt: {effect: secret, other_options: plain, reads: -f|--env-file, operands: text...}
    set encrypt rotate: {effect: write, other_options: plain, writes: -f|--env-file, operands: text...}
env-cmd: {wrapper: launcher, flags: --no-override --fallback --silent -x|--expand-envs, values: -e|--environments -f|--file -r|--rc-file, operands: command}
direnv:
  subcommands:
    exec: {wrapper: launcher, operands: text command}
    allow|permit|grant deny|block|revoke reload edit prune: {effect: write, operands: project}
    export dump: {effect: secret, operands: text...}
    status version: {effect: read}
aws-vault:
  values: --backend --prompt
  subcommands:
    exec: {wrapper: launcher, flags: -n|--no-session -j|--json, values: -d|--duration -t|--mfa-token --region, operands: text command, when: {-j: {effect: secret}}}
    export: {effect: secret, other_options: plain, operands: text}
    list|ls: {effect: read}
envchain: {wrapper: launcher, operands: text command}
chamber: {subcommands: {exec: {wrapper: launcher, operands: text... -- command}, read env export: {effect: secret, other_options: plain, operands: text...}}}
op:
  values: --account --config --format --session --vault
  subcommands:
    run: {wrapper: launcher, flags: --no-masking, values: --env-file, operands: command}
    plugin: {subcommands: {run: {wrapper: launcher, operands: command}}}
    read inject signin: {effect: secret, other_options: plain, reads: -i|--in-file, writes: -o|--out-file, operands: text...}
    item document:
      subcommands:
        get: {effect: secret, other_options: plain, operands: text...}
        list|ls: {effect: read}
        create edit: {effect: write, other_options: plain}
        delete|remove|rm: {effect: destroy, other_options: plain, operands: text...}
    whoami: {effect: read}
doppler:
  selects: -p|--project -c|--config
  values: -t|--token --scope
  takes: {url: --api-host}
  subcommands:
    run: {wrapper: launcher, flags: --watch --forward-signals, values: -p|--project -c|--config --fallback --mount --only-secrets, scripts: --command, operands: command}
    secrets:
      effect: secret
      other_options: plain
      subcommands:
        get download substitute: {effect: secret, operands: text...}
        set upload: {effect: write}
        delete: {effect: destroy, operands: text...}
infisical:
  values: -e|--env --path --projectId --token -t|--tags --project-config-dir
  takes: {url: --domain}
  subcommands:
    run: {wrapper: launcher, flags: --watch --recursive, values: -e|--env --path --projectId, scripts: -c|--command, operands: command}
    export: {effect: secret, other_options: plain}
    secrets:
      effect: secret
      other_options: plain
      subcommands: {get: {effect: secret, operands: text...}, set: {effect: write}, delete: {effect: destroy, operands: text...}}
sops:
  flags: -d|--decrypt -e|--encrypt -i|--in-place
  values: --input-type --output-type --extract --age --kms --pgp --config
  writes: --output
  operands: read
  when: {-d: {effect: secret}, -i: {edits: true, effect: write}}
  subcommands:
    exec-env exec-file: {wrapper: launcher, operands: text script}
    decrypt: {effect: secret, operands: read}
devbox:
  flags: -q|--quiet
  subcommands:
    run: {wrapper: launcher, flags: --pure, values: -c|--config -e|--env --env-file --environment, operands: command}
    add rm install update init: {effect: write, other_options: plain, operands: text...}
    list|ls search info version: {effect: read, operands: text...}
devenv: {subcommands: {shell: {wrapper: launcher, operands: command}}}
flox: {subcommands: {activate: {wrapper: launcher, values: -d|--dir -r|--remote, scripts: -c|--command, operands: text... -- command}}}
nix-shell: {dialect: bash, wrapper: launcher, flags: -p|--packages --pure, values: -A|--attr -I, pairs: --arg --argstr, scripts: --run --command}
nix:
  wrapper: launcher
  values: --extra-experimental-features --experimental-features
  pairs: --option --override-input
  commands: -c|--command
  subcommands:
    develop shell: {wrapper: launcher, commands: -c|--command, operands: text...}
    run: {effect: write, wrapper: launcher, other_options: plain, takes: {project: -f|--file}, operands: package}
    build fmt: {effect: write, other_options: plain, takes: {project: -o|--out-link -f|--file}}
xcrun:
  wrapper: launcher
  style: words
  flags: -f|--find|-find -r|--run -l|--log -n|--no-cache -k|--kill-cache -v|--verbose
  values: --sdk|-sdk --toolchain|-toolchain
  operands: command
  when:
    -f --find -find --show-sdk-path --show-sdk-version --show-sdk-platform-path: {effect: read, operands: text...}
pkgx: {wrapper: launcher, flags: -q|--quiet, operands: command}
foreman honcho: {subcommands: {run: {wrapper: launcher, values: -e|--env -f|--procfile, operands: command}}}
railway: {subcommands: {run|local: {wrapper: launcher, values: -s|--service -e|--environment, operands: command}, variables: {effect: secret}}}
tmux:
  about: -V
  dialect: login
  flags: -2 -u
  values: -f -L -S
  scripts: -c
  subcommands:
    new-session|new new-window|neww split-window|splitw run-shell|run respawn-pane|respawnp respawn-window|respawnw display-popup|popup pipe-pane|pipep:
      wrapper: launcher
      flags: -A -b -d -h -k -o -P -v
      values: -c -e -F -l -n -s -t -x -y
      operands: line
    # What is typed into a pane mostly reaches a shell.
    send-keys|send: {wrapper: launcher, flags: -l -R, values: -t -N, operands: script..., when: {-X -H: {operands: text...}}}
    # These have no effect, since a `;` starts another of its commands and `#(…)` in a format is run.
    list-sessions|ls list-windows|lsw list-panes|lsp has-session|has capture-pane|capturep: {values: -t -F -S -E, operands: text...}
    kill-session kill-window|killw kill-pane|killp kill-server: {effect: write, values: -t, operands: text...}
screen:
  dialect: login
  wrapper: launcher
  flags: -A -d -D -L -m -U
  values: -c -e -h -p -S -t -T
  operands: command
  when:
    -r -R -x -X: {operands: text...}
