# Containers. A management command, such as `docker container rm`, means the short one where there is one.

docker podman nerdctl:
  about: -v -h
  flags: -D|--debug --tls --tlsverify
  values: -c|--context -l|--log-level --config --tlscacert --tlscert --tlskey --connection --namespace
  takes: {remote: -H|--host --url}
  subcommands:
    run create:
      effect: write
      wrapper: launcher
      flags: >-
        -d|--detach -i|--interactive -P|--publish-all -q|--quiet -t|--tty --init --no-healthcheck --oom-kill-disable --privileged --read-only --rm
        --sig-proxy --disable-content-trust --use-api-socket --replace
      values: >-
        -a|--attach -c|--cpu-shares -e|--env -h|--hostname -l|--label -m|--memory -p|--publish -u|--user -w|--workdir --net|--network
        --net-alias|--network-alias --add-host --annotation --blkio-weight --blkio-weight-device --cap-add --cap-drop --cgroup-parent --cgroupns
        --cpu-period --cpu-quota --cpu-rt-period --cpu-rt-runtime --cpus --cpuset-cpus --cpuset-mems --detach-keys --device --device-cgroup-rule
        --device-read-bps --device-read-iops --device-write-bps --device-write-iops --dns --dns-option --dns-search --domainname --env-file --expose
        --gpus --group-add --health-cmd --health-interval --health-retries --health-start-interval --health-start-period --health-timeout --ip --ip6
        --ipc --isolation --kernel-memory --label-file --link --link-local-ip --log-driver --log-opt --mac-address --memory-reservation --memory-swap
        --memory-swappiness --name --oom-score-adj --pid --pids-limit --platform --pod --pull --restart --runtime --secret --security-opt
        --shm-size --stop-signal --stop-timeout --storage-opt --sysctl --tmpfs --ulimit --userns --uts --volume-driver --volumes-from
      writes: --cidfile
      takes: {entrypoint: --entrypoint, mount: -v|--volume --mount}
      operands: image command
    exec:
      effect: write
      wrapper: launcher
      flags: -d|--detach -i|--interactive -t|--tty --privileged
      values: -e|--env -u|--user -w|--workdir --detach-keys --env-file
      operands: text command
    ps: {effect: read, flags: -a|--all -l|--latest -q|--quiet -s|--size --no-trunc, values: -f|--filter -n|--last --format}
    images: {effect: read, flags: -a|--all -q|--quiet --digests --no-trunc --tree, values: -f|--filter --format, operands: text}
    logs: &logs {effect: read, flags: -f|--follow -t|--timestamps --details --no-trunc, values: -n|--tail --since --until, operands: text...}
    inspect: &inspect
      flags: -s|--size
      values: -f|--format --type
      operands: text...
      when:
        # The whole of a container includes its environment, where credentials are often kept.
        -f=*.State*|*.NetworkSettings*|*.Mounts*|*.Id*|*.Name*|*.Image*|*.Labels* --type=image|network|volume: {effect: read}
        -f=*.Config}*|*.}*: {effect: unknown}
        -f=*Env*: {effect: secret}
    history: {effect: read, flags: -H|--human -q|--quiet --no-trunc, values: --format --platform, operands: text}
    info version events stats top port diff wait search: &look
      effect: read
      other_options: plain
      flags: -a|--all -q|--quiet -v|--verbose --no-stream --no-trunc
      values: -f --filter --format --since --until --limit
      operands: text...
    start: {effect: write, flags: -a|--attach -i|--interactive, values: --detach-keys, operands: text...}
    stop restart kill: {effect: write, values: -s|--signal -t|--timeout|--time, operands: text...}
    pause unpause rename attach update tag logout: &change {effect: write, operands: text...}
    rm: {effect: destroy, flags: -f|--force -l|--link -v|--volumes, operands: text...}
    rmi: {effect: destroy, flags: -f|--force --no-prune, values: --platform, operands: text...}
    pull push: {effect: write, flags: -a|--all-tags -q|--quiet, values: --platform, operands: image...}
    commit: {effect: write, flags: -p|--pause, values: -a|--author -c|--change, prose: -m|--message, operands: text...}
    login: {effect: write, flags: --password-stdin, values: -u|--username -p|--password, operands: host}
    cp: {effect: write, flags: -a|--archive -L|--follow-link -q|--quiet, operands: read target, set: {recurses: true}}
    save export: {effect: write, values: --platform, writes: -o|--output, operands: text...}
    load: {effect: write, flags: -q|--quiet, values: --platform, reads: -i|--input}
    import: {effect: write, values: -c|--change --platform, prose: -m|--message, operands: read text}
    build:
      effect: write
      flags: -q|--quiet --check --load --no-cache --pull --push --rm --force-rm
      values: >-
        -t|--tag -o|--output -m|--memory -c|--cpu-shares --add-host --allow --annotation --attest --build-arg --build-context --builder --cache-from --cache-to
        --call --cgroup-parent --label --network --no-cache-filter --platform --progress --provenance --sbom --shm-size --ssh --target --ulimit
      takes: {parts: --secret}
      reads: -f|--file
      writes: --iidfile --metadata-file
      operands: project
    container:
      subcommands:
        ls|list|ps: {means: docker ps}
        rm|remove: {means: docker rm}
        run: {means: docker run}
        create: {means: docker create}
        exec: {means: docker exec}
        attach: {means: docker attach}
        commit: {means: docker commit}
        cp: {means: docker cp}
        diff: {means: docker diff}
        export: {means: docker export}
        inspect: {means: docker inspect}
        kill: {means: docker kill}
        logs: {means: docker logs}
        pause: {means: docker pause}
        port: {means: docker port}
        rename: {means: docker rename}
        restart: {means: docker restart}
        start: {means: docker start}
        stats: {means: docker stats}
        stop: {means: docker stop}
        top: {means: docker top}
        unpause: {means: docker unpause}
        update: {means: docker update}
        wait: {means: docker wait}
        prune: &prune {effect: destroy, flags: -a|--all -f|--force --volumes, values: --filter --keep-storage}
    image:
      subcommands:
        ls|list: {means: docker images}
        rm|remove|rmi: {means: docker rmi}
        build: {means: docker build}
        history: {means: docker history}
        import: {means: docker import}
        load: {means: docker load}
        pull: {means: docker pull}
        push: {means: docker push}
        save: {means: docker save}
        tag: {means: docker tag}
        inspect: *look
        prune: *prune
    system:
      subcommands:
        info: {means: docker info}
        events: {means: docker events}
        df: *look
        prune reset: *prune
    buildx|builder:
      values: --builder
      subcommands:
        build|b: {means: docker build}
        bake|f: {effect: write, flags: --load --no-cache --print --pull --push, values: --set --progress --allow, reads: -f|--file, writes: --metadata-file, operands: text...}
        ls du version: *look
        inspect: {effect: read, operands: text, when: {--bootstrap: {effect: write}}}
        create use stop: *change
        rm: &remove {effect: destroy, flags: -f|--force, operands: text...}
        prune: *prune
        imagetools: {subcommands: {inspect: *look, create: *change}}
    volume network context plugin manifest trust node pod machine:
      subcommands:
        ls|list inspect show ps: *look
        create connect disconnect use update enable disable install upgrade set push annotate promote demote init start stop restart: *change
        rm|remove: *remove
        prune: *prune
    secret config:
      subcommands:
        ls|list: *look
        inspect: {effect: read, flags: --pretty, values: -f|--format, operands: text..., when: {--showsecret: {effect: secret}}}
        create: {effect: write, values: -d|--driver -l|--label --template-driver, operands: text read}
        rm|remove: *remove
    service stack:
      subcommands:
        ls|list ps services: *look
        logs: *logs
        inspect: *inspect
        deploy|up: {effect: write, reads: -c|--compose-file, operands: text}
        create update scale rollback: *change
        rm|remove|down: *remove
    swarm:
      subcommands:
        join-token unlock-key: {effect: secret, flags: -q|--quiet --rotate, operands: text}
        init join update unlock: *change
        leave: *remove
    compose:
      flags: --all-resources --compatibility --dry-run
      selects: -p|--project-name --profile
      values: --ansi --env-file --parallel --progress
      takes: {project: -f|--file --project-directory}
      subcommands:
        run exec:
          effect: write
          wrapper: launcher
          flags: >-
            -d|--detach -i|--interactive -t|--tty -T|--no-tty|--no-TTY -P|--service-ports -q|--quiet --build --no-deps --privileged --quiet-build
            --quiet-pull --remove-orphans --rm --use-aliases
          values: -e|--env -l|--label -p|--publish -u|--user -w|--workdir --cap-add --cap-drop --env-from-file --index --name --pull
          takes: {entrypoint: --entrypoint, mount: -v|--volume}
          operands: text command
        up create:
          effect: write
          flags: -d|--detach -V|--renew-anon-volumes -w|--watch -y|--yes --build --force-recreate --no-build --no-deps --no-recreate --remove-orphans --wait
          values: -t|--timeout --attach --no-attach --exit-code-from --pull --scale --wait-timeout
          operands: text...
          when: {-V: {effect: destroy}}
        down:
          effect: write
          flags: -v|--volumes --remove-orphans
          values: -t|--timeout --rmi
          operands: text...
          when: {-v --rmi: {effect: destroy}}
        rm: {effect: destroy, flags: -f|--force -s|--stop -v|--volumes, operands: text...}
        build: {effect: write, flags: -q|--quiet --no-cache --pull --push, values: -m|--memory --build-arg --builder --provenance --sbom --ssh, operands: text...}
        start stop restart kill pause unpause pull push scale watch wait attach publish: {effect: write, values: -s|--signal -t|--timeout --policy --index, operands: text...}
        cp: {effect: write, flags: -a|--archive -L|--follow-link --all, values: --index, operands: read target, set: {recurses: true}}
        logs: {effect: read, flags: -f|--follow -t|--timestamps --no-color --no-log-prefix, values: -n|--tail --index --since --until, operands: text...}
        ps ls images top port events stats volumes version:
          effect: read
          other_options: plain
          flags: -a|--all -q|--quiet
          values: --filter --format --status --index --protocol --since --until
          operands: text...
        # The whole configuration has the values from `.env` in it.
        config|convert:
          flags: --no-interpolate --resolve-image-digests
          values: --format --hash
          writes: -o|--output
          operands: text...
          when:
            -q|--quiet --services --volumes --networks --profiles --images --hash: {effect: read}
            --environment: {effect: secret}
            -o --lock-image-digests: {effect: write}
docker-compose: {means: docker compose}
podman-compose: {means: podman compose}
