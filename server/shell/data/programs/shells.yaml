# Shells and their builtins. Builtins that change how the rest of a line is read (cd, export, set,
# alias, …) are part of the reader.
sh bash dash ash ksh mksh zsh rbash yash posh csh tcsh:
  wrapper: transparent
  style: apart
  flags: -a -b -c -e -f -h -i -k -l -m -n -p -r -s -t -u -v -x -B -C -E -H -P -T +e +u +x --login --noediting --noprofile --norc --posix --restricted --verbose
  values: -o +o -O +O
  reads: --rcfile --init-file
  operands: source text...
  stdin: script
  when:
    -s: {operands: text...}
    -c: {operands: script text...}
fish:
  wrapper: transparent
  flags: -i -l -n -N -P --interactive --login --no-config --private
  scripts: -c --command -C --init-command
  operands: source text...
  stdin: script
  when:
    -c --command: {operands: text...}
source .: {operands: source text...}
eval: {wrapper: transparent, operands: line}
trap:
  wrapper: transparent
  operands: script text...
  when:
    -l -p: {operands: text...}
command:
  wrapper: transparent
  flags: -p -v -V
  operands: command
  when:
    -v -V: {operands: text...}
# The parser takes the `--` of `time -- COMMAND` for a program.
"--": {wrapper: transparent, operands: assignment... command}
builtin noglob nocorrect: {wrapper: transparent, operands: command}
exec: {wrapper: transparent, flags: -c -l, values: -a, operands: command}
read:
  flags: -e -r -s
  values: -d -i -n -N -p -t -u
  variables: -a
  operands: variable...
mapfile readarray: {flags: -t, values: -c -d -n -O -s -u, scripts: -C, operands: variable}
getopts: {operands: text variable text...}
wait: {variables: -p}
compgen complete: {values: -A -F -G -o -P -S -W -X, scripts: -C}
history:
  when:
    -r -n: {operands: read}
    -a -w: {operands: write}
printf: {variables: -v, prints: arguments}
echo: {free: literal, prints: arguments}
"true false : test [ sleep pwd": {free: always}
type hash help jobs fg bg disown kill let shopt ulimit umask unalias dirs bind: {}
