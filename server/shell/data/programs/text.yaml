# Programs that read, search and rewrite text.
cat rev diffstat: {operands: read...}
tac: {values: -s --separator, operands: read..., prints: input}
head ghead: {values: -c --bytes -n --lines, operands: read..., free: piped, prints: input, when: {-c --bytes: {prints: text}}}
tail gtail: {values: -c --bytes -n --lines -s --sleep-interval --pid, operands: read..., free: piped, prints: input, when: {-c --bytes: {prints: text}}}
wc: {reads: --files0-from, operands: read..., free: piped}
nl: {values: -b -d -f -h -i -l -n -s -v -w --body-numbering --number-format --number-separator --number-width, operands: read...}
less more most: {values: -b -h -j -p --pattern -P -t -x -y -z, writes: -o -O --log-file, operands: read...}
bat batcat: {values: -H -l --language -r --line-range --color --paging --style --theme, scripts: --pager, operands: read...}
vi vim nvim view ex ed nano emacs: {values: -c --cmd --eval, reads: -S -u, operands: edit...}
man: {values: -M -S, scripts: -P --pager}
sed gsed:
  language: sed
  values: -l --line-length
  takes: {code: -e --expression}
  attached: -i --in-place
  reads: -f --file
  operands: code read...
  when:
    -e --expression -f --file: {operands: read...}
    -i -I --in-place: {edits: true}
awk gawk mawk nawk:
  language: awk
  takes: {code: -e --source}
  values: -F --field-separator -i --include -l --load -v --assign
  reads: -f --file -E --exec
  operands: code read...
  when:
    -e --source -f --file -E --exec: {operands: read...}
    -i --include: {edits: true}
jq gojq jaq:
  values: -L --indent
  pairs: --arg --argjson
  read_pairs: --rawfile --slurpfile --argfile
  operands: text read...
  when:
    --args --jsonargs: {operands: text...}
    -f --from-file: {operands: read...}
yq:
  values: -I --indent -o --output-format -p --input-format
  reads: --from-file
  operands: text read...
  when: &in-place
    -i --inplace --in-place: {edits: true}
  subcommands:
    e eval ea eval-all: {values: -I --indent -o --output-format -p --input-format, operands: text read..., when: *in-place}
sort gsort:
  flags: -f -h -n -r -u -V -z
  values: -k --key -S --buffer-size -t --field-separator -T --temporary-directory --parallel --sort
  reads: --files0-from --random-source
  writes: -o --output
  scripts: --compress-program
  operands: read...
  prints: input
uniq: {flags: -d -i -u -z, values: -f --skip-fields -s --skip-chars -w --check-chars, operands: read write, prints: input}
shuf:
  values: -i --input-range -n --head-count
  reads: --random-source
  writes: -o --output
  operands: read
  when:
    -e --echo: {operands: text...}
cut: {values: -b --bytes -c --characters -d --delimiter -f --fields --output-delimiter, operands: read...}
paste: {values: -d --delimiters, operands: read...}
join: {values: -1 -2 -a -e -j -o -t -v, operands: read...}
comm tsort ptx: {values: --output-delimiter, operands: read...}
column: {values: -c -N -o -R -s, operands: read...}
fold fmt: {values: -g -p -w --width, operands: read...}
expand unexpand: {values: -t --tabs, operands: read...}
pr: {values: -h -l -o -w -W, attached: -e -i -n -s -S, operands: read...}
cmp: {values: -i -n, operands: read read text...}
od: {values: -A -j -N -S -t, attached: -w, operands: read...}
hexdump hd: {values: -e -n -s, reads: -f, operands: read...}
xxd: {style: words, values: -c -cols -g -groupsize -l -len -n -o -s -seek, operands: read write}
strings: {values: -e -n -t, operands: read...}
base64 base32 basenc: {values: -b -w --wrap, writes: -o --output, operands: read...}
iconv: {values: -f --from-code -t --to-code, writes: -o --output, operands: read...}
dos2unix unix2dos: {operands: edit...}
pv: {values: -B -i -L -N -s, operands: read...}
bc dc: {values: -e, reads: -f, operands: read...}
date: {values: -d --date -r --reference -s --set, attached: -I, reads: -f --file}
whoami id nproc uname hostname which pgrep pidof: {flags: -f -g -m -n -r -s -u -x, prints: word}
tr yes seq expr printenv ps pkill killall lsof uptime free: {}
