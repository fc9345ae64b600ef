# Interpreters.

deno: {subcommands: {}}
node tsx ts-node java php: {}
python python2 python3:
  wrapper: launcher
  flags: -b -B -E -I -O -q -s -S -u -v
  values: -c -W -X
  takes: {module: -m}
perl ruby:
  values: -e -E -I
  attached: -i -C -F -m -M -x
  when:
    -n -p: {operands: read...}
    -i: {operands: read..., edits: true}
