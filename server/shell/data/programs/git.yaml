# git. Its own -c, -C and --git-dir also hold in its subcommands, so one that has an option of the
# same name must list it.

git:
  dashed: true
  abbreviations: true
  about: -v -h
  flags: -p|--paginate --bare --no-replace-objects --no-lazy-fetch --glob-pathspecs --noglob-pathspecs --icase-pathspecs
  harmless: -P|--no-pager --no-advice --no-optional-locks --literal-pathspecs
  takes: {setting: -c}
  values: --config-env --git-dir --namespace --work-tree --attr-source
  attached: --exec-path
  directory: -C
  # A setting can make any form run a program.
  when: {-c --config-env --exec-path: {effect: unknown}}
  subcommands:
    # History and differences. A form that prints a patch reads the paths that it names.
    diff range-diff:
      effect: read
      other_options: plain
      flags: &diff_flags >-
        -p|-u|--patch -s|--no-patch -R -a|--text -b|--ignore-space-change -w|--ignore-all-space -W|--function-context -z -c -m -t -r
        -D|--irreversible-delete -i|--regexp-ignore-case -E|--extended-regexp -F|--fixed-strings -P|--perl-regexp -g|--walk-reflogs
        --cached|--staged --name-only --name-status --numstat --shortstat --summary --compact-summary --raw --check --quiet --exit-code
        --no-index --no-color --no-ext-diff --oneline --graph --all --reverse --follow --first-parent --merges --no-merges --binary --cc
      prose: --grep
      values: &diff_values >-
        -G -S -I|--ignore-matching-lines -l -n|--max-count --skip --since|--after --until|--before --since-as-filter --author --committer
        --grep-reflog --glob --exclude --date --encoding --diff-filter --diff-algorithm --diff-merges --anchored --find-object
        --word-diff-regex --color-moved-ws --ws-error-highlight --inter-hunk-context --src-prefix --dst-prefix --line-prefix --rotate-to --skip-to
        --stat-width --stat-name-width --stat-graph-width --stat-count --decorate-refs --decorate-refs-exclude --creation-factor
        --output-indicator-new --output-indicator-old --output-indicator-context
      attached: &diff_attached >-
        -U|--unified -B|--break-rewrites -C|--find-copies -M|--find-renames -X|--dirstat --stat --color --color-moved --color-words --word-diff
        --pretty|--format --abbrev --decorate --relative --submodule --ignore-submodules --branches --tags --remotes --no-walk --notes
      reads: -O
      writes: --output
      operands: object... -- maybe...
      set: &pathspecs {dialect: git, recurses: true, skips_ignored: true, exact: false}
      when:
        --stat --numstat --shortstat --summary --compact-summary --dirstat --raw --name-status --quiet -s: {operands: text...}
        --name-only: {operands: text..., prints: paths}
        ? &patch -p -u --patch -U --unified -W --function-context -c --cc --dd --remerge-diff --diff-merges --patch-with-stat --patch-with-raw --word-diff --color-words --binary --check
        : {operands: object... -- maybe..., prints: text}
        --no-index: {operands: read..., prints: text, set: {dialect: plain, skips_ignored: false}}
        --ext-diff: {effect: unknown}
    show:
      effect: read
      other_options: plain
      flags: *diff_flags
      values: *diff_values
      prose: --grep
      attached: *diff_attached
      takes: {object: -L}
      reads: -O
      writes: --output
      operands: object... -- maybe...
      set: *pathspecs
      when:
        # `REV:PATH` is printed whole, whatever the options.
        --stat --numstat --shortstat --summary --raw --name-only --name-status -s: {operands: object... -- text...}
        *patch : {operands: object... -- maybe...}
        --ext-diff: {effect: unknown}
    log whatchanged rev-list diff-tree diff-index diff-files: &log
      effect: read
      other_options: plain
      flags: *diff_flags
      values: *diff_values
      prose: --grep
      attached: *diff_attached
      takes: {object: -L}
      reads: -O
      writes: --output
      operands: text...
      set: *pathspecs
      when:
        *patch : {operands: object... -- maybe...}
        --ext-diff: {effect: unknown}
    reflog:
      effect: read
      other_options: plain
      flags: *diff_flags
      values: *diff_values
      prose: --grep
      attached: *diff_attached
      writes: --output
      operands: text...
      when:
        *patch : {operands: object... -- maybe...}
        --ext-diff: {effect: unknown}
      subcommands:
        show: *log
        list exists: {effect: read, operands: text...}
        write: {effect: write, operands: text...}
        expire delete drop: {effect: destroy, flags: -n|--dry-run, operands: text...}
    shortlog:
      effect: read
      other_options: plain
      flags: -c|--committer -n|--numbered -s|--summary -e|--email
      values: --group --author --grep --since|--after --until|--before --max-count --date
      attached: -w
      writes: --output
      operands: text...
    blame annotate:
      effect: read
      other_options: plain
      flags: -b -c -l -s -t -w -e|--show-email -f|--show-name -n|--show-number -p|--porcelain
      values: -L --ignore-rev --date --since --encoding
      attached: -C -M --abbrev
      reads: --contents -S --ignore-revs-file
      writes: --output
      operands: object... -- read...
    grep:
      effect: read
      other_options: plain
      flags: >-
        -a|--text -c|--count -E|--extended-regexp -F|--fixed-strings -G|--basic-regexp -P|--perl-regexp -h -H -I -i|--ignore-case
        -l|--files-with-matches|--name-only -L|--files-without-match -n|--line-number -o|--only-matching -p|--show-function -q|--quiet
        -r|--recursive -v|--invert-match -w|--word-regexp -W|--function-context -z|--null --cached --no-index --untracked
      values: -A|--after-context -B|--before-context -C|--context -e -m|--max-count --max-depth --threads
      reads: -f
      scripts: -O|--open-files-in-pager
      attached: -O|--open-files-in-pager --color
      operands: text object... -- maybe...
      set: *pathspecs
      when:
        -e -f: {operands: object... -- maybe...}
        -c -l -L -q: {operands: text..., set: {only_names: true}}
        --no-index --untracked: {operands: text read..., set: {dialect: grep, skips_ignored: false}}
        --no-index&-e --no-index&-f --untracked&-e --untracked&-f: {operands: read...}
        -O: {effect: write, operands: text object... -- maybe...}
    cat-file:
      effect: read
      flags: -e -p -s -t -z -Z --textconv --filters --batch-all-objects --buffer --follow-symlinks --unordered --allow-unknown-type
      attached: --batch --batch-check --batch-command
      takes: {maybe: --path}
      operands: object...
      when: {-e -s -t: {operands: text...}}
    archive:
      effect: read
      flags: -l|--list -v|--verbose --worktree-attributes
      values: --format --prefix --mtime --add-virtual-file
      takes: {remote: --remote}
      reads: --add-file
      writes: -o|--output
      scripts: --exec
      operands: object... -- maybe...
      set: *pathspecs
    format-patch:
      effect: write
      flags: -n|--numbered -N|--no-numbered -s|--signoff -k|--keep-subject -p|--no-stat -q|--quiet --stdout --cover-letter
      values: >-
        -v|--reroll-count --suffix --start-number --filename-max-length --cover-from-description --subject-prefix --add-header --to --cc
        --in-reply-to --signature --base --interdiff --range-diff --creation-factor
      attached: -U|--unified -B -C -M
      reads: --signature-file --description-file
      writes: -o|--output-directory --output
      operands: object... -- maybe...
      when: {--stdout: {effect: read}}
    fast-export:
      values: --progress --signed-tags --tag-of-filtered-object --reencode --refspec --anonymize-map
      reads: --import-marks --import-marks-if-exists
      writes: --export-marks
      operands: object... -- maybe...
    difftool: {values: -t|--tool, scripts: -x|--extcmd, operands: object... -- maybe...}
    show-branch cherry name-rev: {effect: read, other_options: plain, flags: -a|--all -r|--remotes -v|--verbose, values: --refs --exclude, operands: text...}

    # Names, and facts about the repository.
    status:
      effect: read
      other_options: plain
      flags: -s|--short -b|--branch -v|--verbose -z|--null
      attached: -u|--untracked-files -M|--find-renames --porcelain --ignored --ignore-submodules --column
      operands: text...
      when:
        --ignored: {operands: tree..., set: {recurses: true, exact: false}}
        -v: {operands: maybe...}
    ls-files:
      effect: read
      other_options: plain
      flags: -c|--cached -d|--deleted -m|--modified -o|--others -i|--ignored -s|--stage -k|--killed -u|--unmerged -f -t -v -z --exclude-standard
      values: -x|--exclude --exclude-per-directory --with-tree --format
      reads: -X|--exclude-from
      operands: tree...
      prints: paths
      when:
        --format: {prints: text}
        # A folder that it is told is a set, but the whole project is none.
        operands>0: {set: {recurses: true, exact: false}}
        operand=.|./: {set: {recurses: false}}
        # What git does not track is no part of the project.
        -o: {set: {recurses: true, exact: false}}
        --exclude-standard: {set: {skips_ignored: true}}
        -i: {set: {skips_ignored: false}}
    ls-tree: {effect: read, other_options: plain, flags: -d -r -t -z -l|--long, values: --format, operands: text...}
    check-ignore check-attr check-mailmap check-ref-format count-objects verify-commit verify-tag verify-pack show-ref patch-id stripspace version:
      {effect: read, other_options: plain, flags: -c -q|--quiet -v|--verbose, values: --format, operands: text...}
    for-each-ref:
      effect: read
      other_options: plain
      flags: -p|--perl -s|--shell
      values: --count --format --sort --points-at --merged --no-merged --contains --no-contains --exclude
      operands: text...
    rev-parse:
      effect: read
      other_options: plain
      flags: -q|--quiet --show-toplevel --verify --git-dir
      attached: --abbrev-ref --short
      operands: text...
      prints: word
    merge-base: {effect: read, flags: -a|--all --octopus --independent --is-ancestor --fork-point, operands: text..., prints: word}
    describe:
      effect: read
      flags: --all --always --contains --exact-match --first-parent --long --tags
      values: --candidates --match --exclude
      attached: --abbrev --dirty --broken
      operands: text...
      prints: word
    symbolic-ref:
      effect: read
      flags: -q|--quiet -d|--delete --short --no-recurse
      prose: -m
      operands: text...
      prints: word
      when: {-d operands>1: {effect: write}}
    var: {effect: read, flags: -l, operands: text...}
    help: {effect: read, flags: -a|--all -g|--guides -c|--config -m|--man -v|--verbose, operands: text...}
    fsck: {effect: read, other_options: plain, operands: text..., when: {--lost-found: {effect: write}}}
    hash-object: {effect: read, flags: -w --stdin --no-filters --literally, values: -t --path, operands: read..., when: {-w: {effect: write}}}
    merge-tree: {effect: read, flags: -z --write-tree --trivial-merge --name-only --messages --no-messages --quiet, values: --merge-base -X|--strategy-option, operands: text...}

    # The index and the working tree.
    add|stage:
      effect: write
      flags: -A|--all|--no-ignore-removal -u|--update -f|--force -n|--dry-run -v|--verbose -i|--interactive -p|--patch -e|--edit -N|--intent-to-add --renormalize
      values: --chmod
      reads: --pathspec-from-file
      operands: text...
      when:
        -n: {effect: read, dry_run: true}
        -i -p -e: {effect: write, operands: maybe...}
    mv: {effect: write, flags: -f|--force -k -n|--dry-run -v|--verbose --sparse, operands: edit... target, set: {recurses: true}, when: {-n: {effect: read, dry_run: true, operands: text...}}}
    rm:
      effect: write
      flags: -f|--force -n|--dry-run -q|--quiet -r --cached --ignore-unmatch --sparse
      reads: --pathspec-from-file
      operands: maybe...
      edits: true
      when:
        -r: {set: *pathspecs}
        -f: {effect: destroy}
        --cached: {effect: write, operands: text...}
        -n: {effect: read, dry_run: true, operands: text...}
        --no-dry-run --no-cached: {effect: destroy, dry_run: false, operands: maybe...}
    restore:
      effect: destroy
      flags: -S|--staged -W|--worktree -p|--patch -q|--quiet -m|--merge -2|--ours -3|--theirs --overlay --no-overlay --ignore-unmerged
      values: -s|--source --conflict
      reads: --pathspec-from-file
      operands: maybe...
      edits: true
      set: *pathspecs
      when:
        -S: {effect: write, operands: text...}
        -S&-p: {operands: maybe...}
        -W --no-staged: {effect: destroy, operands: maybe...}
    checkout:
      effect: write
      flags: -f|--force -q|--quiet -m|--merge -d|--detach -p|--patch -2|--ours -3|--theirs -l --no-track --guess --no-guess --overlay --no-overlay --ignore-other-worktrees
      values: -b -B --orphan --conflict
      attached: -t|--track --recurse-submodules
      reads: --pathspec-from-file
      operands: text maybe... -- maybe...
      edits: true
      set: *pathspecs
      when:
        # A lone operand is a branch or a path. One with a dot is more often a path.
        operand=*.*: {operands: maybe...}
        -- operands>1 operand=.|./*|*/ --pathspec-from-file: {effect: destroy}
        -p -2 -3: {effect: destroy, operands: maybe...}
        -b -B --orphan: {effect: write, operands: text...}
        -f: {effect: destroy}
    switch:
      effect: write
      flags: -f|--force|--discard-changes -q|--quiet -m|--merge -d|--detach --no-track --guess --no-guess --ignore-other-worktrees
      values: -c|--create -C|--force-create --orphan --conflict
      attached: -t|--track --recurse-submodules
      operands: text...
      when:
        -c -C --orphan: {operands: text...}
        -f: {effect: destroy}
    reset:
      effect: write
      flags: -q|--quiet -p|--patch -N|--intent-to-add --soft --mixed --hard --merge --keep
      reads: --pathspec-from-file
      operands: text...
      when:
        -p: {operands: maybe...}
        --hard --merge: {effect: destroy}
    clean:
      effect: destroy
      flags: -d -f|--force -i|--interactive -n|--dry-run -q|--quiet -x -X
      values: -e|--exclude
      operands: maybe...
      edits: true
      when:
        -n: {effect: read, dry_run: true, operands: text...}
        --no-dry-run: {effect: destroy, dry_run: false, operands: maybe...}
    stash:
      effect: write
      also: stash push
      flags: -a|--all -k|--keep-index -p|--patch -q|--quiet -S|--staged -u|--include-untracked --no-keep-index
      prose: -m|--message
      reads: --pathspec-from-file
      operands: maybe...
      edits: true
      set: *pathspecs
      subcommands:
        push: {set: *pathspecs, effect: write, flags: -a|--all -k|--keep-index -p|--patch -q|--quiet -S|--staged -u|--include-untracked, prose: -m|--message, reads: --pathspec-from-file, operands: maybe..., edits: true}
        save create: {effect: write, operands: prose...}
        pop apply branch store: {effect: write, flags: --index, operands: text...}
        list show: *log
        drop clear: {effect: destroy, operands: text...}
    apply:
      effect: write
      flags: -3|--3way -R|--reverse -N|--intent-to-add -v|--verbose -q|--quiet -z --index --cached --reject --recount --unidiff-zero --ignore-whitespace --ignore-space-change --allow-empty
      values: -p -C --directory --exclude --include --whitespace
      writes: --build-fake-ancestor
      operands: read...
      when:
        --check --stat --numstat --summary: {effect: read}
        --apply --reject: {effect: write}
    sparse-checkout: {subcommands: {list check-rules: {effect: read}, init set add reapply disable: {effect: write, operands: text...}}}
    update-index: {effect: write, values: --chmod --cacheinfo --index-version, operands: text...}
    read-tree: {effect: write, values: --prefix --exclude-per-directory, writes: --index-output, operands: text..., when: {--reset&-u: {effect: destroy}}}
    checkout-index: {effect: write, flags: -a|--all -f|--force, values: --prefix --stage, operands: maybe..., edits: true, when: {-f: {effect: destroy}}}
    merge-file: {effect: write, flags: -p|--stdout, values: -L --marker-size, operands: edit read..., when: {-p: {operands: read...}}}
    mergetool: {effect: write, values: -t|--tool, operands: maybe..., edits: true}

    # Commits.
    commit:
      effect: write
      flags: >-
        -a|--all -n|--no-verify -e|--edit -i|--include -o|--only -p|--patch -q|--quiet -s|--signoff -v|--verbose -z|--null --amend --no-edit
        --allow-empty --allow-empty-message --no-gpg-sign --no-post-rewrite --no-signoff --reset-author --verify --short --porcelain
      values: -c|--reedit-message -C|--reuse-message --author --date --fixup --squash --cleanup
      prose: -m|--message --trailer
      attached: -S|--gpg-sign -u|--untracked-files
      reads: -F|--file -t|--template --pathspec-from-file
      operands: text...
      when:
        --dry-run: {effect: read, dry_run: true}
        -p -v&--dry-run: {operands: maybe...}
    merge:
      effect: write
      flags: -n|--no-stat -e|--edit -q|--quiet -v|--verbose --no-edit --ff --no-ff --ff-only --squash --commit --no-commit --no-verify --abort --continue --quit --autostash --signoff --allow-unrelated-histories
      values: -s|--strategy -X|--strategy-option --cleanup --into-name
      prose: -m|--message
      attached: -S|--gpg-sign --log
      reads: -F|--file
      operands: text...
    rebase:
      effect: write
      flags: -i|--interactive -f|--force-rebase|--no-ff -m|--merge -n|--no-stat -q|--quiet -v|--verbose --abort --continue --skip --quit --root --autosquash --autostash --no-verify --keep-base --update-refs --signoff
      values: -s|--strategy -X|--strategy-option -C --onto --whitespace --empty
      attached: -S|--gpg-sign -r|--rebase-merges
      scripts: -x|--exec
      operands: text...
    cherry-pick revert:
      effect: write
      flags: -n|--no-commit -e|--edit -s|--signoff -x --no-edit --abort --continue --skip --quit --ff --allow-empty
      values: -m|--mainline -X|--strategy-option --strategy --cleanup --empty
      attached: -S|--gpg-sign
      operands: text...
    am:
      effect: write
      flags: -3|--3way -c|--scissors -i|--interactive -k|--keep -m|--message-id -n|--no-verify -q|--quiet -s|--signoff -u|--utf8 -r|--resolved|--continue --abort --skip
      values: -p -C --directory --exclude --include --whitespace --patch-format --quoted-cr --resolvemsg --empty
      attached: -S|--gpg-sign
      operands: read...
    commit-tree: {effect: write, values: -p, prose: -m, attached: -S|--gpg-sign, reads: -F, operands: text...}
    write-tree mktree mktag pack-refs repack commit-graph multi-pack-index maintenance fast-import: {effect: write}
    rerere: {effect: write, subcommands: {status remaining diff: {effect: read}, clear forget gc: {effect: write, operands: text...}}}
    replace: {effect: read, flags: -l|--list -d|--delete -e|--edit -g|--graft -f|--force, values: --format, operands: text..., when: {operands>0: {effect: write}, -l: {effect: read}}}
    notes:
      effect: read
      values: --ref
      subcommands:
        list show get-ref: {effect: read, operands: text...}
        add append edit copy merge: {effect: write, flags: -f|--force, values: -c|--reedit-message -C|--reuse-message -s|--strategy, prose: -m|--message, reads: -F|--file, operands: text...}
        remove prune: {effect: write, operands: text...}
    bisect:
      subcommands:
        run: {effect: write, operands: command}
        log terms: {effect: read}
        replay: {effect: write, operands: read}
        start bad good new old skip next reset: {effect: write, operands: text...}
    filter-branch:
      effect: destroy
      flags: -f|--force --prune-empty
      values: --subdirectory-filter --original --state-branch
      writes: -d
      scripts: --commit-filter --env-filter --index-filter --msg-filter --parent-filter --setup --tag-name-filter --tree-filter
      operands: text...
    filter-repo: {effect: destroy, values: --path --path-glob --path-regex --path-rename --refs, reads: --replace-text --paths-from-file --mailmap, operands: text...}
    gc: {effect: write, flags: -q|--quiet --aggressive --auto --force, attached: --prune, when: {--prune: {effect: destroy}}}
    prune:
      effect: destroy
      flags: -n|--dry-run -v|--verbose
      values: --expire
      operands: text...
      when: {-n: {effect: read, dry_run: true}}

    # Branches, tags and settings: these list until they are given a name.
    branch:
      effect: read
      flags: >-
        -a|--all -r|--remotes -l|--list -v|--verbose -q|--quiet -i|--ignore-case -d|--delete -D -m|--move -M -c|--copy -C -f|--force
        --no-color --no-column --no-abbrev --no-track --omit-empty --create-reflog
      values: -u|--set-upstream-to --sort --format --points-at
      attached: -t|--track --color --column --abbrev
      operands: text...
      when:
        --show-current: {prints: word}
        operands>0: {effect: write}
        # The last four take a commit only if one follows, which is then as good as an operand.
        -l --points-at --contains --no-contains --merged --no-merged: {effect: read}
        -d -m -c -f -u --unset-upstream --edit-description: {effect: write}
        -D -M -C -d&-f -m&-f -c&-f: {effect: destroy}
    tag:
      effect: read
      flags: -l|--list -a|--annotate -s|--sign -d|--delete -v|--verify -f|--force -e|--edit -i|--ignore-case --no-sign --no-column --omit-empty
      values: -u|--local-user --sort --format --cleanup --points-at
      prose: -m|--message --trailer
      attached: -n --color --column
      reads: -F|--file
      operands: text...
      when:
        operands>0: {effect: write}
        -l -n -v --points-at --contains --no-contains --merged --no-merged: {effect: read}
        -a -s -u -m -F -e: {effect: write}
        -d -f: {effect: destroy}
    update-ref: {effect: write, prose: -m, operands: text..., when: {-d --stdin: {effect: destroy}}}
    config:
      effect: read
      flags: -l|--list -e|--edit -z|--null --global --system --local --worktree --bool --int --bool-or-int --path --name-only --show-origin --show-scope --includes --no-includes --fixed-value --all --regexp --show-names
      values: -t|--type --default --value --url --comment
      takes: {object: --blob}
      reads: -f|--file
      operands: text...
      when:
        operands>1: {effect: write, edits: true}
        --get --get-all --get-regexp --get-urlmatch --get-color --get-colorbool: {effect: read, edits: false}
        operand=*token*|*password*|*extraheader*: {effect: unknown}
        -e --add --replace-all --unset --unset-all --rename-section --remove-section: {effect: write, edits: true}
        operand=remote.*url|submodule.*.url|http*.proxy: {operands: text remote...}
      subcommands:
        list: {effect: read}
        get: {effect: read, operands: text..., when: {operand=*token*|*password*|*extraheader*: {effect: unknown}}}
        set: {effect: write, edits: true, operands: text..., when: {operand=remote.*url|submodule.*.url|http*.proxy: {operands: text remote...}}}
        unset rename-section remove-section edit: {effect: write, edits: true, operands: text...}
    credential credential-store credential-cache credential-osxkeychain credential-manager:
      {subcommands: {fill get: {effect: secret}, approve store reject erase: {effect: write}}}

    # Other repositories.
    init:
      effect: write
      flags: -q|--quiet --bare
      values: -b|--initial-branch --template --object-format --ref-format
      writes: --separate-git-dir
      operands: maybe
      edits: true
    clone:
      effect: write
      flags: -n|--no-checkout -l|--local -s|--shared -q|--quiet -v|--verbose --bare --mirror --single-branch --no-tags --sparse --shallow-submodules
      values: -b|--branch -j|--jobs -o|--origin --depth --filter --reference --reference-if-able --revision --template --shallow-since --shallow-exclude --server-option --ref-format
      attached: --recurse-submodules|--recursive
      takes: {setting: -c|--config, remote: --bundle-uri}
      writes: --separate-git-dir
      scripts: -u|--upload-pack
      operands: remote write
    fetch:
      effect: read
      flags: >-
        -a|--append -f|--force -k|--keep -m|--multiple -n|--no-tags -p|--prune -P|--prune-tags -q|--quiet -t|--tags -v|--verbose -4|--ipv4 -6|--ipv6
        --all --atomic --unshallow --refetch --progress --no-recurse-submodules --no-write-fetch-head --dry-run --porcelain
      values: -j|--jobs -o|--server-option --depth --deepen --shallow-since --shallow-exclude --filter --negotiation-tip --refmap
      attached: --recurse-submodules
      scripts: --upload-pack
      operands: remote text...
      when:
        -m: {operands: remote...}
        # `fetch origin a:b` moves the local branch `b`.
        operands>1&operand=*:* -P -f&-t --refmap --set-upstream --stdin: {effect: write}
    pull:
      effect: write
      flags: -f|--force -n|--no-stat -p|--prune -q|--quiet -t|--tags -v|--verbose --all --ff --no-ff --ff-only --no-rebase --no-edit --no-verify --autostash --squash --unshallow
      values: -s|--strategy -X|--strategy-option -o|--server-option --cleanup --depth --deepen --shallow-since --shallow-exclude --negotiation-tip --refmap
      attached: -r|--rebase -j|--jobs -S|--gpg-sign --recurse-submodules
      scripts: --upload-pack
      operands: remote text...
    ls-remote:
      effect: read
      flags: -h|-b|--heads|--branches -t|--tags -q|--quiet --refs --get-url --exit-code --symref
      values: -o|--server-option --sort
      scripts: --upload-pack|--exec
      operands: remote text...
    push:
      effect: write
      flags: >-
        -d|--delete -f|--force -n|--dry-run -q|--quiet -u|--set-upstream -v|--verbose -4|--ipv4 -6|--ipv6 --all|--branches --mirror --tags --follow-tags
        --prune --atomic --no-verify --verify --porcelain --progress --force-if-includes
      values: -o|--push-option --recurse-submodules
      attached: --force-with-lease --signed
      takes: {remote: --repo}
      scripts: --receive-pack|--exec
      operands: remote refspec...
      when:
        -d -f --force-with-lease --mirror --prune operand=+*|:*: {effect: destroy}
        --prune: {also: push --delete}
        # It still runs the pre-push hook.
        -n: {effect: write, dry_run: true}
    send-pack: {effect: write, scripts: --receive-pack|--exec, operands: remote refspec..., also: push}
    remote:
      effect: read
      flags: -v|--verbose
      subcommands:
        show: {effect: read, flags: -n, operands: remote...}
        get-url: {effect: read, flags: --push --all, operands: text}
        update: {effect: read, flags: -p|--prune, operands: text...}
        add: {effect: write, flags: -f|--fetch --tags --no-tags, values: -t|--track -m|--master, attached: --mirror, operands: text remote}
        set-url: {effect: write, flags: --push --add --delete, operands: text remote text, when: {--delete: {operands: text...}}}
        remove|rm rename set-head set-branches: {effect: write, operands: text...}
        prune: {effect: write, operands: text..., when: {-n|--dry-run: {effect: read, dry_run: true}}}
    submodule:
      effect: read
      flags: -q|--quiet --cached
      subcommands:
        status summary: {effect: read, flags: --cached --files --recursive, values: -n|--summary-limit, operands: text...}
        foreach: {effect: write, flags: -q|--quiet --recursive, operands: line}
        add: {effect: write, flags: -f|--force, values: -b|--branch --name --reference --depth, operands: remote write}
        set-url: {effect: write, operands: text remote}
        init sync set-branch absorbgitdirs: {effect: write, values: -b|--branch, operands: text...}
        update deinit: {effect: write, flags: -f|--force --init --recursive --remote --all, values: -j|--jobs --depth --reference --filter, operands: text..., when: {-f: {effect: destroy}}}
    subtree:
      values: -P|--prefix -b|--branch --onto --annotate
      prose: -m|--message
      subcommands:
        add pull: {effect: write, operands: remote text}
        push: {effect: write, operands: remote refspec}
        merge split: {effect: write, operands: text...}
    worktree:
      subcommands:
        list: {effect: read, flags: -v|--verbose -z --porcelain}
        add: {effect: write, flags: -f|--force -d|--detach -q|--quiet --lock --no-checkout --orphan --track, values: -b -B, prose: --reason, operands: maybe text, edits: true}
        remove: {effect: write, flags: -f|--force, operands: text, when: {-f: {effect: destroy}}}
        move lock unlock repair: {effect: write, prose: --reason, operands: text...}
        prune: {effect: write, flags: -v|--verbose, values: --expire, when: {-n|--dry-run: {effect: read, dry_run: true}}}
    bundle:
      subcommands:
        create: {effect: write, operands: write text...}
        verify list-heads: {effect: read, flags: -q|--quiet, operands: read text...}
        unbundle: {effect: write, operands: read text...}
    send-email: {effect: write, values: --to --cc --bcc --from, prose: --subject, takes: {host: --smtp-server}, scripts: --sendmail-cmd --to-cmd --cc-cmd --header-cmd, operands: maybe...}
    lfs:
      subcommands:
        ls-files status env version locks: {effect: read, other_options: plain, operands: text...}
        install uninstall track untrack fetch pull push checkout lock unlock: {effect: write, operands: text...}
        prune migrate: {effect: destroy, operands: text...}
