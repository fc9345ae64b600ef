# Programs that work on whole sets of files.

# Searching.
grep|ggrep egrep fgrep zgrep zegrep zfgrep bzgrep xzgrep zstdgrep: &grep
  effect: read
  other_options: plain
  flags: >-
    -E|--extended-regexp -F|--fixed-strings -G|--basic-regexp -P|--perl-regexp -i|--ignore-case -v|--invert-match
    -w|--word-regexp -x|--line-regexp -z|--null-data -s|--no-messages -a|--text -I
  values: >-
    -e|--regexp -m|--max-count -A|--after-context -B|--before-context -C|--context -d|--directories -D|--devices
    --binary-files --group-separator --label
  attached: --color|--colour
  names: --include
  takes: {file: -f|--file --exclude-from, exclude: --exclude, exclude_folder: --exclude-dir}
  operands: text read...
  prints: input
  set: {dialect: grep}
  when:
    -e -f --regexp --file: {operands: read...}
    -r|--recursive -d=rec* --directories=rec*: {set: {recurses: true}}
    -R|--dereference-recursive: {set: {recurses: true, follows_links: true}}
    --exclude-from: {set: {exact: false}}
    -c|--count -q|--quiet|--silent: {prints: text, set: {only_names: true}}
    -l|--files-with-matches -L|--files-without-match: {prints: paths, set: {only_names: true}}
    # grep has no such option. It stands for `rtk grep`, which prints lines whatever it is told.
    --rtk: {prints: text, set: {only_names: false}}
rgrep ugrep|ug:
  effect: read
  values: -e|--regexp -m|--max-count -A|--after-context -B|--before-context -C|--context
  names: --include
  takes: {file: -f|--file --exclude-from, exclude: --exclude, exclude_folder: --exclude-dir}
  operands: text read...
  set: {dialect: grep, recurses: true}
  when:
    -e -f --regexp --file: {operands: read...}
    -R|--dereference-recursive: {set: {follows_links: true}}
    -c|--count -q|--quiet: {set: {only_names: true}}
    -l|--files-with-matches -L|--files-without-match: {prints: paths, set: {only_names: true}}
rg|ripgrep rga:
  effect: read
  other_options: plain
  flags: -F|--fixed-strings -i|--ignore-case -S|--smart-case -s|--case-sensitive -v|--invert-match -w|--word-regexp -x|--line-regexp
  values: >-
    -e|--regexp -m|--max-count -A|--after-context -B|--before-context -C|--context -E|--encoding -j|--threads
    -M|--max-columns -r|--replace -T|--type-not --color --colors --context-separator --engine --max-filesize
    --path-separator --pre-glob --sort --sortr --type-add --type-clear --dfa-size-limit --regex-size-limit
    --field-context-separator --field-match-separator --hyperlink-format --generate
  scripts: --pre --hostname-bin
  names: -g|--glob --iglob
  takes: {file: -f|--file --ignore-file, depth: -d|--max-depth|--maxdepth, file_type: -t|--type}
  operands: text read...
  prints: input
  set:
    dialect: rg
    recurses: true
    skips_hidden: true
    skips_ignored: true
    types:
      c: "*.{[chH],[chH].in,cats}"
      config: "*.{cfg,conf,config,ini}"
      cpp: "*.{[ChH],[ch]pp,[ch]xx,cc,hh,inl}{,.in}"
      cs: "*.cs"
      css: "*.{css,scss}"
      go: "*.go"
      html: "*.{ejs,htm,html}"
      java: "*.{java,jsp,jspx,properties}"
      js: "*.{cjs,js,jsx,mjs,vue}"
      json: "{*.json,*.sarif,composer.lock}"
      kotlin: "*.{kt,kts}"
      markdown: "*.{markdown,md,mdown,mdwn,mdx,mkd,mkdn}"
      md: "*.{markdown,md,mdown,mdwn,mdx,mkd,mkdn}"
      php: "*.{php,php[3-8],pht,phtml}"
      py: "*.{py,pyi}"
      python: "*.{py,pyi}"
      ruby: "{*.gemspec,*.rake,*.rb,*.rbw,.irbrc,Gemfile,Rakefile,config.ru}"
      rust: "*.rs"
      sh: "{*.*sh,*.*shrc,*.env,*bash_*,*bashrc,*login,*logout,*profile,*zshenv,*zshrc}"
      all: "{*.*sh,*.env,[!.]*}"
      sql: "*.{psql,sql}"
      swift: "*.swift"
      toml: "{*.toml,Cargo.lock}"
      ts: "*.{cts,mts,ts,tsx}"
      typescript: "*.{cts,mts,ts,tsx}"
      txt: "*.txt"
      yaml: "*.{yaml,yml}"
  when:
    -e -f --regexp --file: {operands: read...}
    -r --replace: {prints: text}
    -.|--hidden: {set: {skips_hidden: false}}
    -u|--unrestricted --no-ignore: {set: {skips_ignored: false}}
    --no-ignore-vcs --no-ignore-dot --no-ignore-parent --no-ignore-global --no-ignore-exclude --ignore-file:
      set: {skips_ignored: false, exact: false}
    --type-add: {set: {types: {}, skips_hidden: false, exact: false}}
    -T --type-not --max-filesize: {set: {exact: false}}
    -L|--follow: {set: {follows_links: true}}
    -c|--count --count-matches -q|--quiet: {prints: text, set: {only_names: true}}
    -l|--files-with-matches --files-without-match: {prints: paths, set: {only_names: true}}
    # Each of these prints lines, even after an option above.
    --json --pre: {set: {only_names: false}}
    --files: {operands: tree..., prints: paths, set: {only_names: true}}
    --type-list -V|--version -h|--help --generate --pcre2-version: {set: {recurses: false}}
ag:
  effect: read
  other_options: plain
  values: -A|--after -B|--before -C|--context -m|--max-count -W|--width --workers
  scripts: --pager
  takes: {file: -p|--path-to-ignore, exclude: --ignore|--ignore-dir, regex: -G|--file-search-regex, depth: --depth}
  operands: text read...
  set: {dialect: ag, recurses: true, skips_hidden: true, skips_ignored: true, exact: false}
  when:
    --hidden: {set: {skips_hidden: false}}
    -U|--skip-vcs-ignores -a|--all-types -t|--all-text: {set: {skips_ignored: false}}
    -u|--unrestricted: {set: {skips_hidden: false, skips_ignored: false}}
    -f|--follow: {set: {follows_links: true}}
    -c|--count: {set: {only_names: true}}
    -l|--files-with-matches -L|--files-without-matches -g: {prints: paths, set: {only_names: true}}
    --version -h|--help --list-file-types: {set: {recurses: false}}
ack|ack-grep:
  effect: read
  other_options: plain
  values: -A|--after-context -B|--before-context -C|--context -m|--max-count --match -t|--type -T --ignore-file
  scripts: --pager
  takes: {file: --files-from --ackrc, exclude_folder: --ignore-dir|--ignore-directory}
  operands: text read...
  set: {dialect: ag, recurses: true, exact: false}
  when:
    --match -f: {operands: read...}
    --output: {effect: unknown}
    --follow: {set: {follows_links: true}}
    -c|--count: {set: {only_names: true}}
    -l|--files-with-matches -L|--files-without-matches -f -g: {prints: paths, set: {only_names: true}}
    --version --help: {set: {recurses: false}}
diff|gdiff colordiff:
  effect: read
  other_options: plain
  values: >-
    -C -D|--ifdef -F|--show-function-line -I|--ignore-matching-lines -L|--label -S|--starting-file -U -W|--width
    --tabsize --horizon-lines --line-format --palette
  reads: --from-file --to-file
  takes: {file: -X|--exclude-from, exclude: -x|--exclude}
  operands: read...
  # It prints only the files that differ. Given folders, it compares the files at their tops.
  set: {dialect: diff, recurses: true, depth: 1, follows_links: true, exact: false}
  when:
    -r|--recursive: {set: {depth: 4096}}
    -q|--brief: {set: {only_names: true}}
sdiff diff3:
  effect: read
  other_options: plain
  values: -I|--ignore-matching-lines -L|--label -w|--width
  writes: -o|--output
  scripts: --diff-program
  operands: read...

# Finding.
find|gfind bfs:
  effect: read
  other_options: plain
  style: words
  values: >-
    -regex -iregex -regextype -lname -ilname -type -xtype -maxdepth -mindepth -size -perm -user -group -uid -gid -links
    -inum -samefile -fstype -mtime -mmin -atime -amin -ctime -cmin -Btime -Bmin -used -newer -anewer -cnewer -newermt
    -newerat -newerct -newerBt -printf -context -flags -D
  names: -name -iname -path|-wholename -ipath|-iwholename
  writes: -fprint -fprint0 -fprintf -fls
  takes: {file: -files0-from}
  commands: -exec -execdir -ok -okdir
  operands: tree...
  prints: paths
  set: {dialect: find, recurses: true, stops_at_links: true}
  when:
    -H: {set: {stops_at_links: false}}
    -L -follow: {set: {follows_links: true, stops_at_links: false}}
    -printf -ls: {prints: text}
    -delete: {effect: destroy, edits: true, prints: paths}
fd|fdfind:
  effect: read
  other_options: plain
  values: >-
    -c|--color --min-depth|--mindepth -j|--threads -o|--owner -S|--size --changed-before|--older --changed-within|--newer
    --max-results --and --batch-size --path-separator --format
  directory: -C|--base-directory
  commands: -x|--exec -X|--exec-batch
  takes:
    depth: -d|--max-depth|--maxdepth --exact-depth
    extension: -e|--extension
    exclude: -E|--exclude
    file_type: -t|--type
    file: --ignore-file
    tree: --search-path
  operands: regex tree...
  prints: paths
  set: {dialect: fd, recurses: true, skips_hidden: true, skips_ignored: true}
  when:
    -g|--glob: {operands: name tree...}
    -p|--full-path -F|--fixed-strings: {operands: text tree..., set: {exact: false}}
    -H|--hidden: {set: {skips_hidden: false}}
    -I|--no-ignore --no-ignore-vcs --no-ignore-parent --ignore-file: {set: {skips_ignored: false}}
    -u|--unrestricted: {set: {skips_hidden: false, skips_ignored: false}}
    -L|--follow: {set: {follows_links: true}}
    --min-depth --exact-depth -o -S --changed-before --changed-within --max-results --and -1 --prune: {set: {exact: false}}
    -l|--list-details --format: {prints: text}

# Copying, moving and deleting.
cp|gcp:
  effect: write
  other_options: plain
  flags: -f|--force -i|--interactive -n|--no-clobber -v|--verbose -p
  values: -S|--suffix
  takes: {target: -t|--target-directory}
  operands: read... target
  when:
    -t --target-directory: {operands: read...}
    -r|-R|--recursive -a|--archive: {set: {recurses: true}}
    -L|--dereference: {set: {follows_links: true}}
    -T|--no-target-directory: {set: {merges: true}}
mv|gmv:
  effect: write
  other_options: plain
  flags: -f|--force -i|--interactive -n|--no-clobber -v|--verbose
  values: -S|--suffix
  takes: {target: -t|--target-directory}
  operands: edit... target
  set: {recurses: true}
  when:
    -t --target-directory: {operands: edit...}
    -T|--no-target-directory: {set: {merges: true}}
ditto: {effect: write, values: --arch --bom, operands: read... target, set: {recurses: true, merges: true}}
rm|grm:
  effect: destroy
  other_options: plain
  flags: -f|--force -d|--dir -v|--verbose -i -I
  operands: write...
  set: {stops_at_links: true}
  when:
    -r|-R|--recursive: {set: {recurses: true}}
unlink: {effect: destroy, operands: write...}
rmdir: {effect: write, other_options: plain, flags: -p|--parents, operands: write...}
trash trash-put: {effect: write, other_options: plain, operands: write..., set: {recurses: true}}
rimraf: {effect: destroy, other_options: plain, operands: write..., set: {recurses: true}}
scp:
  effect: write
  other_options: plain
  values: -c -F -i -J -l -P -X
  takes: {setting: -o}
  scripts: -S -D
  operands: read... target
  when:
    -r: {set: {recurses: true, follows_links: true}}
rsync:
  effect: write
  other_options: plain
  values: >-
    -B|--block-size -M|--remote-option -T|--temp-dir --bwlimit --chmod --chown --max-size --min-size --port
    --timeout --contimeout --compare-dest --copy-dest --link-dest --max-delete --out-format --partial-dir --suffix
  writes: --backup-dir --log-file --write-batch --only-write-batch
  scripts: -e|--rsh --rsync-path
  names: --include
  takes: {file: --exclude-from --files-from --include-from --read-batch, exclude: --exclude, regex: -f|--filter}
  operands: read... target
  set: {dialect: rsync}
  when:
    -d|--dirs: {set: {recurses: true, depth: 1}}
    -r|--recursive -a|--archive --files-from: {set: {recurses: true, depth: 4096}}
    -L|--copy-links --copy-unsafe-links -k|--copy-dirlinks: {set: {follows_links: true}}
    --exclude-from --files-from --include-from --max-size --min-size -C|--cvs-exclude -F: {set: {exact: false}}
    --delete|--del --delete-before --delete-during --delete-delay --delete-after --delete-excluded:
      {effect: destroy, set: {clears: true}}
    --remove-source-files: {effect: destroy, edits: true}
    -n|--dry-run --list-only: {effect: read, dry_run: true, set: {recurses: false}}

rclone:
  other_options: plain
  values: --config --transfers --checkers --bwlimit --include --exclude -f|--filter
  subcommands:
    copy copyto: {effect: write, operands: read target, set: {recurses: true, merges: true, exact: false}}
    sync: {effect: destroy, operands: read target, set: {recurses: true, merges: true, clears: true, exact: false}}
    move moveto: {effect: destroy, operands: edit target, set: {recurses: true, merges: true, exact: false}}
    delete purge: {effect: destroy, operands: write, set: {recurses: true, exact: false}}

# Packing.
tar|gtar bsdtar:
  other_options: plain
  style: bundled
  flags: -z|--gzip -j|--bzip2 -J|--xz -v|--verbose
  values: >-
    -b|--blocking-factor -H|--format -K|--starting-file -L|--tape-length -N|--newer -V|--label --group --mode --mtime --owner
    --strip-components --transform|--xform --sort --exclude-tag --newer-mtime
  writes: -g|--listed-incremental --index-file --volno-file
  takes: {archive: -f|--file, setting: --checkpoint-action, file: -T|--files-from -X|--exclude-from, exclude: --exclude}
  directory: -C|--directory
  scripts: -F|--info-script|--new-volume-script -I|--use-compress-program --rmt-command --rsh-command --to-command
  set: {dialect: tar}
  when:
    -t|--list -d|--diff|--compare: {effect: read}
    -c|--create -r|--append -u|--update: {effect: write, operands: read..., set: {recurses: true}}
    -x|--extract|--get: {effect: write, operands: write..., edits: true, set: {recurses: true, exact: false}}
    -O|--to-stdout --to-command: {operands: maybe..., edits: false, set: {recurses: false}}
    --remove-files: {effect: destroy, operands: edit...}
    -h|--dereference: {set: {follows_links: true}}
    -X --exclude-from --exclude-vcs-ignores --exclude-tag -N --newer --newer-mtime --no-recursion: {set: {exact: false}}
    # These change what a pattern matches.
    --anchored --no-wildcards --no-wildcards-match-slash: {set: {dialect: plain, exact: false}}
jar:
  style: bundled
  other_options: plain
  values: -e|--main-class --release
  reads: -m|--manifest
  takes: {archive: -f|--file}
  directory: -C
  when:
    -t|--list: {effect: read}
    -c|--create -u|--update: {effect: write, operands: read..., set: {recurses: true}}
    -x|--extract: {effect: write, operands: write..., edits: true}
pax:
  effect: write
  flags: -r -w -a -k -l -u -v -z
  values: -b -o -p -s -x
  takes: {archive: -f}
  operands: text...
  when:
    -w: {operands: read..., set: {recurses: true, exact: false}}
    -r&-w: {operands: read... write}
# Python's modules of these names.
zipfile tarfile:
  when:
    -l|--list -t|--test: {effect: read, operands: read}
    -c|--create: {effect: write, operands: write read..., set: {recurses: true}}
    -e|--extract: {effect: write, operands: read write}
zip:
  effect: write
  other_options: plain
  values: -b|--temp-path -n|--suffixes -P|--password -t|--from-date -Z|--compression-method -s|--split-size
  writes: -O|--out
  scripts: --unzip-command
  names: -i|--include
  takes: {exclude: -x|--exclude}
  lists: -i -x
  operands: write read...
  set: {dialect: zip, follows_links: true}
  when:
    -r|--recurse-paths -@|--names-stdin: {set: {recurses: true}}
    -y|--symlinks: {set: {follows_links: false}}
    -m|--move: {effect: destroy, edits: true}
