# Interpreters. A script is a `source`, and the string literals of inline `code` are guesses.

python|python3|python2|py|pypy|pypy3|pythonw:
  about: -V -h
  language: other
  wrapper: launcher
  effect: write
  other_options: plain
  flags: -b -B -d -E -i -I -O -P -q -s -S -u -v -x -2 -3 -V|--version
  values: -W -X --check-hash-based-pycs
  takes: {code: -c, module: -m}
  operands: source text...
  stdin: code
  when:
    -c: {operands: text...}
ipython|ipython3:
  {language: other, wrapper: launcher, effect: write, takes: {code: -c, module: -m}, operands: source text..., stdin: code, when: {-c: {operands: text...}}}

node|nodejs tsx ts-node zx:
  about: -v -h
  script_suffix: .js
  language: other
  effect: write
  other_options: plain
  flags: >-
    -c|--check -i|--interactive -v|--version --enable-source-maps --esm --expose-gc --no-deprecation --no-warnings --test
    --test-only --trace-deprecation --trace-uncaught --trace-warnings --transpile-only --watch --experimental-strip-types
    --experimental-transform-types --experimental-test-coverage --experimental-vm-modules
  values: >-
    -C|--conditions -r|--require --env-file --env-file-if-exists --import --input-type --loader|--experimental-loader --run
    --test-name-pattern --test-reporter --title --tsconfig --watch-path
  attached: --inspect --inspect-brk --max-old-space-size --stack-size
  writes: --redirect-warnings --test-reporter-destination
  takes: {code: -e|--eval -p|--print -pe}
  operands: source text...
  stdin: code
  when:
    -e -p -pe --run: {operands: text...}
    --test: {operands: project...}
deno:
  about: -V -v -h
  language: other
  other_options: plain
  flags: -A|--allow-all -q|--quiet --no-check --no-lock --unstable
  attached: -E|--allow-env -N|--allow-net -R|--allow-read -W|--allow-write --allow-run --allow-sys --env-file --watch
  takes: {project: -c|--config --import-map --lock}
  operands: source text...
  subcommands:
    run serve: {language: other, effect: write, operands: source text..., stdin: code}
    eval: {language: other, effect: write, flags: -p|--print, values: --ext, operands: code text...}
    repl: {language: other, effect: write, takes: {code: --eval}, stdin: code}
    test bench compile: {effect: write, values: --filter --target, writes: -o|--output, operands: project...}
    check info doc: {effect: read, operands: project...}
    lint: {effect: write, operands: project...}
    fmt: {effect: write, edits: true, operands: project..., when: {--check: {effect: read, edits: false}}}
    task add install|i remove uninstall cache init publish upgrade: {effect: write, operands: text...}

perl:
  about: -v -V
  language: other
  effect: write
  other_options: plain
  flags: -a -c -l -n -p -s -S -t -T -u -U -v -w -W -X -0
  values: -I
  attached: -i -C -d -D -F -m -M -V -x
  takes: {code: -e -E}
  operands: source text...
  stdin: code
  when:
    -e -E: {operands: text...}
    -n -p: {operands: read...}
    -i: {operands: read..., edits: true}
ruby|jruby:
  about: -v
  language: other
  effect: write
  other_options: plain
  flags: -a -c -d -l -n -p -s -S -v -w -0
  values: -I -r --encoding
  attached: -i -E -F -K -W -x
  directory: -C
  takes: {code: -e}
  operands: source text...
  stdin: code
  when:
    -e: {operands: text...}
    -n -p: {operands: read...}
    -i: {operands: read..., edits: true}
php:
  about: -v -m
  language: other
  effect: write
  other_options: plain
  flags: -a|--interactive -H -i|--info -l|--syntax-check -m|--modules -n|--no-php-ini -q -s -v|--version -w
  values: -c|--php-ini -d|--define -S|--server -z|--zend-extension
  takes: {code: -r|--run -B|--process-begin -R|--process-code -E|--process-end, source: -f|--file -F|--process-file, project: -t|--docroot}
  operands: source text...
  stdin: code
  when:
    -r -f -F -R: {operands: text...}

# The rest take code after `-e`.
lua|luajit raku|perl6 groovy elixir scala:
  language: other
  effect: write
  other_options: plain
  flags: -i -v -W
  values: -l -r -I
  takes: {code: -e|--eval}
  operands: source text...
  stdin: code
  when: {-e: {operands: text...}}
julia:
  language: other
  effect: write
  other_options: plain
  values: -L|--load -p|--procs -t|--threads
  attached: --project
  takes: {code: -e|--eval -E|--print}
  operands: source text...
  stdin: code
  when: {-e -E: {operands: text...}}
rscript r:
  language: other
  effect: write
  other_options: plain
  flags: -q|--quiet --no-echo|--slave --no-save --vanilla
  takes: {code: -e, source: -f|--file}
  operands: source text...
  stdin: code
  when: {-e -f: {operands: text...}}
osascript:
  {language: other, effect: write, flags: -i, values: -l -s, takes: {code: -e}, operands: source text..., stdin: code, when: {-e: {operands: text...}}}
expect guile:
  {language: other, effect: write, takes: {code: -c, source: -f -s}, operands: source text..., stdin: code, when: {-c -f -s: {operands: text...}}}
tclsh wish irb jshell: {language: other, effect: write, operands: source text..., stdin: code}
erl: {style: words, language: other, effect: write, other_options: plain, takes: {code: -eval}}
java:
  about: -version
  style: words
  language: other
  effect: write
  other_options: plain
  flags: -ea|-enableassertions -server -version|--version
  values: -cp|-classpath|--class-path -p|--module-path --add-modules --add-opens --source
  takes: {source: -jar}
  operands: text...
