# The package managers of operating systems, and managers of tool versions.

apt|apt-get aptitude:
  flags: -y|--yes|--assume-yes -f|--fix-broken --no-install-recommends -s|--simulate|--dry-run|--just-print|--no-act
  harmless: -q|--quiet
  # `-o` and `-c` can name hooks to run, so only the forms that write list them.
  values: -t|--target-release
  subcommands:
    install reinstall remove purge autoremove autopurge update upgrade full-upgrade|dist-upgrade build-dep source download clean autoclean:
      {effect: write, other_options: plain, values: -o|--option -c|--config-file, operands: text...}
    list search show policy depends rdepends showsrc changelog:
      {effect: read, flags: -i|--installed -u|--upgradable|--upgradeable -a|--all-versions -n|--names-only --manual-installed --full, operands: text...}
apt-cache:
  flags: -n|--names-only -f|--full -a|--all-versions -i|--important -q|--quiet --installed --recurse
  subcommands:
    search show showpkg showsrc policy depends rdepends madison pkgnames stats: {effect: read, operands: text...}
apt-mark: {subcommands: {showauto showmanual showhold: {effect: read, operands: text...}, auto manual hold unhold: {effect: write, operands: text...}}}
add-apt-repository|apt-add-repository: {effect: write, other_options: plain, takes: {url: -U|--uri}, operands: remote...}
dpkg:
  flags: -l|--list -L|--listfiles -s|--status -S|--search -p|--print-avail -c|--contents -I|--info -i|--install -r|--remove -P|--purge
  scripts: --pre-invoke --post-invoke --status-logger
  operands: text...
  when:
    -l -L -s -S -p -c -I --get-selections --print-architecture --print-foreign-architectures --compare-versions: {effect: read}
    -i -r -P --configure --unpack --add-architecture: {effect: write}
dpkg-query: {effect: read, flags: -l|--list -L|--listfiles -s|--status -S|--search -W|--show --no-pager, values: -f|--showformat, operands: text...}
dnf|yum|dnf5|microdnf:
  flags: -y|--assumeyes -C|--cacheonly --refresh --nogpgcheck --installed --available --all --showduplicates
  harmless: -q|--quiet -v|--verbose
  values: --enablerepo --disablerepo --repo -x|--exclude --releasever
  subcommands:
    install|in|localinstall reinstall|rei remove|rm|erase upgrade|up|update downgrade|dg autoremove distro-sync swap groupinstall makecache clean:
      {effect: write, other_options: plain, values: --setopt -c|--config --installroot, operands: remote...}
    list|ls info|if search|se provides|whatprovides repolist repoinfo repoquery|rq check-update|check-upgrade deplist: {effect: read, operands: text...}
    config-manager: {effect: write, other_options: plain, takes: {url: --add-repo --from-repofile}}
# `--eval`, `--pipe` and macros (`%(…)`) run commands, so they leave it no effect.
rpm:
  flags: -q|--query -a|--all -i -l|--list -f|--file -p|--package -R|--requires -U|--upgrade -e|--erase -v -h --provides --whatprovides --changelog --last
  scripts: --pipe
  operands: remote...
  when: {-i --install: {effect: write}, -q: {effect: read}, -U -e: {effect: write}, operand=*%*: {effect: unknown}}
apk:
  flags: --no-cache -U|--update-cache --no-progress
  harmless: -q|--quiet -v|--verbose
  takes: {remote: -X|--repository, project: -p|--root}
  subcommands:
    add del fix update upgrade fetch cache: {effect: write, other_options: plain, values: -t|--virtual, operands: text...}
    info list search policy version stats: {effect: read, flags: -a|--all -e -I|--installed -L|--contents -R|--depends -W|--who-owns, operands: text...}
# The capital letter is the operation. With `-S`, some small ones only ask.
pacman yay paru:
  flags: >-
    -Q|--query -S|--sync -R|--remove -U|--upgrade -s|--search -i|--info -l|--list -o|--owns -e|--explicit -q|--quiet
    -d -m -n -t -y|--refresh -u|--sysupgrade -c|--clean --noconfirm --needed
  operands: remote...
  when:
    -S: {effect: write}
    -Q -S&-s -S&-i -S&-l: {effect: read}
    -R -U -S&-y -S&-u -S&-c: {effect: write}
zypper:
  flags: -n|--non-interactive -q|--quiet
  subcommands:
    install|in remove|rm update|up dist-upgrade|dup patch refresh|ref: {effect: write, other_options: plain, operands: remote...}
    addrepo|ar: {effect: write, other_options: plain, operands: url text}
    search|se info|if repos|lr list-updates|lu: {effect: read, operands: text...}
brew:
  about: -v
  flags: --cask|--casks --formula|--formulae
  harmless: -q|--quiet -v|--verbose
  when: {--prefix --cellar --repository --cache: {effect: read}}
  subcommands:
    install|instal reinstall uninstall|remove|rm|uninstal upgrade update|up link|ln unlink pin unpin cleanup autoremove untap fetch:
      {effect: write, other_options: plain, flags: -f|--force, operands: remote...}
    tap: {effect: read, operands: text remote, when: {operands>0: {effect: write}}}
    list|ls info|abv search outdated deps uses leaves desc config doctor|dr tap-info:
      effect: read
      flags: -1 -l --versions --installed --tree --pinned --full-name --greedy --desc
      attached: --json
      operands: text...
      # A formula in a file is Ruby, which is run.
      when: {operand=*.rb: {effect: write}}
    services: {subcommands: {list|ls info: {effect: read, flags: --json --all, operands: text...}, start stop restart run kill: {effect: write, operands: text...}}}
    bundle: {effect: write, other_options: plain, takes: {project: --file}, subcommands: {exec: {wrapper: launcher, operands: command}}}
snap flatpak port winget choco scoop:
  subcommands:
    install uninstall remove refresh update upgrade: {effect: write, other_options: plain, operands: remote...}
    list info search: {effect: read, operands: text...}

mise|rtx:
  about: -V -h
  flags: -y|--yes --raw --no-config
  harmless: -q|--quiet -v|--verbose --silent
  values: -E|--env -j|--jobs
  directory: -C|--cd
  subcommands:
    exec|x: {wrapper: launcher, values: -j|--jobs, scripts: -c|--command, operands: text... -- command}
    run|r:
      effect: write
      other_options: plain
      values: -t|--tool -o|--output
      scripts: -s|--shell
      subcommands: {"*": {means: mise *, effect: write, operands: passed...}}
    watch|w: {effect: write, other_options: plain, operands: text...}
    install|i use|u uninstall unuse|rm|remove upgrade|up prune reshim trust link unset self-update lock fmt generate|gen:
      {effect: write, other_options: plain, flags: -g|--global -f|--force, takes: {project: -p|--path}, operands: text...}
    ls|list ls-remote|list-all current latest outdated where which registry search bin-paths version|v:
      {effect: read, flags: -J|--json -c|--current -g|--global -i|--installed -m|--missing --no-header, operands: text...}
    env|e: {effect: secret, other_options: plain, values: -s|--shell, operands: text...}
    set: {effect: secret, flags: -g|--global, operands: text..., when: {operand=*=*: {effect: write}}}
    tasks|t|task:
      effect: read
      flags: -J|--json -x|--extended --hidden --no-header --usage
      subcommands:
        ls info deps: {effect: read, operands: text...}
        run|r: {means: mise run}
    plugins|p|plugin: {subcommands: {ls|list: {effect: read}, install|i|a|add: {effect: write, operands: text remote}}}
    implode: {effect: destroy, other_options: plain}
    activate alias backends cache completion config|cfg deactivate doctor|dr en help hook-env settings shell|sh sync test-tool tool: {operands: text...}
    # Any other word is a task.
    "*": {effect: write, other_options: plain, operands: passed...}
asdf rbenv pyenv nodenv goenv jenv:
  subcommands:
    exec: {wrapper: launcher, operands: command}
    install uninstall set rehash reshim: {effect: write, other_options: plain, operands: text...}
    global local: {effect: read, operands: text..., when: {operands>0: {effect: write}}}
    list current version versions which where whence prefix root: {effect: read, flags: --bare, operands: text...}
nvm:
  subcommands:
    exec: {wrapper: launcher, flags: --silent --lts, operands: text command}
    install|i uninstall use alias unalias: {effect: write, other_options: plain, operands: text...}
    ls|list ls-remote|list-remote current which version: {effect: read, flags: --lts --no-colors, operands: text...}
fnm volta:
  subcommands:
    exec run: {wrapper: launcher, values: --using --node --npm --pnpm --yarn --env, operands: command}
    install uninstall use pin default: {effect: write, other_options: plain, operands: text...}
    list|ls current which: {effect: read, operands: text...}
