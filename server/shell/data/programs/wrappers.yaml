# Programs that run other programs. Those that set up a project's environment are in runners.yaml.

# Transparent: they change nothing that a rule cares about.
timeout|gtimeout:
  wrapper: transparent
  flags: -f|--foreground -p|--preserve-status -v|--verbose
  values: -k|--kill-after -s|--signal
  operands: text command
time|gtime:
  wrapper: transparent
  flags: -a|--append -h -l -p|--portability -q|--quiet -v|--verbose
  values: -f|--format
  writes: -o|--output
  operands: command
nice|gnice: {wrapper: transparent, values: -n|--adjustment, operands: command}
ionice: {wrapper: transparent, flags: -t|--ignore, values: -c|--class -n|--classdata -p|--pid -P|--pgid -u|--uid, operands: command}
nohup|gnohup: {wrapper: transparent, operands: command}
stdbuf|gstdbuf: {wrapper: transparent, values: -i|--input -o|--output -e|--error, operands: command}
env|genv:
  wrapper: transparent
  # With no command it prints the environment.
  effect: secret
  flags: -i|-|--ignore-environment -0|--null -v|--debug --list-signal-handling
  values: -u|--unset -a|--argv0
  attached: --block-signal --default-signal --ignore-signal
  directory: -C|--chdir
  takes: {words: -S|--split-string}
  operands: assignment... command
xargs|gxargs:
  wrapper: transparent
  flags: -0|--null -o|--open-tty -p|--interactive -r|--no-run-if-empty -t|--verbose -x|--exit --show-limits
  values: -d|--delimiter -E -L -n|--max-args -P|--max-procs -s|--max-chars -R -S --process-slot-var
  attached: -e|--eof -l|--max-lines -i|--replace
  reads: -a|--arg-file
  placeholders: -I -J -i --replace
  operands: command
  stdin: arguments
# Alone it prints the machine's type. On macOS it also runs a command as another type.
arch:
  wrapper: transparent
  style: words
  effect: read
  flags: -32 -64 -arm64 -arm64e -x86_64 -x86_64h -i386 -c -h
  values: -arch -d
  takes: {assignment: -e}
  operands: command
winpty: {wrapper: transparent, style: words, flags: -Xallow-non-tty -Xplain -Xcolor --mouse --showkey, operands: command}
# It shortens the output of the command that follows. Only its own subcommands are listed.
rtk:
  wrapper: transparent
  flags: -u|--ultra-compact -v|--verbose --skip-env
  operands: command
  subcommands:
    proxy: {wrapper: transparent, operands: command}
    err test summary: {wrapper: transparent, operands: line}
    run: {wrapper: transparent, scripts: -c|--command, operands: line}
    read: {means: cat}
    # Its search goes through folders without being told to, and `-c` and `-l` are its own.
    grep: {means: grep -r --rtk}
    smart json log: {effect: read, values: -d|--depth -m|--model, operands: read...}
    lint: {means: eslint, subcommands: {eslint: {means: eslint}, biome: {means: biome}}}
    format: {effect: write, other_options: plain, operands: project...}
    env: {effect: secret, other_options: plain, values: -f|--filter}
    deps: {effect: read, operands: project}
    gain discover session cc-economics: {effect: read, flags: -a|--all -g|--graph -H|--history -d|--daily, values: -f|--format}
    rewrite: {effect: read, operands: text...}
    init trust untrust: {effect: write, other_options: plain}
    config verify learn hook telemetry pipe: {operands: text...}

# Privileged: they add a power of their own, so both need an allow.
sudo|sudo-rs:
  dialect: login
  flags: >-
    -A|--askpass -b|--background -B|--bell -E -e|--edit -H|--set-home -i|--login -k|--reset-timestamp -K|--remove-timestamp
    -l|--list -n|--non-interactive -N|--no-update -P|--preserve-groups -s|--shell -S|--stdin -v|--validate
  values: >-
    -C|--close-from -g|--group -h|--host -p|--prompt -R|--chroot -r|--role -t|--type -T|--command-timeout
    -u|--user -U|--other-user
  attached: --preserve-env
  directory: -D|--chdir
  operands: assignment... command
  when:
    -i --login -s --shell: {stdin: script}
    -e --edit: {operands: edit...}
    -l --list: {operands: text...}
sudoedit: {effect: write, operands: edit...}
doas: {flags: -L -n -s, values: -a -C -u, operands: command, when: {-s: {stdin: script}}}
pkexec run0: {values: -u|--user -g|--group --setenv --unit, directory: -D|--chdir, operands: command, stdin: script}
su runuser:
  dialect: login
  flags: -f|--fast -|-l|--login -m|-p|--preserve-environment -P|--pty
  values: -g|--group -G|--supp-group -s|--shell -u|--user -w|--whitelist-environment
  scripts: -c|--command --session-command
  stdin: script
  when:
    -u --user: {operands: command}
sg: {flags: -c, operands: text line, stdin: script}
gosu su-exec setuidgid envdir setarch runcon: {operands: text command}
faketime: {flags: -f -m --exclude-monotonic, values: -p, operands: text command}
chroot: {flags: --skip-chdir, values: --groups --userspec, operands: text command, stdin: script}
nsenter unshare: {values: -t|--target -S|--setuid -G|--setgid, operands: command, stdin: script}
flock:
  dialect: login
  flags: -e|-x|--exclusive -F|--no-fork -n|--nb|--nonblock -o|--close -s|--shared -u|--unlock --verbose
  values: -E|--conflict-exit-code -w|--wait|--timeout
  scripts: -c|--command
  operands: text command
watch:
  flags: -b|--beep -c|--color -C|--no-color -e|--errexit -g|--chgexit -p|--precise -r|--no-rerun -t|--no-title -w|--no-wrap -x|--exec
  values: -n|--interval -q|--equexit
  attached: -d|--differences
  operands: line
  when:
    -x --exec: {operands: command}
parallel:
  dialect: login
  flags: -0|--null -k|--keep-order -m -q|--quote -u|--ungroup -v -X --bar --eta --line-buffer --pipe --progress --tag --tty --will-cite
  values: -C|--colsep -d|--delimiter --delay --halt -j|--jobs -L -n|--max-args -N -P --retries -S|--sshlogin --timeout --block --tagstring
  reads: -a|--arg-file
  writes: --joblog --results
  placeholders: -I
  operands: line
  stdin: script
# With no command before them, the inputs of `parallel` are the commands.
":::": {wrapper: transparent, operands: line}
taskset chrt: {flags: -a -b -c -f -i -o -r --cpu-list, operands: text command, when: {-p --pid: {operands: text...}}}
setsid: {flags: -c|--ctty -f|--fork -w|--wait, operands: command}
caffeinate: {flags: -d -i -m -s -u, values: -t -w, operands: command}
busybox toybox coreutils chronic unbuffer fakeroot eatmydata ccache sccache distcc torsocks torify proxychains proxychains4 valgrind prlimit setpriv numactl firejail dbus-run-session cpulimit tini dumb-init rlwrap ifne linux32 linux64 systemd-inhibit systemd-cat catchsegv heaptrack:
  operands: command
sandbox-exec: {values: -f -n -p -D, operands: command}
bwrap:
  flags: --unshare-all --unshare-net --unshare-pid --unshare-user --share-net --die-with-parent --new-session --clearenv
  values: --proc --dev --tmpfs --dir --chdir --unsetenv --uid --gid --hostname --remount-ro
  pairs: --bind --bind-try --ro-bind --ro-bind-try --dev-bind --symlink --setenv
  operands: command
cross-env: {operands: assignment... command}
cross-env-shell: {operands: assignment... line}
entr: {flags: -a -c -d -n -p -r -s -z, operands: command, when: {-s: {operands: line}}}
watchexec:
  flags: -c|--clear -r|--restart -n -p|--postpone -q|--quiet
  values: -e|--exts -f|--filter -i|--ignore -w|--watch -d|--debounce -s|--signal -E|--env --shell
  directory: --workdir
  operands: line
nodemon: {values: -w|--watch -e|--ext -i|--ignore -d|--delay --signal, scripts: -x|--exec, takes: {project: --config}, operands: project text...}
concurrently|conc:
  flags: -k|--kill-others --kill-others-on-fail -r|--raw -g|--group
  values: -n|--names -c|--prefix-colors -p|--prefix -s|--success -m|--max-processes --restart-tries
  operands: script...
strace ltrace dtruss: {flags: -c -f -t -T -y, values: -a -e -E -p -P -s -u, writes: -o|--output, operands: command}
systemd-run:
  flags: -t|--pty -P|--pipe -q|--quiet -d|--same-dir -G|--collect --user --scope --wait
  values: -u|--unit -p|--property -E|--setenv --uid --gid --slice --on-active --on-calendar
  directory: --working-directory
  operands: command
xvfb-run: {flags: -a|--auto-servernum -l, values: -e|--error-file -f|--auth-file -n|--server-num -p -s|--server-args -w|--wait, operands: command}
sshpass: {flags: -e -v, values: -d -f -p -P, operands: command}
script: {dialect: login, scripts: -c|--command, writes: -B -I -O -T, operands: write command}
hyperfine:
  values: -w|--warmup -m|--min-runs -M|--max-runs -r|--runs -n|--command-name -S|--shell -u|--time-unit --style
  pairs: -L|--parameter-list
  writes: --export-csv --export-json --export-markdown
  scripts: -p|--prepare -s|--setup -c|--cleanup --conclude --reference
  operands: script...
at batch: {values: -q -t, reads: -f, stdin: script}
perf:
  subcommands:
    stat record trace: {flags: -a -d -g, values: -C -e -F -p -r --call-graph, writes: -o|--output, operands: command}
wsl:
  dialect: login
  flags: -e|--exec --system -l|--list -v|--verbose --status --shutdown
  values: -d|--distribution -u|--user --shell-type -t|--terminate --unregister
  directory: --cd
  operands: command
  stdin: script
  when: {--unregister: {effect: destroy}}
