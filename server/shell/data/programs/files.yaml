# Programs that list, copy, change and pack files.
ls:
  values: -I --ignore --hide -T -w --width
  operands: tree...
  prints: paths
  when:
    -a -f -g -i -l -m -n -o -R -s --all --format --full-time --recursive: {prints: text}
dir vdir exa eza: {operands: tree...}
du df stat: {values: -B -d -t --exclude --format --printf, reads: --files0-from, operands: tree...}
tree: {values: -H -I -L -P -T --filelimit, writes: -o, operands: tree...}
realpath readlink dirname basename: {}
mktemp: {flags: -d -q -t -u --directory, values: -p --suffix, prints: word}
ln link:
  values: -S --suffix
  writes: -t --target-directory
  operands: read... target
  when:
    -t --target-directory: {operands: read...}
install:
  values: -g --group -m --mode -o --owner -S --suffix
  writes: -t --target-directory
  scripts: --strip-program
  operands: read... target
  when:
    -t --target-directory: {operands: read...}
    -d --directory: {operands: write...}
shred: {values: -n --iterations -s --size --random-source, operands: write...}
mkdir mkfifo: {values: -m --mode, operands: write...}
mknod: {values: -m --mode, operands: write text...}
touch: {values: -d --date -r --reference -t, operands: write...}
truncate fallocate: {values: -l --length -r --reference -s --size, operands: write...}
chmod:
  values: --reference
  operands: text write...
  when:
    --reference -r -w -x: {operands: write...}
chown chgrp chattr:
  values: --from --reference
  operands: text write...
  when:
    --reference: {operands: write...}
rename: {operands: text edit...}
dd: {operands: keyed...}
tee sponge: {operands: write...}
split:
  values: -a --suffix-length -b --bytes -C --line-bytes -l --lines -n --number -t --separator --additional-suffix
  scripts: --filter
  operands: read write
csplit: {values: -b -n, writes: -f --prefix, operands: read text...}
file: {values: -e -F -P, reads: -f --files-from -m, operands: read...}
md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum cksum shasum sum:
  values: -a --algorithm -l --length
  operands: read...
md5: {values: -s, operands: read...}
unzip: {values: -P -x, writes: -d, operands: read text...}
gzip gunzip pigz bzip2 bunzip2 xz unxz zstd unzstd lz4 compress uncompress:
  values: -S --suffix -T --threads
  writes: -o
  operands: edit...
  when:
    -c --stdout --to-stdout -l --list -t --test: {operands: read...}
zcat gzcat bzcat xzcat zstdcat zless zmore zipinfo: {operands: read...}
cpio: {values: -H --format -R, reads: -E -I, writes: -F --file -O, operands: write}
apply_patch applypatch: {operands: patch, stdin: patch}
patch:
  values: -B -D -F -p --strip -V -z
  reads: -i --input
  writes: -o --output -r --reject-file
  directory: -d --directory
  operands: edit read
