# Programs that run other programs.

# Transparent: they change nothing that a rule cares about.
timeout gtimeout:
  wrapper: transparent
  flags: -f -p -v --foreground --preserve-status --verbose
  values: -k --kill-after -s --signal
  operands: text command
time gtime:
  wrapper: transparent
  flags: -a -h -l -p -q -v --append --portability --quiet --verbose
  values: -f --format
  writes: -o --output
  operands: command
nice: {wrapper: transparent, values: -n --adjustment, operands: command}
ionice: {wrapper: transparent, flags: -t --ignore, values: -c --class -n --classdata -p -P -u, operands: command}
nohup: {wrapper: transparent, operands: command}
stdbuf: {wrapper: transparent, values: -i --input -o --output -e --error, operands: command}
env:
  wrapper: transparent
  flags: -i - -0 -v --ignore-environment --null --debug
  values: -u --unset -a --argv0
  directory: -C --chdir
  takes: {words: -S --split-string}
  operands: assignment... command
xargs gxargs:
  wrapper: transparent
  flags: -0 -o -p -r -t -x --null --open-tty --interactive --no-run-if-empty --verbose --exit
  values: -d --delimiter -E -L -n --max-args -P --max-procs -s --max-chars -R -S --process-slot-var
  attached: -e --eof -l --max-lines -i --replace
  reads: -a --arg-file
  placeholders: -I -J -i --replace
  operands: command
  stdin: arguments

# Privileged: they add a power of their own, so both need an allow.
sudo:
  flags: -A -b -B -E -H -i -k -K -n -N -P -s -S --askpass --background --login --non-interactive --set-home --shell --stdin
  values: -C --close-from -g --group -h --host -p --prompt -R --chroot -r --role -t --type -T --command-timeout -u --user -U --other-user
  attached: --preserve-env
  directory: -D --chdir
  operands: assignment... command
  when:
    -i --login -s --shell: {stdin: script}
    -e --edit: {operands: edit...}
    -l --list: {operands: text...}
sudoedit: {operands: edit...}
doas: {flags: -L -n -s, values: -a -C -u, operands: command, when: {-s: {stdin: script}}}
pkexec run0: {values: -u --user -g --group, operands: command, stdin: script}
su runuser:
  flags: -f - -l -m -p -P --login --preserve-environment --pty
  values: -g --group -G --supp-group -s --shell -u --user -w
  scripts: -c --command --session-command
  stdin: script
  when:
    -u --user: {operands: command}
sg: {flags: -c, operands: text line, stdin: script}
gosu su-exec setuidgid faketime: {operands: text command}
chroot: {flags: --skip-chdir, values: --groups --userspec, operands: text command, stdin: script}
nsenter unshare: {values: -t --target -S --setuid -G --setgid, operands: command, stdin: script}
flock:
  flags: -e -F -n -o -s -u -x --close --exclusive --nb --no-fork --nonblock --shared --unlock --verbose
  values: -E --conflict-exit-code -w --wait --timeout
  scripts: -c --command
  operands: text command
watch:
  flags: -b -c -C -e -g -p -r -t -w -x --beep --chgexit --color --errexit --exec --no-title --precise
  values: -n --interval -q --equexit
  attached: -d --differences
  operands: line
  when:
    -x --exec: {operands: command}
parallel:
  flags: -0 -k -m -q -u -v -X --bar --eta --keep-order --null --pipe --progress --tag --tty --will-cite
  values: -C --colsep -d --delimiter --delay --halt -j --jobs -L -n --max-args -N -P --retries -S --sshlogin --timeout
  reads: -a --arg-file
  writes: --joblog --results
  placeholders: -I
  operands: line
  stdin: script
# With no command before them, the inputs of `parallel` are the commands.
":::": {wrapper: transparent, operands: line}
taskset chrt: {flags: -a -b -c -f -i -o -r --cpu-list, operands: text command, when: {-p --pid: {operands: text...}}}
setsid: {flags: -c -f -w --ctty --fork --wait, operands: command}
caffeinate: {flags: -d -i -m -s -u, values: -t -w, operands: command}
busybox toybox chronic unbuffer fakeroot eatmydata ccache sccache torsocks proxychains proxychains4 valgrind prlimit setpriv numactl firejail dbus-run-session cpulimit tini dumb-init rlwrap ifne:
  operands: command
cross-env: {operands: assignment... command}
entr: {flags: -a -c -d -n -p -r -s -z, operands: command, when: {-s: {operands: line}}}
watchexec: {flags: -c -r, values: -e --exts -f --filter -i --ignore -w --watch, operands: line}
strace ltrace: {flags: -c -f -t -T -y, values: -a -e -E -p -P -s -u, writes: -o --output, operands: command}
systemd-run: {flags: -t -P -q --user --scope --pty --wait, values: -u --unit -p --property -E --setenv --uid --gid, operands: command}
xvfb-run: {flags: -a -l --auto-servernum, values: -e -f -n -p -s --server-args -w, operands: command}
sshpass: {flags: -e -v, values: -d -f -p -P, operands: command}
script: {scripts: -c --command, writes: -B -I -O -T, operands: write command}
hyperfine:
  values: -w --warmup -m --min-runs -M --max-runs -r --runs -n --command-name -S --shell
  pairs: -L --parameter-list
  writes: --export-csv --export-json --export-markdown
  scripts: -p --prepare -s --setup -c --cleanup --conclude
  operands: script...
at batch: {values: -q -t, reads: -f, stdin: script}
perf:
  subcommands:
    stat record trace: {flags: -a -d -g, values: -C -e -F -p -r --call-graph, writes: -o --output, operands: command}

# Launchers: they pick the environment, and an allow for them covers what they run.
npx bunx pnpx:
  wrapper: launcher
  flags: -q -y --bun --no --no-install --offline --quiet --yes
  values: -p --package -w --workspace --prefix --registry
  scripts: -c --call
  operands: command
uvx: {wrapper: launcher, flags: -q --isolated, values: --from --with -p --python --index, operands: command}
dotenv: {wrapper: launcher, values: -c -e -f -v, operands: command}
bundle poetry pipenv pipx pdm hatch rye pixi rbenv pyenv asdf volta op doppler:
  values: -C --directory -P --project
  subcommands:
    run exec: {wrapper: launcher, values: -e --env --environment --spec --python --env-file, operands: command}
conda mamba micromamba:
  subcommands:
    run: {wrapper: launcher, flags: --live-stream --no-capture-output, values: -n --name -p --prefix --cwd, operands: command}
direnv aws-vault:
  subcommands:
    exec: {wrapper: launcher, operands: text command}
nix-shell: {wrapper: launcher, values: -A -I, scripts: --run --command}
nix: {wrapper: launcher, commands: -c --command}
tmux:
  values: -f -L -S
  scripts: -c
  subcommands:
    new new-session neww new-window splitw split-window run run-shell respawn-pane:
      wrapper: launcher
      flags: -A -b -d -h -k -P -v
      values: -c -e -F -l -n -s -t -x -y
      operands: line
screen:
  wrapper: launcher
  flags: -A -d -D -L -m -U
  values: -c -e -h -p -S -t -T
  operands: command
  when:
    -r -R -x -X: {operands: text...}
