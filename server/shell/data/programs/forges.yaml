# The command lines of GitHub and GitLab.

gh:
  about: -h
  selects: -R|--repo
  values: -q|--jq --json
  takes: {host: --hostname}
  subcommands:
    api:
      effect: read
      flags: -i|--include --paginate --slurp --silent --verbose
      values: -X|--method -f|--raw-field -H|--header -p|--preview -t|--template --cache
      uploads: -F|--field
      reads: --input
      operands: remote
      when:
        # A field makes it a POST, unless a method is named. Every GraphQL call is a POST.
        -f -F --input: {effect: write, also: api -X POST}
        -X: {effect: write, also: ""}
        -X=GET|HEAD: {effect: read}
        operand=graphql: {effect: read}
        -f=query=*mutation* -F=query=*mutation*|query=@* operand=graphql&--input -H=*method-override*: {effect: unknown}
        -f=query=mutation* -F=query=mutation* -X=PUT|PATCH: {effect: write}
        -X=DELETE: {effect: destroy}
    pr:
      subcommands:
        list|ls:
          effect: read
          flags: -d|--draft -w|--web
          values: -a|--assignee -A|--author -B|--base -H|--head -l|--label -L|--limit -S|--search -s|--state -t|--template --app
        view: &view {effect: read, other_options: plain, flags: -c|--comments -w|--web, values: -t|--template, operands: text}
        status: {effect: read, flags: -c|--conflict-status, values: -t|--template}
        checks: {effect: read, other_options: plain, flags: -w|--web --watch --fail-fast --required, values: -i|--interval -t|--template, operands: text}
        diff: {effect: read, other_options: plain, flags: -w|--web --name-only --patch, values: --color -e|--exclude, operands: text}
        create|new:
          effect: write
          flags: -d|--draft -e|--editor -f|--fill -w|--web --fill-first --fill-verbose --no-maintainer-edit --dry-run
          values: -a|--assignee -B|--base -H|--head -l|--label -m|--milestone -p|--project -r|--reviewer
          prose: -t|--title -b|--body
          reads: -F|--body-file -T|--template --recover
        edit: &edit
          effect: write
          values: -B|--base -m|--milestone --add-assignee --add-label --add-project --add-reviewer --remove-assignee --remove-label --remove-project --remove-reviewer
          prose: -t|--title -b|--body
          reads: -F|--body-file
          operands: text...
        comment: &comment
          effect: write
          flags: -e|--editor -w|--web --edit-last --create-if-none --yes
          prose: -b|--body
          reads: -F|--body-file
          operands: text
          when: {--delete-last: {effect: destroy}}
        review: {effect: write, flags: -a|--approve -c|--comment -r|--request-changes, prose: -b|--body, reads: -F|--body-file, operands: text}
        merge:
          effect: write
          flags: -d|--delete-branch -m|--merge -r|--rebase -s|--squash --admin --auto --disable-auto
          values: -A|--author-email --match-head-commit
          prose: -t|--subject -b|--body
          reads: -F|--body-file
          operands: text
        checkout|co: {effect: write, flags: -f|--force --detach --recurse-submodules, values: -b|--branch, operands: text, when: {-f: {effect: destroy}}}
        close reopen: {effect: write, flags: -d|--delete-branch, prose: -c|--comment, operands: text}
        ready lock unlock update-branch revert: {effect: write, flags: --undo --rebase, values: -r|--reason, prose: -t|--title -b|--body, reads: -F|--body-file, operands: text}
    co: {means: gh pr checkout}
    issue discussion:
      subcommands:
        list|ls:
          effect: read
          flags: -w|--web
          values: -a|--assignee -A|--author -l|--label -L|--limit -m|--milestone -S|--search -s|--state -t|--template --app --mention
        view status: *view
        create|new:
          effect: write
          flags: -e|--editor -w|--web
          values: -a|--assignee -l|--label -m|--milestone -p|--project -T|--template
          prose: -t|--title -b|--body
          reads: -F|--body-file --recover
        edit: *edit
        comment: *comment
        close reopen lock unlock pin unpin transfer: {effect: write, values: -r|--reason --duplicate-of, prose: -c|--comment, operands: text...}
        develop: {effect: write, flags: -c|--checkout -l|--list, values: -b|--base -n|--name --branch-repo, operands: text, when: {-l: {effect: read}}}
        delete: &delete {effect: destroy, flags: -y|--yes|--confirm, operands: text...}
    repo:
      subcommands:
        view: {effect: read, flags: -w|--web, values: -b|--branch -t|--template, operands: text}
        list|ls:
          effect: read
          flags: --archived --no-archived --fork --source
          values: -l|--language -L|--limit -t|--template --topic --visibility
          operands: text
        clone: {effect: write, values: -u|--upstream-remote-name, operands: remote write -- text...}
        create|new:
          effect: write
          flags: -c|--clone --public --private --internal --push --add-readme
          values: -g|--gitignore -h|--homepage -l|--license -p|--template -r|--remote -t|--team
          prose: -d|--description
          takes: {project: -s|--source}
          operands: text
        edit: {effect: write, values: -h|--homepage --add-topic --remove-topic --default-branch --visibility, prose: -d|--description, operands: text}
        sync: {effect: write, values: -b|--branch -s|--source, operands: text, when: {--force: {effect: destroy}}}
        fork rename archive unarchive: {effect: write, values: --org --fork-name --remote-name, operands: text...}
        set-default: {effect: write, flags: -v|--view -u|--unset, operands: text, when: {-v: {effect: read}, -u operands>0: {effect: write}}}
        delete: *delete
        deploy-key autolink gitignore license:
          subcommands:
            list|ls view: &list {effect: read, flags: -w|--web, values: -L|--limit -t|--template, operands: text...}
            add: &add_key {effect: write, prose: -t|--title, values: --type, operands: read}
            create|new: {effect: write, operands: text...}
            delete: *delete
    release:
      subcommands:
        list|ls: {effect: read, flags: --exclude-drafts --exclude-pre-releases, values: -L|--limit -O|--order -t|--template}
        view: *list
        verify verify-asset: {effect: read, values: --format, operands: text...}
        create|new upload edit:
          effect: write
          flags: -d|--draft -p|--prerelease --generate-notes --latest --verify-tag --notes-from-tag
          values: --target --tag --discussion-category --notes-start-tag
          prose: -n|--notes -t|--title
          reads: -F|--notes-file
          operands: text labelled...
          when: {--clobber: {effect: destroy}}
        download: {effect: write, values: -p|--pattern -A|--archive, writes: -D|--dir -O|--output, operands: text}
        delete delete-asset: *delete
    run:
      subcommands:
        list|ls:
          effect: read
          flags: -a|--all
          values: -b|--branch -c|--commit -e|--event -L|--limit -s|--status -t|--template -u|--user -w|--workflow --created
        view: {effect: read, other_options: plain, flags: -v|--verbose -w|--web --log --log-failed --exit-status, values: -a|--attempt -j|--job -t|--template, operands: text}
        watch: {effect: read, other_options: plain, flags: --compact --exit-status, values: -i|--interval, operands: text}
        download: {effect: write, values: -n|--name -p|--pattern, writes: -D|--dir, operands: text}
        rerun cancel: {effect: write, flags: -d|--debug --failed, values: -j|--job, operands: text}
        delete: *delete
    workflow:
      subcommands:
        list|ls: {effect: read, flags: -a|--all, values: -L|--limit -t|--template}
        view: {effect: read, flags: -w|--web -y|--yaml, values: -r|--ref, operands: text}
        run: {effect: write, flags: --json, values: -r|--ref -f|--raw-field, uploads: -F|--field, operands: text}
        enable disable: {effect: write, operands: text}
    search:
      subcommands:
        code commits issues prs repos:
          effect: read
          other_options: plain
          values: >-
            -L|--limit -t|--template -B|--base -H|--head --owner --language --filename --extension --match --author --assignee --commenter --involves
            --mentions --label --milestone --state --sort --order --created --updated --closed --merged-at --review --review-requested --reviewed-by --topic --stars --size
          operands: text...
    gist:
      subcommands:
        list|ls view: {effect: read, flags: -r|--raw -w|--web --files --public --secret, values: -f|--filename -L|--limit --filter, operands: text}
        create|new: {effect: write, flags: -p|--public -w|--web, values: -f|--filename, prose: -d|--desc, operands: read...}
        edit: {effect: write, values: -f|--filename -r|--remove, prose: -d|--desc, reads: -a|--add, operands: text read}
        clone: {effect: write, operands: remote write -- text...}
        rename: {effect: write, operands: text...}
        delete: *delete
    secret variable:
      values: -a|--app -e|--env -o|--org -t|--template
      flags: -u|--user
      subcommands:
        # Secrets are listed by name only.
        list|ls get: {effect: read, operands: text}
        set: {effect: write, values: -b|--body -r|--repos -v|--visibility, reads: -f|--env-file, operands: text}
        delete|remove: *delete
    label cache ruleset|rs org:
      subcommands:
        list|ls view check: {effect: read, flags: -w|--web -p|--parents, values: -k|--key -L|--limit -O|--order -r|--ref -S|--search --sort -o|--org -t|--template, operands: text}
        create edit clone: {effect: write, flags: -f|--force, values: -c|--color -n|--name, prose: -d|--description, operands: text}
        delete: *delete
    project:
      values: --owner --format -L|--limit -t|--template
      subcommands:
        list|ls view field-list item-list: {effect: read, flags: -w|--web --closed, values: --query, operands: text}
        delete field-delete item-delete: *delete
        create edit close copy link unlink mark-template field-create item-*: {effect: write, prose: --title --body -d|--description --readme --text, operands: text}
    auth:
      takes: {host: -h|--hostname}
      subcommands:
        status: {effect: read, flags: -a|--active -t|--show-token, when: {-t: {effect: secret}}}
        token git-credential: {effect: secret, values: -u|--user, operands: text...}
        login logout refresh switch setup-git: {effect: write, values: -p|--git-protocol -s|--scopes -u|--user}
    ssh-key gpg-key: {subcommands: {list|ls: *list, add: *add_key, delete: *delete}}
    config:
      values: -h|--host
      subcommands:
        list|ls: {effect: read}
        get: {effect: read, operands: text, when: {operand=*token*: {effect: secret}}}
        set clear-cache: {effect: write, operands: text...}
    alias: {subcommands: {list|ls: {effect: read}, set delete: {effect: write, operands: text...}, import: {effect: write, operands: read}}}
    extension|extensions|ext:
      subcommands:
        list|ls search: *list
        install: {effect: write, values: --pin, operands: remote}
        upgrade remove|uninstall create exec: {effect: write, operands: text...}
    codespace|cs:
      values: -c|--codespace
      subcommands:
        list|ls view logs: *list
        ssh: {effect: write, wrapper: launcher, values: --profile --server-port, operands: line}
        cp: {effect: write, flags: -e|--expand -r|--recursive, operands: read... target}
        ports: {effect: read, subcommands: {forward visibility: {effect: write, operands: text...}}}
        create edit stop rebuild: {effect: write}
        delete: *delete
    attestation|at:
      values: -o|--owner -d|--digest-alg -L|--limit --format --predicate-type --signer-repo --signer-workflow
      subcommands: {verify: {effect: read, reads: -b|--bundle, operands: text}, download: {effect: write, operands: text}}
    browse: {effect: read, flags: -n|--no-browser -p|--projects -r|--releases -s|--settings -w|--wiki, values: -b|--branch, attached: -c|--commit, operands: text}
    status: {effect: read, values: -e|--exclude -o|--org}
    version help: {effect: read, operands: text...}
    completion: {effect: read, values: -s|--shell}
glab:
  selects: -R|--repo
  takes: {host: --hostname}
  subcommands:
    api:
      effect: read
      flags: -i|--include --paginate --silent
      values: -X|--method -f|--raw-field -H|--header --output
      uploads: -F|--field
      reads: --input
      operands: text
      when:
        -f -F --input -X: {effect: write}
        -X=GET|HEAD: {effect: read}
        operand=graphql: {effect: read}
        -f=query=*mutation* -F=query=*mutation*|query=@* operand=graphql&--input -H=*method-override*: {effect: unknown}
        -f=query=mutation* -F=query=mutation* -X=PUT|PATCH: {effect: write}
        -X=DELETE: {effect: destroy}
    mr issue incident label milestone schedule:
      subcommands:
        list|ls view|show diff issues approvers: &show
          effect: read
          other_options: plain
          values: -F|--output -p|--page -P|--per-page -a|--assignee -l|--label -g|--group --author --search
          operands: text...
        create|new update:
          effect: write
          values: -a|--assignee -l|--label -m|--milestone -s|--source-branch -b|--target-branch --reviewer
          prose: -t|--title -d|--description
          operands: text...
        note|comment: {effect: write, prose: -m|--message, operands: text...}
        merge|accept: {effect: write, flags: -d|--remove-source-branch -s|--squash -r|--rebase -y|--yes, values: --sha, prose: -m|--message --squash-message, operands: text}
        approve revoke checkout close reopen rebase subscribe unsubscribe todo run: {effect: write, operands: text...}
        delete|del: {effect: destroy, operands: text...}
    ci|pipe|pipeline:
      subcommands:
        list status trace: *show
        get: {effect: read, flags: -d|--with-job-details, values: -b|--branch -p|--pipeline-id -F|--output, when: {--with-variables: {effect: secret}}}
        lint: {effect: read, operands: read}
        run|create retry trigger cancel: {effect: write, reads: -f|--variables-from, operands: text...}
        delete: {effect: destroy, operands: text...}
    repo|project:
      subcommands:
        list|ls view search contributors: *show
        clone: {effect: write, operands: remote write -- text...}
        create fork update mirror transfer: {effect: write, prose: -d|--description, operands: text...}
        delete: {effect: destroy, operands: text}
    release:
      subcommands:
        list|ls view: *show
        create upload: {effect: write, values: -r|--ref -m|--milestone -a|--assets-links, prose: -n|--name -N|--notes, reads: -F|--notes-file, operands: text labelled...}
        download: {effect: write, values: -n|--asset-name, writes: -D|--dir, operands: text}
        delete: {effect: destroy, operands: text}
    snippet: {subcommands: {create|new: {effect: write, values: -f|--filename -v|--visibility, prose: -t|--title -d|--description, operands: read...}}}
    variable|var:
      subcommands:
        get list|ls export: {effect: secret, other_options: plain, operands: text}
        set|new|create update: {effect: write, operands: text...}
        delete|remove: {effect: destroy, operands: text}
    auth:
      subcommands:
        status: {effect: read, flags: -t|--show-token, when: {-t: {effect: secret}}}
        login logout: {effect: write}
    config: {subcommands: {get: {effect: read, operands: text, when: {operand=*token*: {effect: secret}}}, set: {effect: write, operands: text...}}}
    version: {effect: read}

# hub hands git all but its own subcommands.
hub:
  means: git
  subcommands:
    alias api browse ci-status compare create fork gist issue pr pull-request release sync: {}
    delete: {effect: destroy, flags: -y|--yes, operands: text}
