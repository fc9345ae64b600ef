# Package managers.

rustup:
  subcommands:
    run: {wrapper: launcher, flags: --install, operands: text command}
mise:
  flags: -y --yes
  harmless: -q --quiet -v --verbose
  values: -E --env -j --jobs
  directory: -C --cd
  subcommands:
    x exec: {wrapper: launcher, values: -j --jobs, scripts: -c --command, operands: text... -- command}
pip pip3: {harmless: -q --quiet -v --verbose, values: --cache-dir --log --proxy --python, subcommands: {}}
apt apt-get dnf yum apk brew: {flags: -q -y --quiet --yes, values: -c -o -t, subcommands: {}}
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
