# Programs that list, change and pack files. A `g` before a name is GNU's program on macOS.
# Where an option takes a value in GNU's program and none in BSD's, or the reverse, it is listed as
# a flag: a value taken for a file is harmless, and a file taken for a value is not.

# Listing.
ls|gls:
  effect: read
  other_options: plain
  flags: >-
    -a|--all -A|--almost-all -d|--directory -h|--human-readable -i|--inode -L|--dereference -n|--numeric-uid-gid
    -r|--reverse -R|--recursive -s|--size
  values: -I|--ignore --hide -T|--tabsize -w|--width --block-size --format --indicator-style --quoting-style --sort --time --time-style
  attached: --color --classify --hyperlink
  operands: tree...
  prints: paths
  set: {recurses: true, depth: 1, skips_hidden: true}
  when:
    -A -a -f: {set: {skips_hidden: false}}
    -R: {set: {depth: 256}}
    -d: {set: {recurses: false}}
    -a -f -g -i -l -m -n -o -R -s --all --format --full-time --recursive: {prints: text}
dir vdir exa eza lsd:
  effect: read
  other_options: plain
  flags: -a|--all -A|--almost-all -R|--recurse|--recursive -T|--tree
  values: -I|--ignore-glob --level --depth --sort --time-style
  operands: tree...
  set: {recurses: true, depth: 1, skips_hidden: true}
  when:
    -a -A: {set: {skips_hidden: false}}
    -R -T: {set: {depth: 256}}
du|gdu:
  effect: read
  other_options: plain
  flags: -a|--all -c|--total -h|--human-readable -s|--summarize
  values: -B|--block-size -d|--max-depth -I -t|--threshold --exclude --time-style
  reads: --files0-from -X|--exclude-from
  operands: tree...
  when:
    -a: {prints: paths, set: {recurses: true, exact: false}}
    --files0-from -L --dereference: {prints: text}
df|gdf duf: {effect: read, other_options: plain, values: -B|--block-size -t|--type -x|--exclude-type, operands: tree...}
dust: {effect: read, other_options: plain, values: -d|--depth -n|--number-of-lines -X|--ignore-directory -e|--filter, operands: tree...}
stat|gstat: {effect: read, other_options: plain, flags: -L|--dereference, values: -c|--format --printf --cached, operands: tree...}
tree:
  effect: read
  other_options: plain
  values: -H -I -L -P -T --charset --filelimit --sort --timefmt
  reads: --gitfile --hintro --houtro --infofile
  writes: -o
  operands: tree...
  set: {recurses: true, skips_hidden: true}
  when:
    -a: {set: {skips_hidden: false}}
    # It leaves a listing in each folder.
    -R: {effect: write}
    --fromfile --fromtabfile: {operands: read...}
realpath|grealpath readlink|greadlink: {effect: read, other_options: plain, values: --relative-to --relative-base, operands: tree...}
basename: {effect: read, other_options: plain, flags: -a|--multiple -z|--zero, values: -s|--suffix, operands: text..., prints: name}
dirname: {effect: read, other_options: plain, operands: text..., prints: folder}
cygpath wslpath: {effect: read, other_options: plain, operands: text..., prints: operands}
pathchk: {effect: read, other_options: plain, operands: text...}
lsattr getfacl namei mountpoint mdls: {effect: read, other_options: plain, operands: tree...}
locate|plocate|mlocate mdfind: {effect: read, other_options: plain, operands: text...}
file:
  set: {only_names: true}
  effect: read
  other_options: plain
  flags: -b|--brief -C|--compile -i|--mime -L|--dereference
  values: -e|--exclude --exclude-quiet -F|--separator -P|--parameter
  reads: -f|--files-from -m|--magic-file
  operands: read...
  when: {-C --compile: {effect: write}}
md5sum|gmd5sum sha1sum sha224sum sha256sum|gsha256sum sha384sum sha512sum b2sum b3sum cksum shasum sum xxhsum:
  set: {only_names: true}
  effect: read
  other_options: plain
  flags: -c|--check
  values: -a|--algorithm -l|--length
  operands: read...
md5 sha1 sha256 sha512: {set: {only_names: true}, effect: read, other_options: plain, values: -c -s, operands: read...}
cloc scc tokei:
  effect: read
  flags: --by-file --json --csv --quiet --files --compact --hidden --no-cocomo
  values: -e|--exclude --exclude-dir --exclude-ext --include-lang --include-ext -s|--sort -t|--types
  operands: tree...

# Making and changing.
mktemp|gmktemp:
  {effect: write, flags: -d|--directory -q|--quiet -t -u|--dry-run, values: -p --suffix, attached: --tmpdir, operands: text, prints: word}
ln|gln link:
  effect: write
  other_options: plain
  flags: -f|--force -n|--no-dereference -r|--relative -s|--symbolic -T|--no-target-directory -v|--verbose
  values: -S|--suffix
  writes: -t|--target-directory
  operands: read... target
  # A link to a folder gives all that is in it another name.
  set: {recurses: true, exact: false}
  when:
    -t --target-directory: {operands: read...}
install|ginstall:
  effect: write
  other_options: plain
  flags: -d|--directory -s|--strip
  values: -g|--group -m|--mode -o|--owner -S|--suffix
  writes: -t|--target-directory
  scripts: --strip-program
  operands: read... target
  when:
    -t --target-directory: {operands: read...}
    -d --directory: {operands: write...}
mkdir|gmkdir mkfifo: {effect: write, other_options: plain, flags: -p|--parents -v|--verbose, values: -m|--mode, operands: write...}
mknod: {effect: write, values: -m|--mode, operands: write text...}
touch|gtouch: {effect: write, other_options: plain, flags: -c|--no-create, values: -A -d|--date -r|--reference -t --time, operands: write...}
shred|gshred srm wipe:
  effect: destroy
  other_options: plain
  flags: -f|--force -u|--remove -z|--zero
  values: -n|--iterations -s|--size --random-source
  operands: write...
truncate|gtruncate: {effect: destroy, other_options: plain, flags: -c|--no-create, values: -r|--reference -s|--size, operands: write...}
fallocate:
  effect: write
  flags: -c|--collapse-range -n|--keep-size -p|--punch-hole -z|--zero-range
  values: -l|--length -o|--offset
  operands: write...
  when: {-c -p -z: {effect: destroy}}
chmod|gchmod:
  effect: write
  other_options: plain
  flags: -c|--changes -f|--silent|--quiet -R|--recursive -v|--verbose
  values: --reference
  operands: text write...
  when:
    # `chmod -x FILE` has its mode where an option would be.
    --reference -r -w -x: {operands: write...}
    -R: {set: {recurses: true}}
chown|gchown chgrp chcon chflags:
  effect: write
  other_options: plain
  flags: -c|--changes -f|--silent|--quiet -h|--no-dereference -R|--recursive -v|--verbose
  values: --from --reference
  operands: text write...
  when:
    --reference: {operands: write...}
    -R: {set: {recurses: true}}
# Its mode may look like an option (`-i`), so every operand may be a file.
chattr: {effect: write, other_options: plain, values: -p -v, operands: write...}
setfacl: {effect: write, other_options: plain, values: -m|--modify -x|--remove --set, reads: -M|--modify-file -X|--remove-file --restore, operands: write...}
xattr: {effect: read, flags: -l -p -r -s -v -x, operands: tree..., when: {-c: {effect: write, operands: write...}, -d: {effect: write, operands: text write...}, -w: {effect: write, operands: text text write...}}}
# Perl's `rename` runs its expression, even for a dry run.
rename: {effect: write, flags: -f|--force -n|--no-act -v|--verbose, operands: text edit...}
dd|gdd: {effect: read, operands: keyed..., when: {operand=of=*: {effect: destroy}}}
tee|gtee sponge: {effect: write, other_options: plain, flags: -a|--append -i|--ignore-interrupts, operands: write...}
split|gsplit:
  effect: write
  other_options: plain
  values: -a|--suffix-length -b|--bytes -C|--line-bytes -l|--lines -n|--number -p -t|--separator --additional-suffix
  scripts: --filter
  operands: read write
csplit|gcsplit: {effect: write, other_options: plain, values: -b|--suffix-format -n|--digits, writes: -f|--prefix, operands: read text...}
sync: {effect: read, other_options: plain, operands: text...}
apply_patch|applypatch: {effect: write, operands: patch, stdin: patch}
patch|gpatch:
  effect: write
  other_options: plain
  flags: -f|--force -N|--forward -R|--reverse -s|--silent|--quiet --dry-run|--check|-C
  values: -B|--prefix -D|--ifdef -F|--fuzz -g|--get -p|--strip -V|--version-control -Y|--basename-prefix -z|--suffix
  reads: -i|--input
  writes: -o|--output -r|--reject-file
  directory: -d|--directory
  operands: edit read
  when: {--dry-run: {effect: read, dry_run: true, operands: read read}}

# Packing and unpacking.
gzip gunzip pigz unpigz bzip2 bunzip2 pbzip2 xz unxz lzma unlzma lzip zstd unzstd brotli compress uncompress:
  effect: write
  flags: >-
    -c|--stdout|--to-stdout -d|--decompress|--uncompress -f|--force -k|--keep -l|--list -n|--no-name -q|--quiet
    -r|--recursive -t|--test -v|--verbose -z|--compress --best --fast
  values: -S|--suffix -T|--threads
  writes: -o|--output
  operands: edit...
  when:
    -r: {set: {recurses: true}}
    -c --stdout --to-stdout -l --list -t --test: {effect: read, operands: read...}
    # The last mode wins.
    -l&-d -l&-z -t&-d -t&-z: {effect: write, operands: edit...}
lz4 unlz4: {effect: write, other_options: plain, operands: read write, when: {-m --multiple: {operands: edit...}}}
zcat|gzcat bzcat xzcat lzcat zstdcat lz4cat zless zmore bzless xzless zipinfo zcmp zdiff:
  {effect: read, flags: -f|--force -h -l -q|--quiet -t -v, operands: read..., when: {-r|--recursive: {set: {recurses: true}}}}
unzip:
  effect: write
  flags: -a -c -j -l -n -o -p -q -t -u -v -Z
  values: -P -x
  directory: -d
  operands: archive text...
  edits: true
  # After the names of members, an option is one more name.
  when: {-c -l -p -t -v -Z: {effect: read, edits: false}, operands>1: {effect: write}}
7z|7za|7zr|7zz:
  style: words
  subcommands:
    a u: {effect: write, other_options: plain, style: words, operands: write read..., set: {recurses: true, exact: false}}
    d rn: {effect: write, other_options: plain, style: words, operands: edit text...}
    e x: {effect: write, other_options: plain, style: words, operands: read text...}
    l t: {effect: read, style: words, flags: -slt -ba, operands: read text...}
unrar: {subcommands: {e x: {effect: write, operands: read maybe...}, l v t p: {effect: read, operands: read text...}}}
cpio:
  effect: write
  flags: -i|--extract -o|--create -p|--pass-through -t|--list -d|--make-directories -m -u -v|--verbose
  values: -H|--format -R|--owner
  reads: -E|--pattern-file -I
  writes: -F|--file -O
  directory: -D|--directory
  scripts: --rsh-command
  operands: write
  # Like `tar -T -`, it packs or copies the paths on its input.
  when:
    -o: {operands: read..., set: {dialect: tar, recurses: true}}
    -p: {operands: read... write, set: {dialect: tar, recurses: true}}
