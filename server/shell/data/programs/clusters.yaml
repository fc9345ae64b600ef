# Kubernetes, and the tools that make and install its manifests.

kubectl|kubecolor oc:
  about: -h
  flags: --insecure-skip-tls-verify --disable-compression --match-server-version --warnings-as-errors
  # A context is one that the user has set up. A server or a kubeconfig could be anyone's.
  selects: -n|--namespace --context
  values: >-
    -v|--v --as --as-group --as-uid --cache-dir --certificate-authority --client-certificate --client-key --cluster --kubeconfig --kuberc --password
    --profile --request-timeout --tls-server-name --token --user --username --vmodule
  takes: {url: -s|--server}
  writes: --profile-output
  when: {--kubeconfig --kuberc -s --profile: {effect: unknown}}
  subcommands:
    get:
      effect: read
      flags: -A|--all-namespaces -R|--recursive -w|--watch --watch-only --ignore-not-found --no-headers --output-watch-events --show-kind --show-labels --show-managed-fields
      values: -o|--output -l|--selector -L|--label-columns -k|--kustomize --chunk-size --field-selector --raw --sort-by --subresource --template
      reads: -f|--filename
      operands: resource...
      when:
        --raw -f&-o -k&-o -f&--template -k&--template operand=*secret*&-v: {effect: unknown}
        # A table of secrets has only their names.
        operand=*secret*&-o=*json*|*yaml*|*template*|*columns* operand=*secret*&--template --raw=*secrets*: {effect: secret}
      # The usual kinds stand as subcommands, so that a rule knows each by all its names.
      subcommands:
        secret|secrets: {effect: read, operands: text..., when: {-v: {effect: unknown}, -o=*json*|*yaml*|*template*|*columns* --template: {effect: secret}}}
        ? &kinds >-
          pod|pods|po namespace|namespaces|ns node|nodes|no service|services|svc deployment|deployments|deploy statefulset|statefulsets|sts
          daemonset|daemonsets|ds replicaset|replicasets|rs job|jobs cronjob|cronjobs|cj configmap|configmaps|cm ingress|ingresses|ing
          persistentvolume|persistentvolumes|pv persistentvolumeclaim|persistentvolumeclaims|pvc serviceaccount|serviceaccounts|sa
          customresourcedefinition|customresourcedefinitions|crd|crds networkpolicy|networkpolicies|netpol storageclass|storageclasses|sc
          role|roles rolebinding|rolebindings clusterrole|clusterroles clusterrolebinding|clusterrolebindings event|events|ev
        : {effect: read, operands: text...}
    describe:
      effect: read
      flags: -A|--all-namespaces -R|--recursive --show-events
      values: -l|--selector -k|--kustomize --chunk-size
      reads: -f|--filename
      operands: resource...
      # It prints a service account's token.
      when: {"operand=secret*|*,secret*": {effect: unknown}}
      subcommands:
        secret|secrets: {operands: text...}
        *kinds : {effect: read, operands: text...}
    logs:
      effect: read
      flags: -f|--follow -p|--previous --all-containers --all-pods --ignore-errors --prefix --timestamps
      values: -c|--container -l|--selector --limit-bytes --max-log-requests --pod-running-timeout --since --since-time --tail
      operands: text...
    top events explain api-resources api-versions version wait status projects: &look
      effect: read
      other_options: plain
      flags: -A|--all-namespaces
      values: -o|--output -l|--selector --api-group --api-version --field-selector --for --sort-by --timeout --types --verbs
      reads: -f|--filename
      operands: text...
      when: {operand=*secret*&-o: {effect: unknown}}
    cluster-info: {effect: read, subcommands: {dump: {values: -o|--output --namespaces, writes: --output-directory}}}
    diff: {effect: read, flags: -R|--recursive --server-side --prune, values: -k|--kustomize -l|--selector --field-manager, reads: -f|--filename}
    kustomize: {effect: read, values: --load-restrictor, writes: -o|--output, scripts: --helm-command, operands: project}
    apply create replace:
      effect: write
      flags: -R|--recursive --all --force-conflicts --overwrite --save-config --server-side --wait
      values: >-
        -o|--output -k|--kustomize -l|--selector --field-manager --grace-period --timeout --image --port --replicas --schedule --from --from-literal
        --type --verb --resource --role --clusterrole --serviceaccount --docker-server --docker-username --docker-password --docker-email --duration
      attached: --dry-run --validate --cascade
      reads: -f|--filename --from-env-file --cert --key
      takes: {labelled: --from-file}
      operands: text...
      when:
        --prune --force: {effect: destroy}
        --dry-run=client|server: {effect: read, dry_run: true}
        --edit --dry-run=none|f*|0: {effect: write, dry_run: false}
        --prune&--dry-run=none|f*|0 --force&--dry-run=none|f*|0: {effect: destroy}
        operand=*secret*&-o operand=token: {effect: secret}
    delete:
      effect: destroy
      flags: -A|--all-namespaces -R|--recursive -i|--interactive --all --force --ignore-not-found --now --wait
      values: -o|--output -k|--kustomize -l|--selector --field-selector --grace-period --raw --timeout
      attached: --dry-run --cascade
      reads: -f|--filename
      operands: resource...
      when:
        --dry-run=client|server: {effect: read, dry_run: true}
        --raw --dry-run=none|f*|0: {effect: destroy, dry_run: false}
      subcommands:
        secret|secrets: {effect: destroy, operands: text...}
        *kinds : {effect: destroy, operands: text...}
    patch edit label annotate scale autoscale expose set taint cordon uncordon certificate: &change
      effect: write
      flags: -A|--all-namespaces --all --overwrite --local
      values: -o|--output -k|--kustomize -l|--selector -p|--patch -c|--containers -e|--env --type --replicas --current-replicas --min --max --port --target-port --name --subresource
      attached: --dry-run
      reads: -f|--filename --patch-file
      operands: text...
    drain: {effect: destroy, flags: --force --ignore-daemonsets --delete-emptydir-data, values: -l|--selector --grace-period --pod-selector --timeout, attached: --dry-run, operands: text...}
    rollout: {subcommands: {status history: *look, restart undo pause resume: *change}}
    exec rsh:
      effect: write
      wrapper: launcher
      flags: -i|--stdin -q|--quiet -t|--tty -T|--no-tty
      values: -c|--container -f|--filename --pod-running-timeout --shell
      operands: text command
    run debug:
      effect: write
      wrapper: launcher
      flags: -i|--stdin -q|--quiet -t|--tty --attach --command --expose --privileged --rm --share-processes
      values: -c|--container -l|--labels -o|--output --annotations --copy-to --env --image --image-pull-policy --overrides --port --restart --set-image --target
      attached: --dry-run
      operands: text command
    cp: {effect: write, flags: --no-preserve, values: -c|--container --retries, operands: read target, set: {recurses: true}}
    attach port-forward proxy: {effect: write, values: -c|--container -p|--port --address, operands: text...}
    auth: {subcommands: {can-i whoami: *look, reconcile: *change}}
    config:
      subcommands:
        view:
          effect: read
          flags: --merge --minify
          values: -o|--output --template
          when: {--raw --flatten: {effect: secret}}
        current-context get-contexts get-clusters get-users: *look
        use-context|use set-context set-cluster set-credentials set unset rename-context: {effect: write, operands: text...}
        delete-context delete-cluster delete-user: {effect: destroy, operands: text}
    plugin: {subcommands: {list: *look}}
    completion help options: {effect: read, operands: text...}
    # Only oc has these.
    whoami: {effect: read, flags: -c|--show-context -t|--show-token --show-server --show-console, when: {-t: {effect: secret}}}
    login: {effect: write, values: -u|--username -p|--password, operands: url}
    extract: {effect: secret, flags: --confirm, values: --keys, writes: --to, operands: text...}
    logout project new-project new-app new-build start-build: {effect: write}
kustomize:
  subcommands:
    build: {effect: read, values: --load-restrictor, writes: -o|--output, scripts: --helm-command, operands: project}
    create|init edit localize: {effect: write}
    version: {effect: read}
helm:
  about: -h
  flags: --debug --kube-insecure-skip-tls-verify
  selects: -n|--namespace --kube-context
  values: >-
    --burst-limit --color|--colour --content-cache --kube-as-group --kube-as-user --kube-ca-file --kube-tls-server-name --kube-token --kubeconfig --qps
    --registry-config --repository-cache --repository-config --ca-file --cert-file --key-file --keyring --username --password
  takes: {url: --kube-apiserver --repo}
  scripts: --post-renderer
  when: {--kubeconfig --kube-apiserver: {effect: unknown}}
  subcommands:
    install upgrade:
      effect: write
      flags: -g|--generate-name -i|--install --atomic --create-namespace --cleanup-on-fail --devel --force --no-hooks --reset-values --reuse-values --skip-crds --wait-for-jobs
      values: &chart_values >-
        -o|--output -l|--labels -a|--api-versions -s|--show-only --history-max --kube-version --name-template --post-renderer-args --set --set-json
        --set-literal --set-string --timeout --version
      prose: --description
      attached: --dry-run --wait
      reads: -f|--values --set-file
      operands: text... remote
      when:
        --dry-run: {effect: read, dry_run: true}
        # It prints the values that the release already has.
        --dry-run&--reuse-values --dry-run=server: {effect: unknown}
        --dry-run=none|f*|0: {effect: write, dry_run: false}
    template lint:
      effect: read
      flags: -g|--generate-name --create-namespace --devel --include-crds --is-upgrade --no-hooks --quiet --release-name --skip-crds --skip-tests --strict --validate --with-subcharts
      values: *chart_values
      reads: -f|--values --set-file
      writes: --output-dir
      operands: text... remote
    uninstall|un|del|delete:
      effect: destroy
      flags: --ignore-not-found --keep-history --no-hooks
      values: --cascade --timeout
      prose: --description
      attached: --wait --dry-run
      operands: text...
      when:
        --dry-run: {effect: read, dry_run: true}
        --dry-run=none|f*|0: {effect: destroy, dry_run: false}
    rollback test: {effect: write, values: --filter --history-max --timeout, attached: --dry-run --wait, operands: text...}
    list|ls history|hist search version verify completion help: &helm_look
      effect: read
      other_options: plain
      flags: -a|--all -A|--all-namespaces -q|--short
      values: -o|--output -f|--filter -m|--max --selector --offset --time-format --max-col-width --version --template
      operands: text...
    # Among its settings is the token for the cluster.
    env: {operands: text, when: {operands>0: {effect: read}, operand=*token*: {effect: secret}}}
    # What a release holds includes its values and its secrets.
    status: {effect: read, flags: --show-desc --show-resources, values: -o|--output --revision, operands: text, when: {-o=json|yaml --debug: {effect: unknown}}}
    get:
      values: -o|--output --revision --template
      subcommands:
        notes metadata: {effect: read, operands: text}
        values manifest hooks all: {flags: -a|--all, operands: text}
    show|inspect: {subcommands: {all chart crds readme values: {effect: read, flags: --devel, values: --jsonpath --version, operands: remote}}}
    pull|fetch: {effect: write, flags: --untar --prov --verify, values: --version, writes: -d|--destination --untardir, operands: remote...}
    package: {effect: write, flags: -u|--dependency-update --sign, values: --app-version --key --passphrase-file --version, writes: -d|--destination, operands: project...}
    push: {effect: write, operands: read remote}
    create: {effect: write, values: -p|--starter, operands: write}
    repo:
      subcommands:
        list|ls: *helm_look
        add: {effect: write, flags: --force-update --pass-credentials --password-stdin, values: --timeout, operands: text url}
        update|up remove|rm index: {effect: write, operands: text...}
    dependency|dep|dependencies: {subcommands: {list|ls: *helm_look, build update|up: {effect: write, operands: project}}}
    plugin: {subcommands: {list|ls: *helm_look, install|add: {effect: write, values: --version, operands: remote}, update|up uninstall|rm|remove: {effect: write, operands: text...}}}
    registry: {subcommands: {login logout: {effect: write, values: -u|--username -p|--password, operands: host}}}
