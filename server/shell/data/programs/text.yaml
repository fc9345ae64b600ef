# Programs that read and rewrite text. See files.yaml on GNU's and BSD's options.
# `prints: input` needs every option to be listed, so one that changes the lines has `prints: text`.

cat|gcat rev col:
  effect: read
  other_options: plain
  flags: -A|--show-all -b|--number-nonblank -n|--number -s|--squeeze-blank -v|--show-nonprinting
  operands: read...
diffstat: {effect: read, flags: -C -k -l -m -s -t, values: -f -n -p -r -w, writes: -e -o, operands: read...}
tac|gtac: {effect: read, other_options: plain, values: -s|--separator, operands: read..., prints: input}
head|ghead:
  effect: read
  other_options: plain
  values: -c|--bytes -n|--lines
  operands: read...
  free: piped
  prints: input
  when: {-c --bytes: {prints: text}}
tail|gtail:
  effect: read
  other_options: plain
  flags: -f|--follow
  values: -c|--bytes -n|--lines -s|--sleep-interval --pid --max-unchanged-stats
  operands: read...
  free: piped
  prints: input
  when: {-c --bytes: {prints: text}}
wc|gwc:
  set: {only_names: true, only_counts: true}
  effect: read
  other_options: plain
  flags: -c|--bytes -l|--lines -L|--max-line-length -m|--chars -w|--words
  abbreviations: true
  takes: {file: --files0-from}
  operands: read...
  free: piped
  when:
    # Its errors quote the list that it is given.
    --files0-from: {set: {only_names: false, only_counts: false}}
nl|gnl:
  effect: read
  other_options: plain
  values: >-
    -b|--body-numbering -d|--section-delimiter -f|--footer-numbering -h|--header-numbering -i|--line-increment
    -l|--join-blank-lines -n|--number-format -s|--number-separator -v|--starting-line-number -w|--number-width
  operands: read...

# Pagers and editors. A word that starts with `+` is one of their commands.
less more most:
  effect: read
  flags: -E -f -F -i|--ignore-case -I -m -M -n -N|--LINE-NUMBERS -r -R|--RAW-CONTROL-CHARS -s -S|--chop-long-lines -X|--no-init
  values: -b -h -j -p|--pattern -P|--prompt -t|--tag -x|--tabs -y -z|--window
  writes: -o|--log-file -O|--LOG-FILE
  operands: read...
  when: {operand=+*: {effect: unknown}}
bat|batcat:
  effect: read
  flags: -A|--show-all -n|--number -p|--plain -P|--no-pager -d|--diff
  values: -H|--highlight-line -l|--language -m|--map-syntax -r|--line-range --color --decorations --file-name --paging --style --tabs --theme --wrap
  scripts: --pager
  operands: read...
  subcommands: {cache: {effect: write}}
vi vim nvim view ex ed: {language: console, takes: {code: -c --cmd}, reads: -S -u, operands: edit...}
nano pico emacs: {values: -c --cmd --eval, reads: -S -u, operands: edit...}
man: {effect: read, flags: -a|--all -f|--whatis -k|--apropos -w|--where|--path, values: -M|--manpath -S|-s|--sections, scripts: -P|--pager, operands: maybe...}
apropos whatis tldr: {effect: read, flags: -a -e -l -r -w, values: -s, operands: text...}

# Languages. A program in a file is not seen, so with one there is no effect.
sed|gsed:
  abbreviations: true
  language: sed
  effect: read
  flags: -a -E|-r|--regexp-extended -n|--quiet|--silent -s|--separate -u|--unbuffered -z|--null-data --debug --follow-symlinks --posix --sandbox
  values: -l|--line-length
  takes: {code: -e|--expression}
  attached: -i|--in-place|-I
  reads: -f|--file
  operands: code read...
  when:
    -e --expression: {operands: read...}
    -f --file: {operands: read..., effect: unknown}
    -i -I --in-place: {edits: true, effect: write}
awk|gawk|mawk|nawk:
  language: awk
  effect: read
  flags: -b|--characters-as-bytes -c|--traditional -k|--csv -M|--bignum -P|--posix -r|--re-interval -S|--sandbox
  takes: {code: -e|--source}
  values: -F|--field-separator -i|--include -l|--load -v|--assign -W
  reads: -f|--file -E|--exec
  operands: code read...
  when:
    -e --source: {operands: read..., effect: unknown}
    -f --file -E --exec: {operands: read..., effect: unknown}
    -l -W operand=*@load*|*@include*|*@*(*|*ENVIRON*|*ARGV*: {effect: unknown}
    -i --include: {edits: true, effect: unknown}
    -i=inplace*: {effect: write}
jq|gojq|jaq:
  language: jq
  about: -V -h
  effect: read
  flags: >-
    -a|--ascii-output -c|--compact-output -C|--color-output -e|--exit-status -f|--from-file -j|--join-output
    -M|--monochrome-output -n|--null-input -r|--raw-output -R|--raw-input -s|--slurp -S|--sort-keys --args --jsonargs
    --raw-output0 --seq --stream --tab --unbuffered
  values: -L|--library-path --indent
  pairs: --arg --argjson
  read_pairs: --rawfile --slurpfile --argfile
  operands: text read...
  when:
    --args --jsonargs: {operands: text...}
    operand=env|$env: {effect: secret}
    -f --from-file: {operands: read..., effect: unknown}
    -i --in-place: {edits: true, effect: write}
# Both the Go program and the Python one. The first takes a lone operand for a file if there is one.
yq xq tomlq:
  language: jq
  effect: read
  flags: -C|--colors -e|--exit-status -i|--inplace|--in-place -M|--no-colors -n|--null-input -N|--no-doc -P|--prettyPrint -r|--unwrapScalar -c -j -y -Y
  values: -I|--indent -o|--output-format -p|--input-format --front-matter
  pairs: --arg --argjson
  reads: --from-file
  operands: text read...
  when: &forms
    operands>0: {operands: maybe}
    operands>1: {operands: text read...}
    --from-file: {operands: read..., effect: unknown}
    -i --inplace --in-place: {edits: true, effect: write}
  subcommands:
    eval|e eval-all|ea: {language: jq, effect: read, operands: text read..., when: *forms}
sd: {effect: read, flags: -F|--fixed-strings -p|--preview -s, values: -f|--flags -n|--max-replacements, operands: text text edit...}
xmllint:
  style: words
  effect: read
  flags: --format --noout --html --noblanks --nonet --c14n --recover
  values: --xpath --encode --pretty
  reads: --schema --relaxng --dtdvalid
  writes: -o|--output
  operands: read...
# It fills in variables, which may be secrets.
envsubst: {flags: -v|--variables, operands: text}
bc: {effect: read, flags: -l|--mathlib -q|--quiet -s|--standard, values: -e|--expression, reads: -f|--file, operands: read...}
# Its `!` runs a command.
dc: {values: -e|--expression, reads: -f|--file, operands: read...}

# Filters.
sort|gsort:
  abbreviations: true
  effect: read
  flags: >-
    -b|--ignore-leading-blanks -c|--check -C -d|--dictionary-order -f|--ignore-case -g|--general-numeric-sort
    -h|--human-numeric-sort -i|--ignore-nonprinting -m|--merge -M|--month-sort -n|--numeric-sort -r|--reverse
    -R|--random-sort -s|--stable -u|--unique -V|--version-sort -z|--zero-terminated
  values: -k|--key -S|--buffer-size -t|--field-separator -T|--temporary-directory --batch-size --parallel --sort
  reads: --files0-from --random-source
  writes: -o|--output
  scripts: --compress-program
  operands: read...
  prints: input
uniq|guniq:
  effect: read
  other_options: plain
  flags: -c|--count -d|--repeated -i|--ignore-case -u|--unique -z|--zero-terminated
  values: -f|--skip-fields -s|--skip-chars -w|--check-chars
  operands: read write
  prints: input
  when: {-c --count: {prints: text}}
shuf|gshuf:
  effect: read
  flags: -e|--echo -r|--repeat -z|--zero-terminated
  values: -i|--input-range -n|--head-count
  reads: --random-source
  writes: -o|--output
  operands: read
  when:
    -e --echo: {operands: text...}
cut|gcut:
  {effect: read, other_options: plain, values: -b|--bytes -c|--characters -d|--delimiter -f|--fields --output-delimiter, operands: read...}
paste|gpaste: {effect: read, other_options: plain, flags: -s|--serial, values: -d|--delimiters, operands: read...}
join|gjoin: {effect: read, other_options: plain, values: -1 -2 -a -e -j -o -t -v, operands: read...}
comm tsort: {effect: read, other_options: plain, values: --output-delimiter, operands: read...}
ptx: {effect: read, values: -F -g -M -S -w -W, reads: -b|--break-file -i|--ignore-file -o|--only-file, operands: read..., when: {-G --traditional: {operands: read write}}}
look: {effect: read, other_options: plain, values: -t|--terminate, operands: text read}
column:
  effect: read
  other_options: plain
  values: -c|--output-width -H|--table-hide -N|--table-columns -o|--output-separator -O|--table-order -R|--table-right -s|--separator -W|--table-wrap
  operands: read...
fold fmt: {effect: read, other_options: plain, values: -g|--goal -p|--prefix -w|--width, operands: read...}
expand unexpand: {effect: read, other_options: plain, values: -t|--tabs, operands: read...}
pr:
  effect: read
  other_options: plain
  values: -D|--date-format -h|--header -l|--length -N|--first-line-number -o|--indent -w|--width -W|--page-width
  attached: -e -i -n -s -S
  operands: read...
cmp: {effect: read, other_options: plain, flags: -s|--silent|--quiet, values: -i|--ignore-initial -n|--bytes, operands: read read text...}
tr|gtr colrm yes seq|gseq expr factor numfmt|gnumfmt: {effect: read, other_options: plain, operands: text...}
pv: {effect: read, flags: -a -b -c -e -n -p -q -r -t, values: -B|--buffer-size -i|--interval -L|--rate-limit -N|--name -s|--size, writes: -o|--output -P|--pidfile, operands: read...}

# Bytes and encodings.
od|god:
  effect: read
  other_options: plain
  values: -A|--address-radix -j|--skip-bytes -N|--read-bytes -S -t|--format --endian
  attached: -w|--width
  operands: read...
hexdump|hd: {effect: read, other_options: plain, values: -e|--format -n|--length -s|--skip, reads: -f|--format-file, operands: read...}
xxd:
  style: words
  effect: read
  other_options: plain
  flags: -r|-revert -p|-ps|-plain
  values: -c|-cols -g|-groupsize -l|-len -n|-name -o|-offset -R -s|-seek
  operands: read write
strings: {effect: read, other_options: plain, values: -e|--encoding -n|--bytes -s|--output-separator -t|--radix -T|--target, operands: read...}
base64|gbase64 base32 basenc:
  effect: read
  other_options: plain
  flags: -d|-D|--decode
  values: -b|--break -w|--wrap
  reads: -i|--input
  writes: -o|--output
  operands: read...
uuencode: {effect: read, flags: -m|--base64, writes: -o, operands: read text}
iconv: {effect: read, flags: -c -l|--list -s|--silent, values: -f|--from-code -t|--to-code, writes: -o|--output, operands: read...}
dos2unix unix2dos mac2unix: {effect: write, other_options: plain, values: -c|--convmode, operands: edit...}
pdftotext: {style: words, effect: write, flags: -layout -raw -q, values: -f -l -enc -opw -upw, operands: read write}
pdfinfo: {style: words, effect: read, other_options: plain, values: -f -l -enc -opw -upw, operands: read}
pandoc:
  effect: write
  values: -f|--from|-r|--read -t|--to|-w|--write -M|--metadata -V|--variable
  reads: -d|--defaults -H|--include-in-header -B|--include-before-body -A|--include-after-body --template
  writes: -o|--output
  scripts: -F|--filter --pdf-engine
  operands: read...
