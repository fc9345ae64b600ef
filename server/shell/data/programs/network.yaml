# Programs that reach other machines, and database clients.

# The web. Whatever fetches a URL can send data in it, so none is only a `read`.
curl:
  about: -V -h
  effect: write
  other_options: plain
  flags: >-
    -4|--ipv4 -6|--ipv6 -f|--fail -g|--globoff -G|--get -i|--include|--show-headers -I|--head -J|--remote-header-name
    -k|--insecure -L|--location -n|--netrc -N|--no-buffer -O|--remote-name -p|--proxytunnel -q|--disable -s|--silent
    -S|--show-error -v|--verbose -Z|--parallel --compressed --create-dirs --fail-with-body --http1.1 --http2 --location-trusted
    --no-progress-meter --path-as-is --progress-bar --remote-name-all --tlsv1.2 --tlsv1.3
  values: >-
    -A|--user-agent -b|--cookie -C|--continue-at -e|--referer -E|--cert -m|--max-time -P|--ftp-port -Q|--quote -r|--range
    -t|--telnet-option -u|--user -U|--proxy-user -w|--write-out -X|--request -y|--speed-time -Y|--speed-limit -z|--time-cond
    --abstract-unix-socket --aws-sigv4 --cacert --capath --cert-type --ciphers --connect-timeout --data-raw --etag-compare
    --expect100-timeout --form-string --interface --keepalive-time --key --key-type --limit-rate --local-port --mail-auth
    --mail-from --mail-rcpt --max-filesize --max-redirs --noproxy --oauth2-bearer --parallel-max --pass --pinnedpubkey --proto
    --proto-default --proto-redir --proxy-cacert --proxy-cert --proxy-header --proxy-key --rate --request-target --retry
    --retry-delay --retry-max-time --tls-max --unix-socket
  takes:
    url: --url --doh-url -x|--proxy --preproxy --proxy1.0
    host: --connect-to --resolve --dns-servers --socks4 --socks4a --socks5 --socks5-hostname
    urls: -K|--config
  reads: -T|--upload-file --netrc-file
  writes: -o|--output -c|--cookie-jar -D|--dump-header --alt-svc --etag-save --hsts --libcurl --output-dir --stderr --trace --trace-ascii
  uploads: -d|--data --data-ascii --data-binary --data-urlencode -F|--form -H|--header --json --url-query --variable
  operands: url...
  prints: download
  when:
    -d --data-ascii --data-binary --data-raw --data-urlencode -F --form-string --json: {also: -X POST}
    -T: {also: -X PUT}
    -G -X: {also: ""}
wget|wget2:
  about: -V -h
  effect: write
  other_options: plain
  flags: -c|--continue -m|--mirror -N|--timestamping -q|--quiet -r|--recursive -S|--server-response -v|--verbose --no-check-certificate --spider
  values: >-
    -A|--accept -D|--domains -I|--include-directories -l|--level -n -Q|--quota -R|--reject -t|--tries -T|--timeout -U|--user-agent
    -w|--wait -X|--exclude-directories --body-data --ca-certificate --certificate --connect-timeout --cut-dirs --exclude-domains
    --header --http-password --http-user --limit-rate --load-cookies --max-redirect --method --password --post-data --private-key
    --progress --proxy-password --proxy-user --read-timeout --referer --user --waitretry
  takes: {url: -B|--base, urls: -i|--input-file --config, setting: -e|--execute}
  reads: --body-file --post-file
  writes: -O|--output-document -o|--output-file -a|--append-output -P|--directory-prefix --save-cookies
  scripts: --use-askpass
  operands: url...
  prints: download
# The URL follows any method, and the items after it may name files.
http|https xh|xhs curlie:
  effect: write
  other_options: plain
  flags: -b|--body -d|--download -f|--form -F|--follow -h|--headers -I|--ignore-stdin -j|--json -v|--verbose --check-status --offline
  values: -a|--auth -A|--auth-type -p|--print -s|--style --cert --cert-key --pretty --raw --session --timeout --verify
  takes: {remote: --proxy}
  writes: -o|--output
  operands: url upload...
  prints: download
  subcommands:
    GET|get POST|post PUT|put PATCH|patch DELETE|delete HEAD|head OPTIONS|options: {effect: write, operands: url upload..., prints: download}
aria2c:
  effect: write
  other_options: plain
  values: -j|--max-concurrent-downloads -k|--min-split-size -s|--split -U|--user-agent -x|--max-connection-per-server --header --referer
  takes: {url: --all-proxy --http-proxy --https-proxy, urls: -i|--input-file}
  writes: -o|--out -d|--dir -l|--log
  scripts: --on-download-complete --on-download-error --on-download-start
  operands: url...
  prints: download
fetch axel: {effect: write, other_options: plain, values: -n -T -U -H, writes: -o|--output, operands: url..., prints: download}
lynx w3m links elinks: {style: words, effect: write, flags: -dump -source, values: -width -cols -T, operands: url..., prints: download}
websocat wscat: {effect: write, values: -H|--header -x|--execute, takes: {url: -c|--connect}, operands: url..., prints: download}
ab hey wrk: {effect: write, other_options: plain, values: -c -d -H -m -n -q -t -T -z, reads: -p -D -s, operands: url}
grpcurl:
  style: words
  effect: write
  flags: -insecure -plaintext -v
  values: -authority -cacert -cert -connect-timeout -d -format -H -import-path -key -max-time -proto -protoset -rpc-header
  operands: host text...

# Sockets.
nc|netcat|ncat:
  effect: write
  other_options: plain
  flags: -4 -6 -k|--keep-open -l|--listen -n|--nodns -N -u|--udp -v|--verbose -U|--unixsock -z --ssl
  values: -i -I -O -p|--source-port -P -q -s|--source -T -w|--wait -W -X --proxy-auth --proxy-type
  takes: {host: -x --proxy}
  writes: -o|--output
  scripts: -c|--sh-exec -e|--exec
  operands: host text...
  prints: download
  when: {-l -U: {operands: text...}}
socat: {style: words, effect: write, other_options: plain, values: -b -t -T, writes: -lf, operands: host host, prints: download}
telnet ftp tftp: {effect: write, other_options: plain, values: -b -e -l -P, operands: host text..., prints: download}
lftp: {effect: write, values: -c -e -p -u, reads: -f, operands: host}

# Other machines' shells.
ssh|autossh:
  about: -V
  dialect: login
  wrapper: launcher
  flags: -4 -6 -a -A -C -f -g -G -k -K -M -n -N -q -s -t -T -v -V -x -X -y -Y
  values: -b -B -c -D -e -F -i -I -l -m -O -p -P -Q -S -w
  takes: {setting: -o, host: -J -L -R -W}
  writes: -E
  operands: host line
  stdin: script
mosh: {wrapper: launcher, values: -p|--port, scripts: --ssh --server, operands: host command}
sftp: {effect: write, values: -B -c -F -i -l -P -R -s, takes: {setting: -o, host: -J}, reads: -b, scripts: -D -S, operands: url}
sshfs: {effect: write, values: -F -p, takes: {setting: -o}, operands: remote text}
ssh-copy-id: {effect: write, flags: -f -n, values: -F -i -p, takes: {setting: -o}, operands: host}
ssh-keyscan: {effect: read, flags: -4 -6 -H -v, values: -p -t -T, reads: -f, operands: host...}
ssh-add: {effect: write, flags: -d -D -l -L -q, values: -t, operands: text..., when: {-l -L: {effect: read}}}
ssh-keygen: {effect: write, other_options: plain, values: -b -C -E -f -F -N -P -R -t, operands: text...}

# Looking hosts up.
ping|ping6 traceroute|traceroute6 tracepath mtr:
  {effect: read, other_options: plain, values: -c|--report-cycles -i -I -l -m -p -q -s -t -w -W, operands: host...}
dig drill delv:
  {effect: read, other_options: plain, values: -b -c -k -p -t -y, takes: {host: -q -x}, reads: -f, operands: host...}
host nslookup: {effect: read, other_options: plain, values: -c -N -R -t -W, operands: host...}
whois: {effect: read, other_options: plain, values: -p|--port, takes: {host: -h|--host}, operands: text...}
nmap: {style: words, effect: write, values: -p -e --script --top-ports, reads: -iL, writes: -oA -oG -oN -oX, operands: host...}

openssl:
  style: words
  other_options: plain
  values: -subj -days -CAfile
  takes: {parts: -pass -passin -passout -password}
  reads: -in
  writes: -out -keyout -writerand
  # These load code, or write a file beside the authority's.
  when: {-engine -provider -provider-path -CAcreateserial -CAserial: {effect: unknown}}
  subcommands:
    s_client s_time: {style: words, effect: write, values: -servername -starttls -cert -key, takes: {host: -connect -host -proxy}, operands: host, prints: download}
    dgst md5 sha1 sha256 sha512: {style: words, effect: read, operands: read...}
    x509 crl verify version rand list: {style: words, effect: read, operands: text...}
    rsa ec pkey pkcs8 pkcs12: {style: words, effect: secret, operands: text...}
    req genrsa genpkey ecparam enc base64: {style: words, effect: write, operands: text...}

systemctl:
  flags: -a|--all -f|--force -l|--full -q|--quiet --failed --no-block --no-legend --now --system
  harmless: --no-pager --user
  values: -M|--machine -n|--lines -o|--output -p|--property -s|--signal -t|--type --state
  takes: {host: -H|--host}
  subcommands:
    status show cat help get-default is-* list-*: {effect: read, operands: text...}
    show-environment: {effect: secret}
    start stop restart try-restart reload reload-or-restart kill enable disable reenable mask unmask daemon-reload reset-failed edit set-*:
      {effect: write, operands: text...}
    clean: {effect: destroy, operands: text...}

# Databases. What a client does is up to its SQL, so none has an effect.
psql pgcli:
  about: -V
  language: console
  flags: -A|--no-align -l|--list -q|--quiet -t|--tuples-only -w|--no-password -W|--password -x|--expanded -X|--no-psqlrc -1|--single-transaction --csv
  values: -F|--field-separator -p|--port -P|--pset -R|--record-separator -U|--username -v|--set|--variable
  takes: {host: -h|--host, remote: -d|--dbname, code: -c|--command}
  reads: -f|--file
  writes: -L|--log-file -o|--output
  operands: remote text...
# It prints the hashes of the roles' passwords.
pg_dumpall:
  effect: secret
  other_options: plain
  values: -p|--port -U|--username
  takes: {host: -h|--host, remote: -d|--dbname}
  writes: -f|--file
pg_dump pg_isready:
  effect: read
  other_options: plain
  values: -F|--format -j|--jobs -n|--schema -p|--port -t|--table -T|--exclude-table -U|--username
  takes: {host: -h|--host, remote: -d|--dbname}
  writes: -f|--file
  operands: remote
pg_restore:
  effect: write
  other_options: plain
  values: -F|--format -j|--jobs -n|--schema -p|--port -t|--table -U|--username
  takes: {host: -h|--host, remote: -d|--dbname}
  writes: -f|--file
  operands: read
  when: {-c|--clean: {effect: destroy}}
createdb createuser: {effect: write, other_options: plain, values: -O|--owner -p|--port -T|--template -U|--username, takes: {host: -h|--host}, operands: text...}
dropdb dropuser: {effect: destroy, other_options: plain, values: -p|--port -U|--username, takes: {host: -h|--host}, operands: text...}
mysql|mariadb mycli mysqladmin:
  language: console
  flags: -B|--batch -N|--skip-column-names -s|--silent -t|--table -v|--verbose
  values: -D|--database -P|--port -S|--socket -u|--user --defaults-file --defaults-extra-file
  takes: {host: -h|--host, code: -e|--execute}
  attached: -p|--password
  writes: --tee
  operands: text...
mysqldump|mariadb-dump:
  effect: read
  other_options: plain
  values: -P|--port -S|--socket -u|--user -w|--where
  takes: {host: -h|--host}
  attached: -p|--password
  writes: -r|--result-file -T|--tab --log-error
  operands: text...
  when:
    -F|--flush-logs --init-command --plugin-dir --defaults-file --defaults-extra-file: {effect: unknown}
    --delete-master-logs --delete-source-logs: {effect: destroy}
sqlite3 duckdb: {about: -version, style: words, language: console, values: -newline -nullvalue -separator, takes: {code: -c -cmd}, reads: -init, operands: read code...}
redis-cli|valkey-cli: {values: -a|--pass -i -n -p -r -s --pattern --user, takes: {host: -h, url: -u}, reads: --eval, writes: --rdb, operands: text...}
mongosh|mongo:
  language: other
  values: -p|--password -u|--username --authenticationDatabase --port
  takes: {host: --host, code: --eval}
  reads: -f|--file
  operands: remote read...
clickhouse-client: {values: -d|--database -q|--query -u|--user --password --port, takes: {host: -h|--host}, reads: --queries-file, operands: text...}
sqlcmd: {values: -d -P -q -Q -U, takes: {host: -S}, reads: -i, writes: -o, operands: text...}
