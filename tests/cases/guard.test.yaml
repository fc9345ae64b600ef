# What the guard refuses beyond the plain spellings of its entries, and what it leaves to the rules.
- name: the twins of its entries
  policy: &allow {permission: {bash: allow}}
  steps:
  - [deny, bash, git push --mirror origin]
  - [deny, bash, git push origin --mirror]
  - [deny, bash, git send-pack --force ../shop main]
  - [deny, bash, git -c remote.origin.mirror=true push]
  - [deny, bash, git -c clean.requireForce=false clean -d]
  - [deny, bash, /usr/lib/git-core/git-reset --hard]
  - [deny, bash, git checkout -f main]
  - [deny, bash, git switch --discard-changes main]
  - [deny, bash, git read-tree --reset -u HEAD]
  - [deny, bash, git update-ref -d refs/heads/topic]
  - [deny, bash, npx rimraf src]
  - [deny, bash, dropdb shop]
  - [deny, bash, sudo wipefs -a /dev/sdb]
  - [deny, bash, diskutil eraseDisk APFS New disk4]
  - [deny, bash, systemctl isolate poweroff.target]
  - [allow, bash, git clone --mirror ../shop copy]
  - [allow, bash, git push --all origin]
  - [allow, bash, git checkout -b fix main]
  - [allow, bash, git switch --force-create topic]
  - [allow, bash, git read-tree HEAD]
  - [allow, bash, wipefs /dev/sdb]
  - [allow, bash, diskutil list]
  - [allow, bash, npm install rimraf]
- name: a keyword in a comment is no statement
  policy: *allow
  steps:
  - [allow, bash, "psql <<'SQL'\n-- do not drop this table\nselect 1;\nSQL"]
  - [allow, bash, "psql <<'SQL'\nselect 1; -- don't drop it; ever\nSQL"]
  - [allow, bash, "psql <<'SQL'\n--drop table users;\nselect 1;\nSQL"]
  - [allow, bash, "sqlite3 a.db '/* drop table t; */ select 1'"]
  - [allow, bash, "mysql <<'SQL'\n# truncate it later\nselect 1;\nSQL"]
  - [allow, bash, "psql <<'SQL'\ndo $$ begin\n  -- we drop nothing\n  perform 1;\nend $$;\nSQL"]
  - [allow, bash, "psql <<'SQL'\r\nselect 1;\r\n-- don't drop it\r\nSQL\r\n"]
  - [deny, bash, "psql -c '/* tidy */ drop table t'"]
  - [deny, bash, "psql -c 'drop/**/table t'"]
  - [deny, bash, "psql <<'SQL'\n-- it's old\ndrop table t;\nSQL"]
  - [deny, bash, "psql <<'SQL'\nselect '-- '; drop table t;\nSQL"]
  - [deny, bash, "psql <<'SQL'\nselect '\n-- '; drop table t;\nSQL"]
  - [deny, bash, "psql <<'SQL'\nselect $$ -- $$; drop table t;\nSQL"]
  - [deny, bash, "mysql <<'SQL'\nselect '\\' -- '; drop table t;\nSQL"]
  - [deny, bash, "mysql -e 'select 1--1; drop table t'"]
  - [deny, bash, "mysql -e '/*!50000 drop table t */'"]
  - [deny, bash, "psql -c 'select 1 # 2; drop table t'"]
  - [deny, bash, "sqlcmd -Q 'select 1 as [-- ] drop table t'"]
  - [deny, bash, 'psql -c "select 1 -- $NOTE; drop table t"']
- name: a keyword in quotes or after a dot is a name
  policy: *allow
  steps:
  - [allow, bash, "psql -c 'select \"drop\" from t'"]
  - [allow, bash, "psql -c 'select t.drop from t'"]
  - [allow, bash, "mysql -e 'select `drop` from t where a = \"drop table\"'"]
  - [deny, bash, "psql -c 'alter table \"t\" drop \"c\"'"]
  - [deny, bash, "mysql -e 'select \"\\\"\"; drop table t'"]
- name: to loosen a column or a table loses no data
  policy: *allow
  steps:
  - [allow, bash, "psql -c 'alter table t alter column c drop not null'"]
  - [allow, bash, "psql <<'SQL'\nALTER TABLE t ALTER c\n  DROP DEFAULT;\nSQL"]
  - [allow, bash, "psql -c 'alter table t drop constraint t_c_key'"]
  - [allow, bash, "mysql -e 'alter table t drop foreign key fk'"]
  - [allow, bash, "psql -c 'grant truncate on t to app'"]
  - [deny, bash, "psql -c 'alter table t alter c drop not null, drop column d'"]
  - [deny, bash, "psql -c 'alter table t drop notes'"]
  - [deny, bash, "psql -c 'alter table t drop default_price'"]
  - [deny, bash, "psql -c 'drop foreign table t'"]
  - [deny, bash, "psql -c 'truncate only t'"]
  - [deny, bash, "psql -c 'drop schema shop cascade'"]
- name: scratch folders are left to the rules
  settings: {guard: {scratch: [node_modules, web/dist/, "*.egg-info", "/tmp/*", "~/.cache/shop"]}}
  policy: {permission: {bash: {"*": allow, "rm *keep*": ask}}}
  steps:
  - [allow, bash, rm -rf node_modules]
  - [allow, bash, rm -rf web/node_modules /tmp/build-1]
  - [allow, bash, rm -r ./node_modules/.cache/ /ws/web/dist]
  - [allow, bash, cd web && rm -rf dist]
  - [allow, bash, rm -rf packages/*/node_modules *.egg-info]
  - [allow, bash, rm -rf /tmp/build-* ~/.cache/shop]
  - [allow, bash, 'for d in api web; do rm -rf "$d/node_modules"; done']
  - [allow, bash, npx rimraf node_modules]
  - [ask, bash, rm -rf node_modules/keep]
  - [deny, bash, rm -rf dist]
  - [deny, bash, rm -rf node_modules src]
  - [deny, bash, rm -rf node_modules && rm -rf src]
  - [deny, bash, rm -rf node_modules/..]
  - [deny, bash, rm -rf node_modules/.*/src]
  - [deny, bash, rm -rf node_modules*]
  - [deny, bash, rm -rf ../other/node_modules]
  - [deny, bash, rm -rf /tmp]
  - [deny, bash, 'rm -rf "/tmp/$NAME"']
  - [deny, bash, 'cd "$DIR" && rm -rf node_modules']
  - [deny, bash, ls | xargs rm -rf node_modules]
  - [deny, bash, rm -rf node_modules/, {resolved_paths: {/ws/node_modules: /ws/src}}]
  - [deny, bash, git clean -fd node_modules]
- name: a project that is checked out in a scratch folder is not scratch
  settings: {guard: {scratch: [node_modules, "/tmp/*"]}}
  policy: *allow
  steps:
  - [deny, bash, rm -rf src, &in_tmp {workspace: /tmp/jobs/7}]
  - [deny, bash, rm -rf /tmp/jobs, *in_tmp]
  - [deny, bash, rm -rf /tmp/j*, *in_tmp]
  - [allow, bash, rm -rf /tmp/jobs/8 node_modules, *in_tmp]
- name: an entry may be lifted for every tenant
  settings: {guard: {exempt: {"*": [git-clean]}}}
  policy: *allow
  steps:
  - [allow, bash, git clean -fd]
  - [deny, bash, git reset --hard]
- name: a dry run destroys nothing
  policy: *allow
  steps:
  - [allow, bash, git clean --dry-run -fd out]
  - [allow, bash, git clean -fdn]
  - [allow, bash, wipefs -an /dev/sdb]
  - [allow, bash, shutdown --help]
  - [allow, bash, shutdown -c]
  - [allow, bash, git clean -f -n -x]
  - [allow, bash, git push --force --dry-run origin topic]
  - [allow, bash, git push -nf origin topic]
  - [allow, bash, git push --mirror --dry-run backup]
  - [allow, bash, sudo git -C web clean -xfdn]
  - [allow, bash, git rm -r --cached build]
  - [allow, bash, git branch -f topic HEAD~1]
  - [deny, bash, shutdown -c now]
  - [deny, bash, git clean -fd -- out -n]
  - [deny, bash, git clean -fd -e -n]
  - [deny, bash, git clean -fd -en]
  - [deny, bash, git clean -fdn --no-dry-run]
  - [deny, bash, git push -f -o -n origin topic]
  - [deny, bash, git clean -n && git clean -fd]
  - [deny, bash, rm -rf build --dry-run]
