# Programs that reach other machines, containers, clusters and databases.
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
scp: {values: -c -F -i -J -l -P, takes: {setting: -o}, scripts: -S, operands: read... target}
rsync:
  values: -B -f --filter -M -T --bwlimit --chmod --chown --exclude --include --max-size --min-size --port --rsync-path --timeout
  reads: --exclude-from --files-from --include-from
  writes: --backup-dir --log-file --write-batch
  scripts: -e --rsh
  operands: read... target
openssl: {style: words, reads: -in, writes: -out -keyout}
gh:
  values: -R --repo
  subcommands:
    api: {values: -f --raw-field -H --header -q --jq -t --template -X --method, reads: --input, uploads: -F --field}
    pr issue discussion: {values: -b --body -q --jq -R --repo -t --title --json, reads: -F --body-file}
    release:
      values: -R --repo
      subcommands:
        create upload edit: {values: -n --notes -R --repo -t --title --target, reads: -F --notes-file, operands: text read...}
        download: {values: -p --pattern -R --repo, writes: -D --dir -O --output}
    run:
      values: -R --repo
      subcommands:
        download: {values: -n --name -p --pattern -R --repo, writes: -D --dir}
    gist:
      subcommands:
        create new: {values: -d --desc -f --filename, operands: read...}
docker podman nerdctl:
  flags: -D --debug --tls --tlsverify
  values: -c --context -H --host -l --log-level --config --tlscacert --tlscert --tlskey
  subcommands:
    run exec create: &container
      wrapper: launcher
      flags: -d -i -P -q -t -T --build --detach --init --interactive --no-deps --no-TTY --privileged --read-only --rm --service-ports --tty
      values: -a -c -e --env -h --hostname -l --label -m --memory -p --publish -u --user -v --volume -w --workdir --add-host --cap-add --cap-drop --cpus --device --dns --env-file --gpus --group-add --index --ipc --link --mount --name --net --network --pid --platform --pull --restart --runtime --security-opt --shm-size --tmpfs --ulimit --userns --volumes-from
      takes: {entrypoint: --entrypoint}
      operands: text command
    container: {subcommands: {run exec create: *container}}
    compose: &compose
      flags: --compatibility --dry-run
      values: -f --file -p --project-name --ansi --env-file --profile --progress --project-directory
      subcommands: {run exec: *container}
    cp: {operands: read target}
    save export: {writes: -o --output}
docker-compose podman-compose: *compose
kubectl oc:
  flags: --insecure-skip-tls-verify
  values: -n --namespace -s --server -v --as --as-group --cluster --context --kubeconfig --request-timeout --token --user
  subcommands:
    exec run debug rsh:
      wrapper: launcher
      flags: -i -q -t --rm --stdin --tty
      values: -c --container -n --namespace --context --env --image --kubeconfig --restart --target
      operands: text command
    apply create replace delete diff: {reads: -f --filename --from-file --from-env-file}
    cp: {values: -c --container -n --namespace, operands: read target}
helm: {flags: --debug, values: -n --namespace --kube-context --kubeconfig, scripts: --post-renderer, subcommands: {}}
terraform tofu terragrunt: {style: words, directory: -chdir, subcommands: {}}
pulumi: {values: -s --stack, directory: -C --cwd, subcommands: {}}
aws: {flags: --debug --no-cli-pager --no-paginate, values: --endpoint-url --output --profile --query --region, subcommands: {}}
gcloud az: {flags: -q --quiet, values: --account --configuration --format --project --subscription, subcommands: {}}
systemctl: {flags: -q --now --system --user, harmless: --no-pager, values: -H --host -M --machine, subcommands: {}}
apt apt-get dnf yum apk brew: {flags: -q -y --quiet --yes, values: -c -o -t, subcommands: {}}
psql: {values: -c --command -d --dbname -h --host -p --port -U --username -v, reads: -f --file, writes: -L -o --output}
mysql mariadb: {values: -D --database -e --execute -h --host -P --port -u --user, attached: -p --password, writes: --tee}
sqlite3 duckdb: {style: words, values: -c -cmd -separator, reads: -init, operands: read text...}
