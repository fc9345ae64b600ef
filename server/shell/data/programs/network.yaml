# Programs that reach other machines, and database clients.
curl:
  values: -A --user-agent -b --cookie -C --continue-at -e --referer -E --cert -m --max-time -r --range -u --user -U -w --write-out -x --proxy -X --request -y -Y -z --cacert --connect-timeout --data-raw --form-string --key --limit-rate --max-redirs --proto --resolve --retry --retry-delay --unix-socket
  takes: {url: --url}
  operands: url...
  reads: -K --config -T --upload-file --netrc-file
  writes: -o --output -c --cookie-jar -D --dump-header --etag-save --libcurl --output-dir --stderr --trace --trace-ascii
  uploads: -d --data --data-ascii --data-binary --data-urlencode -F --form -H --header --json --url-query --variable
  prints: download
wget:
  values: -A -e -l -R -t --tries -T --timeout -U --user-agent -w --header --post-data --user --password
  reads: -i --input-file --body-file --config --post-file
  writes: -O --output-document -o --output-file -a --append-output -P --directory-prefix --save-cookies
  scripts: --use-askpass
  prints: download
http https xh fetch aria2c: {writes: -o --output, prints: download}
nc ncat netcat: {values: -p -s -w, writes: -o, scripts: -c --sh-exec -e --exec, prints: download}
ssh autossh:
  wrapper: launcher
  flags: -4 -6 -a -A -C -f -g -G -k -K -M -n -N -q -s -t -T -v -V -x -X -y -Y
  values: -b -B -c -D -e -F -i -I -J -l -L -m -O -p -P -Q -R -S -w -W
  takes: {setting: -o}
  writes: -E
  operands: text line
  stdin: script
openssl: {style: words, reads: -in, writes: -out -keyout}
systemctl: {flags: -q --now --system --user, harmless: --no-pager, values: -H --host -M --machine, subcommands: {}}
psql: {values: -c --command -d --dbname -h --host -p --port -U --username -v, reads: -f --file, writes: -L -o --output}
mysql mariadb: {values: -D --database -e --execute -h --host -P --port -u --user, attached: -p --password, writes: --tee}
sqlite3 duckdb: {style: words, values: -c -cmd -separator, reads: -init, operands: read text...}
