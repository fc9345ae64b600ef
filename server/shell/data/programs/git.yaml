# git, and the GitHub CLI.

git:
  flags: -p --paginate --bare --no-replace-objects
  harmless: -P --no-pager --no-advice --no-optional-locks --literal-pathspecs
  takes: {setting: -c}
  values: --config-env --git-dir --namespace --work-tree
  attached: --exec-path
  directory: -C
  subcommands:
    diff:
      values: -G -S
      writes: --output
      operands: object... -- maybe...
      when:
        --name-only: {operands: "", prints: paths}
        --no-index: {operands: read..., prints: text}
    show cat-file: {values: -n, writes: --output, operands: object... -- maybe...}
    log whatchanged reflog rev-list shortlog diff-tree diff-index diff-files range-diff stash:
      values: -G -L -m -n -S --author --grep --since --until
      writes: --output
    format-patch archive: {writes: -o --output --output-directory, scripts: --exec}
    blame annotate: {values: -L, reads: --contents -S --ignore-revs-file, operands: text... read}
    grep:
      values: -A -B -C -e -m
      reads: -f
      scripts: -O --open-files-in-pager
      attached: -O --open-files-in-pager
      operands: text... -- maybe...
      when:
        --no-index --untracked: {operands: text read...}
    ls-files: {values: -x --exclude, operands: tree..., prints: paths, when: {--format: {prints: text}}}
    rev-parse merge-base describe symbolic-ref: {flags: -q --abbrev-ref --short --show-toplevel --tags --verify, prints: word}
    branch: {when: {--show-current: {prints: word}}}
    commit: {values: -c -C -m --message --author --date --fixup --trailer, attached: -S -u, reads: -F --file -t --template}
    tag merge notes: {values: -m --message, reads: -F --file}
    apply am: {values: -p -C --directory --exclude --include, operands: read...}
    hash-object: {values: -t, operands: read...}
    mv: {operands: edit... target}
    rm: {operands: maybe..., edits: true, when: {--cached: {operands: text...}}}
    restore:
      values: -s --source
      operands: maybe...
      edits: true
      when:
        -S --staged: {operands: text...}
        -W --worktree: {operands: maybe...}
    checkout switch: {values: -b -B -c -C, operands: text... -- maybe..., edits: true}
    clean: {values: -e --exclude}
    config: {reads: -f --file}
    clone: {takes: {setting: -c --config}, values: -b --branch -j -o --origin --depth --filter --reference, scripts: -u --upload-pack, operands: text write}
    fetch pull ls-remote: {scripts: --upload-pack --exec}
    push: {values: -o --push-option --repo, scripts: --receive-pack --exec}
    rebase: {values: -s -X --onto, scripts: -x --exec}
    difftool: {values: -t --tool, scripts: -x --extcmd}
    filter-branch: {scripts: --commit-filter --env-filter --index-filter --msg-filter --parent-filter --setup --tag-name-filter --tree-filter}
    bisect: {subcommands: {run: {operands: command}}}
    submodule: {flags: -q --quiet, subcommands: {foreach: {flags: -q --quiet --recursive, operands: line}}}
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
