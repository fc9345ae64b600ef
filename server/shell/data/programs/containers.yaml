# Containers and clusters.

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
