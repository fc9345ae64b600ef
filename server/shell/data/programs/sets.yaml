# Programs that work on whole sets of files.

scp: {values: -c -F -i -J -l -P, takes: {setting: -o}, scripts: -S, operands: read... target}
rsync:
  values: -B -f --filter -M -T --bwlimit --chmod --chown --exclude --include --max-size --min-size --port --rsync-path --timeout
  reads: --exclude-from --files-from --include-from
  writes: --backup-dir --log-file --write-batch
  scripts: -e --rsh
  operands: read... target
find gfind:
  style: words
  values: -regex -iregex -regextype -lname -ilname -type -xtype -maxdepth -mindepth -size -perm -user -group -uid -gid -links -inum -samefile -fstype -mtime -mmin -atime -amin -ctime -cmin -Btime -Bmin -used -newer -anewer -cnewer -newermt -newerat -newerct -newerBt -printf -D
  names: -name -iname -path -ipath -wholename -iwholename
  reads: -files0-from
  writes: -fprint -fprint0 -fprintf -fls
  commands: -exec -execdir -ok -okdir
  operands: tree...
  prints: paths
  when:
    -printf -ls: {prints: text}
    -delete: {edits: true, prints: paths}
fd fdfind:
  values: -c --color -d --max-depth --min-depth -e --extension -E --exclude -j --threads -o --owner -S --size -t --type --changed-before --changed-within --max-results
  directory: --base-directory
  commands: -x --exec -X --exec-batch
  operands: text tree...
  prints: paths
  when:
    -l --list-details --format: {prints: text}
cp gcp:
  values: -S --suffix
  writes: -t --target-directory
  operands: read... target
  when:
    -t --target-directory: {operands: read...}
mv gmv:
  values: -S --suffix
  writes: -t --target-directory
  operands: edit... target
  when:
    -t --target-directory: {operands: edit...}
rm rmdir unlink trash rimraf: {operands: write...}
tar gtar bsdtar:
  style: bundled
  values: -b -H --format -K -L -N --newer -V --exclude --group --mode --mtime --owner --strip-components --transform --xform
  reads: -T --files-from -X --exclude-from
  takes: {archive: -f --file, setting: --checkpoint-action}
  directory: -C --directory
  scripts: -F --info-script --new-volume-script -I --use-compress-program --rsh-command --to-command
  when:
    -c --create -r --append -u --update: {operands: read...}
    -x --extract --get: {operands: write..., edits: true}
    -O --to-stdout --to-command: {operands: maybe..., edits: false}
zip:
  values: -b -i -n -P -t -x
  writes: -O --out
  scripts: --unzip-command
  operands: write read...
grep egrep fgrep ggrep zgrep bzgrep xzgrep:
  flags: -E -F -G -i -P -v -w -x -z
  values: -e --regexp -m --max-count -A --after-context -B --before-context -C --context -d --directories -D --devices --binary-files --exclude --exclude-dir --group-separator --label
  attached: --color --colour
  reads: -f --file --exclude-from
  names: --include
  operands: text read...
  prints: input
  when:
    -e --regexp -f --file: {operands: read...}
    -l --files-with-matches -L --files-without-match: {prints: paths}
rg:
  flags: -F -i -S -v -w -x
  values: -e --regexp -m --max-count -A --after-context -B --before-context -C --context -d --max-depth -E --encoding -j --threads -M --max-columns -r --replace -t --type -T --type-not --color --colors --context-separator --engine --max-filesize --path-separator --pre-glob --sort --sortr --type-add --type-clear
  reads: -f --file --ignore-file
  scripts: --pre --hostname-bin
  names: -g --glob --iglob
  operands: text read...
  prints: input
  when:
    -e --regexp -f --file: {operands: read...}
    -r --replace: {prints: text}
    -l --files-with-matches --files-without-match: {prints: paths}
    --files: {operands: tree..., prints: paths}
ag ack: {values: -A -B -C -G -m --ignore --ignore-dir, scripts: --pager, operands: text read...}
diff colordiff sdiff diff3:
  values: -C -D -F -I --ignore-matching-lines -L --label -S -U -W --width -x --exclude
  reads: -X --exclude-from --from-file --to-file
  scripts: --diff-program
  operands: read...
