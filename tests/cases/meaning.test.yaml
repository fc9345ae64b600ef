# A rule is about what a command means, however it is spelt. The verdicts are model-labelled.
- name: a denied option counts wherever it stands, bundled or by its other name
  policy:
    permissions:
      allow: [Bash]
      deny: ["Bash(git commit --no-verify:*)", "Bash(git add -A:*)", "Bash(npm install -g:*)", "Bash(docker run --privileged:*)", "Bash(git push --delete:*)",
        "Bash(kubectl delete --all:*)", "Bash(sed -i:*)", "Bash(rm -f:*)", "Bash(git stash drop -q:*)", "Bash(tar -xzf *)", "Bash(terraform apply -auto-approve*)",
        "Bash(git tag -d:*)", "Bash(chmod -R:*)", "Bash(pip install --user:*)", "Bash(git rebase -i:*)"]
  steps:
  - [deny, bash, git commit -nm wip]
  - [deny, bash, git commit -m wip --no-verif]
  - [deny, bash, git -C src commit -anm wip]
  - [deny, bash, git add --all]
  - [deny, bash, git add -vA .]
  - [deny, bash, npm i left-pad --global]
  - [deny, bash, npm -g install left-pad]
  - [deny, bash, docker container run --rm --privileged=true alpine]
  - [deny, bash, git push -d origin topic]
  - [deny, bash, "git push origin :topic"]
  - [deny, bash, kubectl -n shop delete pods --all]
  - [deny, bash, sed -Ei s/a/b/ a.txt]
  - [deny, bash, sed s/a/b/ --in-place=.bak a.txt]
  - [deny, bash, rm a.txt --force]
  - [deny, bash, rm -vf a.txt]
  - [deny, bash, tar -z -x -f a.tgz]
  - [deny, bash, terraform -chdir=prod apply -input=false --auto-approve]
  - [deny, bash, git tag v1 --delete]
  - [deny, bash, chmod --recursive u+w src]
  - [deny, bash, python3 -m pip install requests --user]
  - [deny, bash, git rebase main --interactive]
  - [ask, bash, git commit $FLAGS]
  - [allow, bash, 'git commit -m "$MESSAGE"']
  - [allow, bash, git commit -m -n]
  - [allow, bash, git commit -mnote]
  - [allow, bash, git add -- -A]
  - [allow, bash, docker run --rm alpine echo --privileged]
  - [allow, bash, kubectl delete pod a --all-namespaces]
  - [allow, bash, sed -n 1p a.txt]
  - [allow, bash, npm install left-pad]
  - [allow, bash, git log -n 3]
- name: a denied option has its value in any spelling
  policy: {permission: {bash: {"*": allow, "gh api -X DELETE*": deny, "curl -X POST *": deny, "kubectl -n prod delete *": deny, "aws * --profile prod*": deny, "shipit --env prod *": deny, "java -jar *": deny}}}
  steps:
  - [deny, bash, gh api repos/a/b --method DELETE]
  - [deny, bash, gh api --method=delete repos/a/b]
  - [deny, bash, gh api -XDELETE repos/a/b]
  - [deny, bash, "curl -sX POST https://example.com"]
  - [deny, bash, "curl https://example.com --request POST"]
  - [deny, bash, kubectl delete pod a --namespace=prod]
  - [deny, bash, aws --profile=prod s3 ls]
  - [deny, bash, shipit web --env=prod]
  - [deny, bash, shipit web --env prod]
  - [ask, bash, 'gh api -X "$METHOD" repos/a/b']
  - [allow, bash, gh api -X GET repos/a/DELETE]
  - [allow, bash, kubectl -n dev delete pod prod]
  - [allow, bash, shipit web --env dev]
  - [allow, bash, java -Djava.awt.headless=true Main]
- name: a bucket rule covers the other names of its flag and its subcommand
  policy:
    version: 2
    allow: [{tool: shell_exec, args: {executable: "{gh,docker,bash}"}}, {tool: shell_exec, args: {executable: npm, subcommand: [install]}}]
    deny:
    - {tool: shell_exec, args: {executable: gh, subcommand: [api], flags_present: ["-X"]}}
    - {tool: shell_exec, args: {executable: docker, subcommand: [container, rm]}}
    - {tool: shell_exec, args: {command_tokens: [npm, rm, "*"]}}
    - {tool: shell_exec, args: {executable: docker, subcommand: [compose, down]}}
    - {tool: shell_exec, args: {executable: bash, flags_present: [--prod]}}
  steps:
  - [deny, shell_exec, gh api --method=PUT repos/a/b]
  - [deny, shell_exec, gh api -XPATCH repos/a/b]
  - [deny, shell_exec, docker rm db]
  - [deny, shell_exec, docker container remove db]
  - [deny, shell_exec, npm uninstall left-pad]
  - [deny, shell_exec, docker-compose -p shop down]
  - [deny, shell_exec, bash ship.sh --prod]
  - [allow, shell_exec, npm i left-pad]
  - [allow, shell_exec, gh api repos/a/b]
  - [allow, shell_exec, docker container ls]
- name: a denied command has aliases, versions and suffixes
  policy:
    permission:
      bash: {"*": allow, "npm install *": deny, "docker rm *": deny, "docker image rm *": deny, "docker compose down *": deny, "pnpm remove *": deny, "helm uninstall *": deny,
        "gh pr create *": deny, "npm run deploy *": deny, "pnpm deploy:prod *": deny, "pip install *": deny, "git rebase*": deny, "yarn run *": deny, "python2 *": deny,
        "python -m twine upload *": deny, "gradlew publish *": deny, "docker network *": deny, "*cargo build*": deny}
  steps:
  - [deny, bash, npm i left-pad]
  - [deny, bash, npm.cmd add left-pad]
  - [deny, bash, docker container rm db]
  - [deny, bash, docker rmi shop]
  - [deny, bash, docker-compose -f a.yml down]
  - [deny, bash, pnpm rm left-pad]
  - [deny, bash, helm delete shop]
  - [deny, bash, gh pr new]
  - [deny, bash, npm run-script deploy]
  - [deny, bash, "pnpm run deploy:prod"]
  - [deny, bash, pip3.12 install requests]
  - [deny, bash, python3.12 -mpip install requests]
  - [deny, bash, py -m pip install requests]
  - [deny, bash, twine upload a.whl]
  - [deny, bash, /usr/lib/git-core/git-rebase main]
  - [deny, bash, yarn --silent run build]
  - [deny, bash, python2.7 a.py]
  - [deny, bash, ./gradlew.bat publish]
  - [deny, bash, docker --context a network ls]
  - [deny, bash, cargo --locked b --release]
  - [allow, bash, npm info left-pad]
  - [allow, bash, docker container ls]
  - [allow, bash, yarn install]
  - [allow, bash, python3 a.py]
  - [allow, bash, python3.12 tools/gen.py -m pip install]
- name: a refspec is the branch that it updates
  policy: {permissions: {allow: ["Bash(git *)"], deny: ["Bash(git push origin main:*)", "Bash(git push * release/*)", "Bash(git push * :*)"]}}
  steps:
  - [deny, bash, "git push origin HEAD:main"]
  - [deny, bash, "git push origin topic:refs/heads/main"]
  - [deny, bash, git push -u origin main]
  - [deny, bash, git push origin topic main]
  - [deny, bash, git push -o ci.skip origin main]
  - [deny, bash, "git push fork HEAD:release/2"]
  - [deny, bash, git push fork --delete topic]
  - [allow, bash, "git push origin main:topic"]
  - [allow, bash, git push -u origin main-menu]
  - [allow, bash, git push -o main origin topic]
  - [allow, bash, git push]
- name: what only looks alike is not denied
  policy: {permissions: {allow: [Bash], deny: ["Bash(git commit* --no-verify*)", "Bash(git commit* -n *)", "Bash(*--admin*)", "Bash(git checkout main*)", "Bash(git switch main*)", "Bash(git commit -m *WIP*)", "Bash(git checkout -- *)", "Bash(env SECRET=*)"]}}
  steps:
  - [allow, bash, 'git commit -m "forbid --no-verify in CI"']
  - [allow, bash, 'git commit --message="use head -n 5 (not --no-verify)"']
  - [allow, bash, 'gh pr create --title "Explain --admin" --body "never pass --admin"']
  - [allow, bash, git checkout -b topic main]
  - [allow, bash, git switch -c maintenance]
  - [allow, bash, git switch --create topic main]
  - [allow, bash, git checkout topic]
  - [allow, bash, env A=1 ls]
  - [deny, bash, 'git commit -m "--no-verify" --no-verify']
  - [deny, bash, git commit -m wip -n]
  - [deny, bash, 'gh pr merge --body "--admin" --admin']
  - [deny, bash, 'git commit -am "a WIP"']
  - [deny, bash, git switch -q main]
  - [deny, bash, git checkout -q -- a.txt]
- name: an allow covers the same meaning, and no more
  policy: {permission: {bash: {"*": ask, "kubectl get *": allow, "kubectl -n dev delete *": allow, "make test *": allow, "npm install *": allow, "npm run test *": allow, "pnpm run p*": allow,
    "pnpm lint *": allow, "git checkout -b *": allow, "docker compose ps": allow, "python3 --version *": allow, "git branch --list *": allow, "gh pr view *": allow}}}
  steps:
  - [allow, bash, kubectl -n shop get pods]
  - [allow, bash, kubectl delete pod a --namespace dev]
  - [allow, bash, npm i left-pad]
  - [allow, bash, npm test]
  - [allow, bash, pnpm --filter web run lint]
  - [allow, bash, git checkout -qb topic]
  - [allow, bash, docker-compose ps]
  - [allow, bash, git branch -l]
  - [allow, bash, gh -R a/b pr view 1]
  - [allow, bash, gh pr -R a/b view 1]
  - [ask, bash, kubectl -n get delete pod a]
  - [ask, bash, kubectl -n $WORDS get pods]
  - [ask, bash, kubectl -n dev -n prod delete pod a]
  - [ask, bash, kubectl --kubeconfig other get pods]
  - [ask, bash, make -f other.mk test]
  - [ask, bash, pnpm publish]
  - [ask, bash, ./npm i left-pad]
  - [ask, bash, NODE_OPTIONS=x npm i left-pad]
  - [ask, bash, npm --prefix /opt i left-pad]
  - [ask, bash, docker compose -f other.yml ps]
  - [ask, bash, python3 -c 1 --version]
  - [ask, bash, git checkout -- a -b]
- name: an allowed script is the same file by any path
  policy: {permissions: {allow: ["Bash(scripts/check.sh *)", "Bash(./gradlew test *)", "Bash(node tools/lint.js *)", "Bash(git *)"]}}
  steps:
  - [allow, bash, /ws/scripts/check.sh --fast]
  - [allow, bash, ./scripts/check.sh]
  - [allow, bash, cd scripts && ./check.sh]
  - [allow, bash, cd web && ../gradlew test]
  - [allow, bash, node /ws/tools/lint.js src]
  - [allow, bash, node ./tools/lint.js]
  - [ask, bash, /opt/other/scripts/check.sh]
  - [ask, bash, link/../scripts/check.sh]
  - [ask, bash, node web/tools/lint.js]
  - [ask, bash, ./git status]
- name: a denied script is the same file by any path, and through any interpreter
  policy: {permissions: {allow: [Bash], deny: ["Bash(./scripts/deploy.sh *)", "Bash(node tools/release.js *)", "Bash(bin/db --wipe *)", "Bash(~/bin/ship *)"]}}
  steps:
  - [deny, bash, scripts/deploy.sh prod]
  - [deny, bash, bash -x scripts/deploy.sh prod]
  - [deny, bash, . /ws/scripts/deploy.sh]
  - [deny, bash, cd scripts && sh deploy.sh]
  - [deny, bash, scripts/../scripts//deploy.sh]
  - [deny, bash, node --no-warnings ./tools/release.js]
  - [deny, bash, ./tools/release.js]
  - [deny, bash, cd tools && tsx release.js]
  - [deny, bash, python3 ./bin/db main --wipe]
  - [deny, bash, bash ~/bin/ship]
  - [allow, bash, cat scripts/deploy.sh]
  - [allow, bash, web/scripts/deploy.sh]
  - [allow, bash, node tools/lint.js release]
  - [allow, bash, bin/db main]
- name: a star in an allowed path does not cover a parent
  policy: {permission: {bash: {"*": ask, "node scripts/*": allow, "rm build/*": allow, "cp * out/*": allow, "chmod +x ../bin/*": allow}}}
  steps:
  - [ask, bash, node scripts/../x.js]
  - [ask, bash, rm build/../src/main.rs]
  - [ask, bash, rm build/a.o build/../src/main.rs]
  - [ask, bash, cp a out/../src/a]
  - [ask, bash, "chmod +x ../bin/../src/a", {cwd: /ws/web}]
  - [allow, bash, "chmod +x ../bin/a", {cwd: /ws/web}]
  - [allow, bash, rm build/a..b]
  - [allow, bash, node scripts/gen.js ../data.json]
- name: an allow for a form that reads does not cover a write
  policy: {permission: {write_file: {"*": ask, "out/*": allow}, bash: {"*": ask, "sed -n *": allow, "sort *": allow, "uniq *": allow, "git diff *": allow, "find *": allow, "cp *": allow, "awk *": allow}}}
  steps:
  - [ask, bash, "awk '{print > \"src/a.rs\"}' notes.txt"]
  - [ask, bash, "sed -n -i s/a/b/p src/a.rs"]
  - [ask, bash, "sed -n 'w src/a.rs' notes.txt"]
  - [ask, bash, sort -o src/a.rs notes.txt]
  - [ask, bash, uniq notes.txt src/a.rs]
  - [ask, bash, git diff --output=src/a.rs]
  - [ask, bash, find . -name '*.rs' -fprint src/a.rs]
  - [ask, bash, find src -name '*.rs' -delete]
  - [allow, bash, sort -o out/a.txt notes.txt]
  - [allow, bash, git diff --output=out/a.patch]
  - [allow, bash, "sed -n 10,20p src/a.rs"]
  - [allow, bash, cp notes.txt src/a.rs]
- name: an allow for the whole of an editor covers its edits
  policy: {permission: {bash: {"*": ask, "sed *": allow, "sed -n *": allow, "git *": allow}}}
  steps:
  - [allow, bash, sed -i s/a/b/ src/a.rs]
  - [allow, bash, sed -n -i s/a/b/p src/a.rs]
  - [allow, bash, git diff --output=a.patch]
- name: a tenant's patterns are read by the baseline's rows
  settings: {programs: {shipit|sh1p: {flags: -f|--force, subcommands: {remove|rm: {}}}}}
  policy: {permission: {bash: {"*": allow, "shipit rm -f *": deny}}}
  steps:
  - [deny, bash, sh1p remove a --force]
  - [allow, bash, shipit remove a]
- name: a grant covers the same meaning, and no more
  policy: {permission: {bash: ask}}
  steps:
  - [grant, bash, "npm install *"]
  - [grant, bash, "sed -n *"]
  - [grant, bash, "sort *"]
  - [allow, bash, npm i left-pad]
  - [allow, bash, sed --quiet 1p a.txt]
  - [ask, bash, sed -n -i 1p a.txt]
  - [allow, bash, sort -o b.txt a.txt]
- name: a deny reaches a form's twin
  policy:
    permissions:
      allow: [Bash]
      deny: ["Bash(terraform destroy:*)", "Bash(npm install -g:*)", "Bash(npm uninstall -g:*)", "Bash(curl -X POST:*)", "Bash(gh api -X POST:*)",
        "Bash(git push origin main:*)", "Bash(git push * :*)", "Bash(node tools/release.js:*)", "Bash(pip install:*)"]
  steps:
  - [deny, bash, terraform apply -destroy]
  - [deny, bash, terraform -chdir=prod apply -auto-approve --destroy]
  - [deny, bash, npm install --location=global left-pad]
  - [deny, bash, npm --location global i left-pad]
  - [deny, bash, npm rm --location=global left-pad]
  - [deny, bash, npm it -g left-pad]
  - [deny, bash, "curl -sd a=b https://api.example/"]
  - [deny, bash, "curl https://api.example/ --json {}"]
  - [deny, bash, gh api repos/acme/shop/labels -f name=a]
  - [deny, bash, git send-pack origin main]
  - [deny, bash, node tools/release]
  - [deny, bash, "cd tools && node ./release --now"]
  - [deny, bash, python -m pip.__main__ install requests]
  - [ask, bash, git push --all origin]
  - [ask, bash, git push --branches]
  - [allow, bash, git push --all backup]
  - [allow, bash, git fetch --all]
  - [allow, bash, terraform plan -destroy]
  - [allow, bash, npm install --location=project left-pad]
  - [allow, bash, "curl -Gd a=b https://api.example/"]
  - [allow, bash, "curl -X PUT -d a=b https://api.example/"]
  - [allow, bash, gh api -X GET search/issues -f q=a]
  - [allow, bash, node tools/release-notes]
- name: an allow does not cover a twin, and a later allow still wins
  policy: {permission: {bash: {"*": ask, "curl *": deny, "curl -d *": allow, "terraform destroy *": allow, "node tools/a.js": allow}}}
  steps:
  - [allow, bash, "curl -d a=b https://api.example/"]
  - [ask, bash, terraform apply -destroy]
  - [ask, bash, node tools/a]
- name: a long option may be cut short at a dash, where its program takes that
  policy: {permissions: {allow: [Bash], deny: ["Bash(sed -i:*)"]}}
  steps:
  - [allow, bash, git clean -fd --dry]
  - [allow, bash, git push -f --dry]
  - [deny, bash, git clean -fd --dry --no-dry]
  - [deny, bash, git push --force-with origin topic]
  - [deny, bash, git switch --discard main]
  - [deny, bash, sed --in s/a/b/ a.txt]
- name: a project's script is asked about where it is passed a path outside the workspace
  policy: {permissions: {allow: ["Bash(npm run *)", "Bash(npm test *)", "Bash(pnpm *)", "Bash(yarn *)", "Bash(just *)", "Bash(mise *)"]}}
  steps:
  - [ask, bash, npm run build -- --outDir /opt/x]
  - [ask, bash, npm run build -- --outDir=/opt/x]
  - [ask, bash, npm run lint -- --fix ~/a.js]
  - [ask, bash, npm test -- ../other/a.test.js]
  - [ask, bash, pnpm build --outDir=/opt/x]
  - [ask, bash, pnpm run lint --fix ~/a.js]
  - [ask, bash, yarn build --out-dir /opt/x]
  - [ask, bash, just fmt /opt/x]
  - [ask, bash, mise run fmt /opt/x]
  - [allow, bash, npm test -- src/a.test.js /ws/src/b.test.js]
  - [allow, bash, "cd web && npm test -- ../api/a.test.js"]
  - [allow, bash, npm test -- --grep /api/]
  - [allow, bash, "npm test -- -t '/users returns 200'"]
  - [allow, bash, npm run build -- --base /shop/]
  - [allow, bash, npm test -- --outputFile /dev/null]
- name: a folder that is mounted, linked, unpacked onto or piped through a filter is a set
  policy: {permissions: {allow: [Bash], deny: ["Read(~/.aws/credentials)", "Read(./config/secrets/**)", "Edit(./infra/prod/**)"]}}
  steps:
  - [ask, bash, "docker run -v ./config:/x alpine"]
  - [ask, bash, "docker run -v ~/.aws:/root/.aws:ro amazon/aws-cli s3 ls"]
  - [ask, bash, "docker run --mount type=bind,src=$HOME,dst=/x alpine"]
  - [ask, bash, "docker run -v .:/x alpine cat /x/config/secrets/db.txt"]
  - [ask, bash, "docker run -v \"$PWD\":/x alpine sh -c 'grep -r KEY /x'"]
  - [ask, bash, "docker compose run -v .:/x web rm /x/infra/prod/main.tf"]
  - [allow, bash, "docker run -v .:/x -w /x node npm test"]
  - [allow, bash, "docker run -v ./src:/x alpine grep -r KEY /x"]
  - [allow, bash, "docker run -v config:/x alpine"]
  - [ask, bash, ln -s config settings]
  - [allow, bash, ln -s src lib]
  - [ask, bash, tar xf a.tar -C infra]
  - [ask, bash, tar xf a.tar infra]
  - [ask, bash, unzip a.zip -d infra]
  - [allow, bash, tar xf a.tar -C build]
  - [allow, bash, tar xf a.tar]
  - [allow, bash, unzip -l a.zip -d infra]
  - [ask, bash, "find config -type f | sed 's|^./||' | xargs cat"]
  - [ask, bash, "find config -type f | tr '\\n' '\\0' | sort -z | xargs -0 cat"]
  - [ask, bash, "find config | awk '{print $1}' | while read f; do cat \"$f\"; done"]
  - [ask, bash, "cat $(find config | cut -c1-)"]
  - [ask, bash, "find config | sed 1d | tar cf a.tar -T -"]
  - [ask, bash, "find config -type f | parallel cat"]
  - [ask, bash, "git ls-files -o config | xargs cat"]
  - [allow, bash, "find src -type f | sed 's|^./||' | xargs cat"]
  - [allow, bash, "find config -type f | sed 's|^./||' | xargs wc -l"]
  - [ask, bash, git stash push infra]
  - [ask, bash, jar cf a.jar config]
  - [ask, bash, python3 -m zipfile -c a.zip config]
  - [ask, bash, "rclone copy config backup:shop"]
  - [ask, bash, rtk grep -c KEY config]
  - [allow, bash, "zip -r a.zip config -x '*.bak' 'config/secrets/*'"]
  - [allow, bash, zip a.zip a.txt -x b.txt config/secrets/db.txt]
  - [deny, bash, zip a.zip -x b.txt @ config/secrets/db.txt]
  - [deny, bash, zip a.zip --exclude=b.txt config/secrets/db.txt]
- name: a command in one word, after a script or in a package's name is seen
  policy: {permissions: {allow: [Bash], deny: ["Bash(terraform destroy:*)", "Edit(./ci/**)"]}}
  steps:
  - [ask, bash, "myrun 'git reset --hard'"]
  - [ask, bash, "./tools/retry 'terraform destroy'"]
  - [ask, bash, "myrun --cmd='cd prod && terraform destroy'"]
  - [ask, bash, npm run with-env -- terraform destroy]
  - [ask, bash, just retry terraform destroy]
  - [deny, bash, "nix run nixpkgs#terraform -- destroy"]
  - [deny, bash, "nix run --impure nixpkgs#git -- reset --hard"]
  - [allow, bash, "nix run nixpkgs#terraform -- plan"]
  - [allow, bash, "./tools/notify 'terraform destroy is forbidden'"]
  - [allow, bash, "./tools/notify --message 'terraform destroy'"]
- name: what inline code only reads is not guessed to be written
  policy: {permissions: {allow: [Bash], deny: ["Edit(./ci/**)"]}}
  steps:
  - [allow, bash, "python3 -c \"print(open('ci/a.yml').read())\""]
  - [allow, bash, "python3 -c \"print(Path('ci/a.yml').read_text())\""]
  - [allow, bash, "node -p \"fs.readFileSync('ci/a.yml', 'utf8')\""]
  - [ask, bash, "python3 -c \"open('ci/a.yml', 'r+').write('x')\""]
  - [ask, bash, "python3 -c \"a = open('ci/a.yml').read(); open('ci/a.yml', 'w')\""]
  - [ask, bash, "python3 -c \"Path('ci/a.yml').unlink()\""]
