# Programs that show or change the state of the machine.

# Who and where. `prints: word` holds only with the flags that are listed.
whoami id nproc uname logname tty hostid:
  {effect: read, other_options: plain, flags: -g -m -n -r -s -u, operands: text..., prints: word}
which: {effect: read, other_options: plain, flags: -s, operands: text..., prints: word}
hostname:
  effect: read
  flags: -a|--alias -A|--all-fqdns -d|--domain -f|--fqdn|--long -i|--ip-address -I|--all-ip-addresses -s|--short
  reads: -F|--file
  operands: text
  prints: word
  when: {-a -A -i -I: {prints: text}, -F operands>0: {effect: write}}
last findmnt: {effect: read, other_options: plain, reads: --file --tab-file, operands: text...}
whereis where groups users who w uptime free vmstat iostat mpstat vm_stat cal ncal locale getconf lsb_release sw_vers lscpu lsblk lsmem lsmod lspci lsusb ipcs uuidgen clear tput system_profiler:
  {effect: read, other_options: plain, operands: text...}
getent: {effect: read, values: -s|--service, operands: text..., when: {operand=*shadow: {effect: secret}}}
printenv|gprintenv: {effect: secret, flags: -0|--null, operands: text...}
date|gdate:
  effect: read
  flags: -j -n -R|--rfc-email|--rfc-2822 -u|--utc|--universal --debug
  values: -d|--date -r|--reference -s|--set -v -z --rfc-3339
  attached: -I|--iso-8601
  reads: -f|--file
  operands: text...
  # An operand that is not a format is the time to set, unless BSD's `-j` is given.
  when:
    operands>0: {effect: write}
    operand=+*: {effect: read}
    operands>1: {effect: write}
    -j: {effect: read}
    -s --set: {effect: write}

# Processes.
ps:
  effect: read
  other_options: plain
  values: -C -g|--group -G -o|--format -O -p|--pid -q -t|--tty -u|--user -U --ppid --sort --cols --width
  operands: text...
  # These add each process's environment. After an `o`, a word is a list of columns.
  when:
    operand=*e*: {effect: secret}
    operand=*e*&operand=*o: {effect: unknown}
    -E -o=*env* -O=*env*: {effect: secret}
pgrep pidof:
  effect: read
  other_options: plain
  flags: -f|--full -n|--newest -o|--oldest -s -x|--exact
  values: -g|--pgroup -G|--group -P|--parent -t|--terminal -u|--euid -U|--uid
  operands: text...
  prints: word
pkill killall:
  {effect: write, other_options: plain, flags: -f|--full -x|--exact, values: -P|--parent -s -t|--terminal -u|--euid|--user -U|--uid --signal, operands: text...}
pstree top htop pwdx: {effect: read, other_options: plain, operands: text...}
pmap: {effect: read, flags: -d|--device -p|--show-path -q|--quiet -x|--extended -X, operands: text...}
lsof: {effect: read, other_options: plain, values: -c -d -p -u, operands: text..., when: {-D: {effect: unknown}}}
fuser: {effect: read, flags: -a -k|--kill -m|--mount -s -u -v|--verbose, values: -n|--namespace, operands: text..., when: {-k: {effect: write}}}
renice: {effect: write, other_options: plain, operands: text...}
nvidia-smi: {style: words, effect: read, flags: -L|--list-gpus -q|--query, values: -i|--id -d|--display -l|--loop --query-gpu --query-compute-apps --format, writes: -f|--filename, subcommands: {}}

# Interfaces and sockets.
netstat: {effect: read, other_options: plain, operands: text...}
ss:
  effect: read
  flags: -a|--all -e -H -i -l|--listening -m -n|--numeric -o -p|--processes -r -s|--summary -t|--tcp -u|--udp -w -x -K|--kill
  writes: -D|--diag
  operands: text...
  when: {-K: {effect: write}}
ifconfig: {effect: read, flags: -a -l -s -v, operands: text..., when: {operands>1: {effect: write}}}
ip:
  style: words
  flags: -4 -6 -br|-brief -c|-color -d|-details -j|-json -o|-oneline -p|-pretty -s|-stats
  subcommands:
    address|addr|a link|l route|r neighbour|neigh|n rule:
      effect: read
      subcommands:
        show|list|ls get: {effect: read, operands: text...}
        add change replace set delete|del flush: {effect: write, operands: text...}
    netns: {subcommands: {exec: {operands: text command}, list: {effect: read}}}

# Settings, services and logs.
sysctl:
  effect: read
  flags: -a|-A|--all -b -e -h -n|--values -N|--names -w|--write
  operands: text...
  when: {-w -p --load --system operand=*=*: {effect: write}}
dmesg: {effect: read, flags: -H|--human -k -L -T|--ctime -t -w|--follow -x, values: -f|--facility -l|--level, reads: -F|--file, when: {-c -C --clear --read-clear: {effect: destroy}}}
journalctl:
  effect: read
  flags: -a|--all -b|--boot -e|--pager-end -f|--follow -k|--dmesg -q|--quiet -r|--reverse -x|--catalog --disk-usage --list-boots --no-pager --system --user --utc
  values: -g|--grep -n|--lines -o|--output -p|--priority -S|--since -t|--identifier -u|--unit -U|--until --user-unit --vacuum-files --vacuum-size --vacuum-time
  operands: text...
  when: {--vacuum-files --vacuum-size --vacuum-time: {effect: destroy}}
service: {subcommands: {"*": {subcommands: {status: {effect: read}, start stop restart reload: {effect: write}}}}}
launchctl:
  subcommands:
    list: {effect: read, operands: text}
    load unload bootstrap bootout start stop kickstart enable disable remove setenv: {effect: write, other_options: plain, operands: text...}
    submit: {effect: write, values: -l -o -e -p, operands: command}
    asuser bsexec: {operands: text command}
# A table that it installs is run later.
crontab: {effect: write, flags: -e -i -l -r, values: -u, operands: read, when: {-l: {effect: read}, -r: {effect: destroy}}}
defaults:
  style: words
  flags: -currentHost -g|-globalDomain
  subcommands:
    read read-type domains find: {effect: read, style: words, operands: maybe text...}
    write rename import: {effect: write, style: words, other_options: plain, operands: text...}
    delete: {effect: destroy, style: words, operands: text...}
security:
  subcommands:
    find-generic-password find-internet-password dump-keychain export: {effect: secret, other_options: plain, operands: text...}
    find-identity find-certificate list-keychains: {effect: read, flags: -a -v, values: -c -p, operands: text..., when: {-s: {effect: write}}}
    delete-*: {effect: destroy, other_options: plain, operands: text...}
secret-tool: {subcommands: {lookup search: {effect: secret, other_options: plain, operands: text...}, store: {effect: write}, clear: {effect: destroy, operands: text...}}}
xcode-select: {flags: -p|--print-path --install, values: -s|--switch, when: {-p: {effect: read}, -s --install: {effect: write}}}
useradd adduser usermod groupadd addgroup passwd chsh: {effect: write, other_options: plain, operands: text...}
userdel deluser groupdel: {effect: destroy, other_options: plain, operands: text...}

shutdown:
  effect: destroy
  flags: -c -h -H|--halt -k -P|--poweroff -r|--reboot --show
  operands: text...
  # `-c` cancels a shutdown, but with a time it is FreeBSD's power cycle.
  when: {-c --show: {effect: write, dry_run: true}, operands>0: {effect: destroy, dry_run: false}}
reboot halt poweroff: {effect: destroy, other_options: plain, operands: text...}

# Disks.
wipefs:
  effect: read
  flags: -a|--all -b|--backup -f|--force -n|--no-act -q|--quiet
  values: -o|--offset -t|--types
  operands: text...
  when: {-a -o: {effect: destroy}, -n: {effect: read, dry_run: true}}
mount: {effect: read, flags: -l -v, values: -t|--types -o|--options, operands: text..., when: {-a --all -o operands>0: {effect: write}}}
umount swapon swapoff: {effect: write, other_options: plain, operands: text...}
blkdiscard mkswap: {effect: destroy, other_options: plain, values: -L|--label -l|--length -o|--offset, operands: write text...}
diskutil:
  subcommands:
    list info: {effect: read, operands: text...}
    erase* zeroDisk randomDisk secureErase partitionDisk reformat: {effect: destroy, other_options: plain, operands: text...}

# The desktop. What is opened may be a program, and the clipboard may hold anything.
open xdg-open: {values: -a -b, operands: maybe...}
pbcopy wl-copy: {effect: write, other_options: plain, operands: text...}
xclip: {style: words, values: -selection|-sel -t|-target -d|-display, operands: read...}
say notify-send logger: {effect: write, other_options: plain, reads: -f|--file|--input-file, operands: prose...}
