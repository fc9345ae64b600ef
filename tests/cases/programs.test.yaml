# The program table's rows for package managers, runners, and file, text and build tools. Model-labelled.
- name: a package manager's aliases are its subcommands
  policy:
    permission:
      bash:
        "*": allow
        "npm install *": deny
        "npm uninstall *": deny
        "npm publish *": deny
        "pnpm add *": deny
        "pnpm remove *": deny
        "yarn publish *": deny
        "bun add *": deny
        "pip install *": deny
        "cargo remove *": deny
        "gem install *": deny
        "composer require *": deny
        "brew uninstall *": deny
        "apt-get install *": deny
        "yum remove *": deny
        "conda remove *": deny
        "mise use *": deny
  steps:
  - [deny, bash, npm i left-pad]
  - [deny, bash, npm add left-pad]
  - [deny, bash, npm isntall left-pad]
  - [deny, bash, npm --loglevel warn i left-pad]
  - [deny, bash, npm rm left-pad]
  - [deny, bash, npm un -g left-pad]
  - [deny, bash, npm pub]
  - [deny, bash, pnpm i left-pad]
  - [deny, bash, pnpm --filter web rm left-pad]
  - [deny, bash, pnpm uninstall left-pad]
  - [deny, bash, pnpm recursive remove left-pad]
  - [deny, bash, yarn npm publish]
  - [deny, bash, yarnpkg publish]
  - [deny, bash, yarn workspace web publish]
  - [deny, bash, bun a left-pad]
  - [deny, bash, composer global require monolog/monolog]
  - [deny, bash, pip3 install requests]
  - [deny, bash, pip3.12 --timeout 5 install requests]
  - [deny, bash, cargo +nightly rm serde]
  - [deny, bash, gem i rails]
  - [deny, bash, composer r monolog/monolog]
  - [deny, bash, brew rm jq]
  - [deny, bash, sudo apt -y install jq]
  - [deny, bash, dnf erase jq]
  - [deny, bash, conda uninstall -n work numpy]
  - [deny, bash, mise u node@22]
  - [allow, bash, npm info left-pad]
  - [allow, bash, npm init -y]
  - [allow, bash, npm ci]
  - [allow, bash, npm run install]
  - [allow, bash, npm -w install test]
  - [allow, bash, pnpm why left-pad]
  - [allow, bash, pip show install]
  - [allow, bash, uv pip install requests]
  - [allow, bash, cargo r]
  - [allow, bash, brew search uninstall]
  - [allow, bash, apt list --installed]
- name: a denied script is denied however it is started
  policy:
    permission:
      bash: {"*": allow, "npm run deploy *": deny, "npm test *": deny, "pnpm deploy:prod *": deny, "pnpm run seed *": deny, "yarn release *": deny, "bun run ship *": deny, "turbo run deploy *": deny, "mise run release *": deny}
  steps:
  - [deny, bash, npm run-script deploy]
  - [deny, bash, npm run --silent deploy]
  - [deny, bash, npm -w web run deploy]
  - [deny, bash, npm t]
  - [deny, bash, npm run test]
  - [deny, bash, "pnpm run deploy:prod"]
  - [deny, bash, "pnpm -F web run-script deploy:prod"]
  - [deny, bash, pnpm seed]
  - [deny, bash, yarn run release]
  - [deny, bash, yarn workspace web run release]
  - [deny, bash, yarn workspaces foreach -A run release]
  - [deny, bash, bun ship]
  - [deny, bash, turbo deploy --filter web]
  - [deny, bash, mise r release]
  - [deny, bash, mise tasks run release]
  - [deny, bash, mise release]
  - [allow, bash, npm run build]
  - [allow, bash, "pnpm run deploy:staging"]
  - [allow, bash, yarn add release]
  - [allow, bash, bun run build]
- name: a rule on running scripts is not one on the manager's own subcommands
  policy: {permission: {bash: {"*": ask, "pnpm run *": allow, "pnpm list *": allow, "yarn audit *": allow, "bun run *": allow, "npm *": allow}}}
  steps:
  - [allow, bash, pnpm run build]
  - [ask, bash, pnpm publish]
  - [ask, bash, pnpm add left-pad]
  - [ask, bash, pnpm dlx cowsay]
  - [ask, bash, bun add left-pad]
  - [ask, bash, yarn run audit]
  - [ask, bash, npx cowsay]
- name: an option is denied by each of its names
  policy:
    permissions:
      allow: [Bash]
      deny: ["Bash(npm install -g:*)", "Bash(pnpm add --global:*)", "Bash(pip install -U:*)", "Bash(sed -i:*)", "Bash(chmod -R:*)", "Bash(prettier --write:*)", "Bash(jest -u:*)", "Bash(make -B:*)", "Bash(ln -sf:*)"]
  steps:
  - [deny, bash, npm i --global left-pad]
  - [deny, bash, npm -g install left-pad]
  - [deny, bash, npm install left-pad -g]
  - [deny, bash, pnpm add left-pad -g]
  - [deny, bash, pip install requests --upgrade]
  - [deny, bash, sed --in-place s/a/b/ notes.txt]
  - [deny, bash, sed -Ei.bak s/a/b/ notes.txt]
  - [deny, bash, gsed -e s/a/b/ -i notes.txt]
  - [deny, bash, chmod g+w --recursive src]
  - [deny, bash, npx prettier -w src]
  - [deny, bash, jest src --updateSnapshot]
  - [deny, bash, gmake --always-make all]
  - [deny, bash, ln --force --symbolic a b]
  - [allow, bash, npm install -D left-pad]
  - [allow, bash, sed -n /-i/p notes.txt]
  - [allow, bash, prettier --check src]
  - [allow, bash, ln -s a b]
- name: an allow sees through an option that only selects
  policy: {permissions: {allow: ["Bash(pnpm test *)", "Bash(npm run lint *)", "Bash(npm test *)", "Bash(cargo test *)", "Bash(make test)", "Bash(mvn verify *)"]}}
  steps:
  - [allow, bash, pnpm --filter web test]
  - [allow, bash, pnpm -F web test]
  - [allow, bash, pnpm run test]
  - [allow, bash, npm -w web run lint]
  - [allow, bash, npm t]
  - [allow, bash, cargo t -p shop]
  - [allow, bash, mvn -q -pl api verify]
  - [ask, bash, pnpm --filter test publish]
  - [ask, bash, npm --registry https://npm.example test]
  - [ask, bash, make -f other.mk test]
  - [ask, bash, mvn -s other.xml verify]
  - [ask, bash, npm test --script-shell=/opt/other/sh]
- name: a runner does not hide a command
  policy: {permission: {bash: {"*": allow, "git push *": deny, "terraform apply *": deny, "pnpm publish *": deny}}}
  steps:
  - [deny, bash, rtk git push origin topic]
  - [deny, bash, rtk git reset --hard]
  - [deny, bash, rtk -v proxy git push]
  - [deny, bash, rtk err terraform apply]
  - [deny, bash, "rtk summary 'ls; git push'"]
  - [deny, bash, "rtk run -c 'git push'"]
  - [deny, bash, rtk read .env]
  - [deny, bash, rtk read -l minimal .env]
  - [deny, bash, direnv exec . terraform apply]
  - [deny, bash, nix develop -c terraform apply]
  - [deny, bash, "nix shell 'nixpkgs#terraform' --command terraform apply"]
  - [deny, bash, "nix-shell -p git --run 'git push'"]
  - [deny, bash, op run -- terraform apply]
  - [deny, bash, op run --env-file prod.txt -- terraform apply]
  - [deny, bash, dotenvx run -f .env.production -- terraform apply]
  - [deny, bash, npx dotenv -e .env -- terraform apply]
  - [deny, bash, dotenv -f .env run terraform apply]
  - [deny, bash, xcrun git push]
  - [deny, bash, xcrun --sdk macosx git push]
  - [deny, bash, doppler run -p shop -c prd -- terraform apply]
  - [deny, bash, "doppler run --command 'terraform apply'"]
  - [deny, bash, infisical run --env=prod -- terraform apply]
  - [deny, bash, devbox run -- terraform apply]
  - [deny, bash, corepack pnpm publish]
  - [deny, bash, corepack pnpm@9 publish]
  - [deny, bash, mise x terraform@1 -- terraform apply]
  - [deny, bash, arch -arm64 terraform apply]
  - [deny, bash, winpty git push]
  - [deny, bash, wsl -d Ubuntu -- git push]
  - [deny, bash, wsl.exe -e git push]
  - [deny, bash, aws-vault exec prod -- terraform apply]
  - [deny, bash, chamber exec shop -- terraform apply]
  - [deny, bash, "sops exec-env prod.yaml 'terraform apply'"]
  - [deny, bash, "pnpm exec -c 'ls && git push'"]
  - [deny, bash, uv tool run --from x git push]
  - [deny, bash, bundle e git push]
  - [deny, bash, conda run -n work git push]
  - [deny, bash, "concurrently 'npm start' 'git push'"]
  - [deny, bash, cmake -E rm -rf src]
  - [deny, bash, cmake -E env A=b git push]
  - [deny, bash, "rtk proxy bash -c 'git push'"]
  - [deny, bash, "wsl bash -c 'git push'"]
  - [deny, bash, "tmux send-keys -t work 'git push' Enter"]
  - [ask, bash, pnpm terraform apply]
  - [ask, bash, yarn dotenv -e .env -- terraform apply]
  - [deny, bash, bun run terraform apply]
  - [allow, bash, pnpm dev --env-file .env]
  - [allow, bash, pnpm reboot]
  - [allow, bash, tmux send-keys -t work C-c]
  - [allow, bash, rtk git status]
  - [allow, bash, "rtk grep 'git push' docs"]
  - [allow, bash, rtk read README.md]
  - [allow, bash, rtk gain]
  - [allow, bash, dotenvx run -f .env -- terraform plan]
  - [allow, bash, xcrun --find git]
  - [allow, bash, corepack enable]
  - [allow, bash, arch]
- name: a runner that changes nothing needs no allow of its own
  policy: {permissions: {allow: ["Bash(git status *)", "Bash(pnpm test *)"]}}
  steps:
  - [allow, bash, rtk git status]
  - [allow, bash, corepack pnpm test]
  - [allow, bash, winpty pnpm test]
  - [ask, bash, rtk git stash]
  - [ask, bash, rtk init -g]
  - [ask, bash, corepack enable]
  - [ask, bash, op run -- pnpm test]
- name: a file is told from an option's value
  policy: {permissions: {allow: [Bash], deny: ["Read(./vault/**)", "Edit(./ci/**)"]}}
  steps:
  - [deny, bash, base64 -i vault/key]
  - [deny, bash, base64 -di vault/key]
  - [deny, bash, column -t -s x vault/key]
  - [deny, bash, od --format x1 vault/key]
  - [deny, bash, look a vault/key]
  - [deny, bash, yq vault/db.yaml]
  - [deny, bash, yq e .a vault/db.yaml]
  - [deny, bash, xmllint --format vault/a.xml]
  - [deny, bash, xz -dc vault/a.xz]
  - [deny, bash, rtk grep KEY vault]
  - [ask, bash, rtk grep KEY .]
  - [ask, bash, zcat -rf .]
  - [deny, bash, tree --fromfile vault/key]
  - [deny, bash, pip install -r vault/key]
  - [deny, bash, sops -d vault/db.yaml]
  - [deny, bash, 7z a out.7z vault/key]
  - [deny, bash, sd a b ci/release.yml]
  - [deny, bash, yq -i .a=1 ci/release.yml]
  - [deny, bash, sort -uo ci/list notes.txt]
  - [deny, bash, pytest --basetemp ci/tmp]
  - [deny, bash, uv export -o ci/requirements.txt]
  - [deny, bash, setfacl -m u:dev:rw ci/release.yml]
  - [deny, bash, prettier --write ci/release.yml]
  - [deny, bash, ruff format ci/release.py]
  - [allow, bash, ruff format --check ci/release.py]
  - [allow, bash, patch --dry-run ci/release.yml fix.diff]
  - [allow, bash, basename vault/key]
  - [allow, bash, cut -d vault/x -f 1 notes.txt]
  - [allow, bash, pytest -k vault/key]
  - [allow, bash, npm view vault/key]
  - [allow, bash, gzip -c ci/release.yml]
- name: a package index is a host
  policy: {permissions: {allow: [Bash], deny: ["WebFetch(domain:packages.example)"]}}
  steps:
  - [deny, bash, "npm install --registry https://packages.example left-pad"]
  - [deny, bash, "npm config set registry https://packages.example"]
  - [deny, bash, "npm config set registry=https://packages.example"]
  - [deny, bash, "npm i https://packages.example/a.tgz"]
  - [deny, bash, "yarn config set npmRegistryServer https://packages.example"]
  - [deny, bash, "pip install -i https://packages.example/simple a"]
  - [deny, bash, "pip install git+https://packages.example/a.git"]
  - [deny, bash, "pip config set global.index-url https://packages.example/simple"]
  - [deny, bash, "uv add --default-index https://packages.example/simple a"]
  - [deny, bash, "poetry source add other https://packages.example/simple"]
  - [deny, bash, "twine upload --repository-url https://packages.example dist/a.whl"]
  - [deny, bash, "cargo install --git https://packages.example/a"]
  - [deny, bash, "gem sources --add https://packages.example"]
  - [deny, bash, "go env -w GOPROXY=https://packages.example"]
  - [allow, bash, npm install left-pad]
  - [allow, bash, "npm config set init-author-url https://packages.example"]
  - [allow, bash, "pip install -i https://other.example/simple a"]
- name: a build tool that is pointed outside the workspace is asked about
  policy: {permissions: {allow: ["Bash(cargo *)", "Bash(tsc *)", "Bash(ruff *)", "Bash(pytest *)", "Bash(go *)", "Bash(mvn *)", "Bash(eslint *)"]}}
  steps:
  - [ask, bash, cargo test --manifest-path /opt/other/Cargo.toml]
  - [ask, bash, cargo build --target-dir ~/bin]
  - [ask, bash, tsc --outDir /opt/other]
  - [ask, bash, ruff format ~/notes/a.py]
  - [ask, bash, pytest /opt/other/test_a.py]
  - [ask, bash, go test ../other/...]
  - [ask, bash, mvn -f /opt/other/pom.xml test]
  - [ask, bash, eslint -c /opt/other/eslint.config.js src]
  - [allow, bash, cargo test --manifest-path api/Cargo.toml]
  - [allow, bash, tsc -p web --outDir build]
  - [allow, bash, "pytest tests/test_a.py::test_b -k /slow"]
  - [allow, bash, go test ./... -run /Sub]
- name: a build tool may print the file that it is handed
  policy: {permission: {bash: allow}}
  steps:
  - [ask, bash, gcc -E -x c .env]
  - [ask, bash, npx prettier --parser yaml .env]
  - [ask, bash, ruff format --diff tls/server.pem]
  - [ask, bash, go run ./cmd/show .env]
  - [ask, bash, cargo run -- .env]
  - [allow, bash, ruff check .]
  - [allow, bash, "prettier --check '**/*'"]
  - [allow, bash, prettier --write .]
  - [allow, bash, uv run --env-file .env pytest]
- name: a denied task counts in any place
  policy: {permission: {bash: {"*": allow, "mvn deploy *": deny, "make deploy *": deny, "gradle publish *": deny, "rake release": deny, "turbo run ship *": deny}}}
  steps:
  - [deny, bash, mvn clean deploy]
  - [deny, bash, ./mvnw -q clean deploy -DskipTests]
  - [deny, bash, make build deploy]
  - [deny, bash, make -j 4 deploy]
  - [deny, bash, make STAGE=prod deploy]
  - [deny, bash, ./gradlew build publish]
  - [deny, bash, "./gradlew :lib:publish"]
  - [deny, bash, rake build release]
  - [deny, bash, turbo run build ship]
  - [ask, bash, 'make build "$NEXT"']
  - [allow, bash, mvn clean verify -P deploy]
  - [allow, bash, make build TARGET=deploy]
  - [allow, bash, 'make test FILE="$NAME"']
  - [allow, bash, ./gradlew build -x publish]
  - [allow, bash, ./gradlew publishToMavenLocal]
  - [allow, bash, turbo run build -- ship]
- name: npm exec is npx to a deny, and not to an allow
  policy: {permissions: {allow: ["Bash(npx tsc *)", "Bash(npm exec eslint *)", "Bash(bunx biome *)"], deny: ["Bash(npx cowsay *)", "Bash(uvx twine *)"]}}
  steps:
  - [deny, bash, npm exec cowsay]
  - [deny, bash, npm x --yes -- cowsay hello]
  - [deny, bash, uv tool run twine upload]
  - [ask, bash, npm exec tsc --package=other]
  - [allow, bash, npm exec eslint src]
  - [allow, bash, bun x biome check]
