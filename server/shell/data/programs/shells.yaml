# Shells and their builtins. Builtins that change how the rest of a line is read (cd, export, set,
# alias, …) are part of the reader. A shell has no effect of its own: what it runs has.
bash rbash:
  dialect: bash
  wrapper: transparent
  style: apart
  flags: -a -b -c -e -f -h -i -k -l|--login -m -n -p -r|--restricted -s -t -u -v|--verbose -x -B -C -E -H -P -T +e +u +x --noediting --noprofile --norc --posix
  values: -o +o -O +O
  reads: --rcfile|--init-file
  operands: source text...
  stdin: script
  when: &forms
    # It only checks the syntax, unless it is interactive.
    -n: {effect: read, dry_run: true}
    -i +n +o: {effect: unknown, dry_run: false}
    -s: {operands: text...}
    -c: {operands: script text...}
sh dash ash hush ksh ksh93 mksh oksh pdksh yash posh:
  dialect: posix
  wrapper: transparent
  style: apart
  flags: -a -b -c -e -f -h -i -k -l|--login -m -n -p -r -s -t -u -v -x -B -C -E -H -I -P -T -V +e +u +x --noediting --noprofile --norc --posix
  values: -o +o -O +O
  reads: --rcfile|--init-file
  operands: source text...
  stdin: script
  when: *forms
zsh rzsh:
  dialect: zsh
  wrapper: transparent
  style: apart
  flags: -a -c -d -e -f|--no-rcs -i|--interactive -l|--login -m -n -p -r -s -t -u -v -x -C +e +u +x
  values: -o +o --emulate
  operands: source text...
  stdin: script
  when: *forms
csh tcsh bsd-csh:
  dialect: other
  wrapper: transparent
  style: apart
  flags: -b -c -e -f -i -l -m -n -s -t -v -x -F -V -X
  operands: source text...
  stdin: script
  when: *forms
fish nu xonsh elvish:
  dialect: other
  wrapper: transparent
  flags: -i|--interactive -l|--login -n|--no-execute -N|--no-config -P|--private
  values: -d|--debug -f|--features
  writes: -o|--debug-output -p|--profile --profile-startup
  scripts: -c|--command|--commands -C|--init-command
  operands: source text...
  stdin: script
  when:
    -c --command --commands: {operands: text...}

# Builtins that run other commands.
source .: {operands: source text..., effect: write, other_options: plain}
eval: {wrapper: transparent, operands: line}
trap:
  wrapper: transparent
  operands: script text...
  when:
    -l -p: {operands: text..., effect: read}
command:
  wrapper: transparent
  flags: -p -v -V
  operands: command
  when:
    -v -V: {operands: text..., effect: read}
# The parser takes the `--` of `time -- COMMAND` for a program.
"-- nocorrect": {wrapper: transparent, operands: assignment... command}
"builtin noglob -": {wrapper: transparent, operands: command}
repeat: {wrapper: transparent, operands: text command}
exec: {wrapper: transparent, flags: -c -l, values: -a, operands: command}
compgen complete: {values: -A -F -G -o -P -S -W -X, scripts: -C}
fc: {flags: -l -n -r -s, scripts: -e}

# Builtins that touch only the shell itself.
read:
  flags: -e -r -s -A -E -k -q
  values: -d -i -n -N -p -t -u
  variables: -a
  operands: variable...
  effect: read
mapfile readarray: {flags: -t, values: -c -d -n -O -s -u, scripts: -C, operands: variable, effect: read}
getopts: {operands: text variable text..., effect: read, other_options: plain}
wait: {flags: -f -n, variables: -p, effect: read}
history:
  values: -d
  effect: read
  when:
    -r -n: {operands: read}
    -a -w: {operands: write, effect: write}
    -c -d -s: {effect: write}
printf: {variables: -v, prints: arguments, effect: read, other_options: plain}
echo: {free: literal, prints: arguments, effect: read, other_options: plain}
print: {flags: -l -n -r, prints: arguments, effect: read}
"true false : test [ sleep pwd": {free: always, effect: read, other_options: plain}
type whence help dirs times caller let: {effect: read, other_options: plain}
jobs: {flags: -l -n -p -r -s, effect: read, when: {-x: {operands: command, effect: write}}}
hash: {flags: -l -r -t, effect: read}
kill:
  style: words
  effect: write
  other_options: plain
  flags: -9|-KILL|-SIGKILL -15|-TERM|-SIGTERM
  values: -n -s|--signal
  when: {-l -L: {effect: read}, -s=9|KILL|SIGKILL -n=9: {also: "-9"}}
fg bg disown suspend shopt setopt unsetopt ulimit umask unalias rehash: {effect: write, other_options: plain}
bind: {}

# Windows' shells. The reader first spells out their options, and those of the cmdlets below.
pwsh pwsh-preview powershell:
  dialect: powershell
  wrapper: transparent
  style: words
  flags: -Command -CommandWithArgs -File -Help -Interactive -Login -Mta -Sta -NoExit -NoLogo -NonInteractive -NoProfile
  values: -EncodedCommand -EncodedArguments -ExecutionPolicy -ConfigurationName -InputFormat -OutputFormat -WindowStyle -Version
  directory: -WorkingDirectory
  operands: source text...
  stdin: script
  when:
    -Command -CommandWithArgs: {operands: line}
cmd: {dialect: cmd, wrapper: transparent, style: words, operands: text line, stdin: script}
invoke-expression: {dialect: powershell, wrapper: transparent, style: words, flags: -Command, operands: line, stdin: script}

get-content:
  style: words
  flags: -Force -Raw -Wait -Verbose
  values: -TotalCount|-First|-Head -Tail|-Last -Delimiter -Encoding -ErrorAction|-EA
  reads: -Path -LiteralPath
  operands: read...
  effect: read
get-filehash format-hex import-csv:
  style: words
  values: -Algorithm -Delimiter -Encoding -ErrorAction|-EA
  reads: -Path -LiteralPath
  operands: read...
  effect: read
select-string:
  style: words
  flags: -AllMatches -CaseSensitive -List -NotMatch -Quiet -Raw -SimpleMatch
  values: -Pattern -Context -Encoding -ErrorAction|-EA
  reads: -Path -LiteralPath
  operands: text read...
  effect: read
  when:
    -Pattern: {operands: read...}
set-content add-content clear-content:
  style: words
  flags: -Force -NoNewline -PassThru -Verbose
  values: -Value -Encoding -ErrorAction|-EA
  writes: -Path -LiteralPath
  operands: write text...
  effect: write
  when:
    -Path -LiteralPath: {operands: text...}
out-file tee-object export-csv:
  style: words
  flags: -Append -Force -NoNewline -NoTypeInformation
  values: -Encoding -ErrorAction|-EA
  writes: -FilePath -Path -LiteralPath
  operands: write text...
  effect: write
new-item:
  style: words
  flags: -Force -Verbose
  values: -ItemType|-Type -Value -ErrorAction|-EA
  writes: -Path
  operands: write...
  effect: write
remove-item:
  style: words
  flags: -Force -Recurse -Verbose -WhatIf
  values: -ErrorAction|-EA
  writes: -Path -LiteralPath
  operands: write...
  effect: destroy
  when:
    -Recurse: {set: {recurses: true}}
    -WhatIf: {dry_run: true, effect: read}
copy-item:
  style: words
  flags: -Force -PassThru -Recurse -Verbose
  values: -ErrorAction|-EA
  reads: -Path -LiteralPath
  takes: {target: -Destination}
  operands: read target
  effect: write
  when:
    -Path -LiteralPath: {operands: target}
    -Recurse: {set: {recurses: true}}
move-item rename-item:
  style: words
  flags: -Force -PassThru -Verbose
  values: -ErrorAction|-EA
  takes: {edit: -Path -LiteralPath, target: -Destination -NewName}
  operands: edit target
  set: {recurses: true}
  effect: write
  when:
    -Path -LiteralPath: {operands: target}
compress-archive:
  style: words
  flags: -Force -Update
  values: -CompressionLevel
  reads: -Path -LiteralPath
  writes: -DestinationPath
  operands: read write
  set: {recurses: true}
  effect: write
  when:
    -Path -LiteralPath: {operands: write}
expand-archive:
  style: words
  flags: -Force
  takes: {file: -Path -LiteralPath}
  writes: -DestinationPath
  operands: file write
  set: {recurses: true, exact: false}
  effect: write
  when:
    -Path -LiteralPath: {operands: write}
findstr:
  style: slashes
  flags: -b -e -i -l -m -n -o -p -r -s -v -x
  attached: -a -c -d -f -g
  takes: {file: -f -g, directory: -d}
  operands: text read...
  effect: read
  when:
    -c -g: {operands: read...}
    -s: {set: {in_every_folder: true}}
    # These give it lists of files and folders, which are not followed.
    -d -f: {effect: unknown}
# Their switches start with a slash, and are not followed.
robocopy xcopy: {operands: read write text..., set: {recurses: true, exact: false}, effect: write}
split-path join-path get-acl: {style: words, operands: text..., effect: read, other_options: plain}
get-childitem get-item test-path resolve-path:
  style: words
  flags: -Directory -File -Force -Hidden -Name -Recurse
  values: -Depth -Exclude -Filter -Include -PathType -ErrorAction|-EA
  takes: {tree: -Path -LiteralPath}
  operands: tree text...
  effect: read
set-location push-location pop-location: {style: words, flags: -Path -LiteralPath}
invoke-webrequest invoke-restmethod:
  style: words
  flags: -UseBasicParsing
  values: -Body -ContentType -Headers -Method -TimeoutSec
  reads: -InFile
  writes: -OutFile
  takes: {url: -Uri -Proxy}
  operands: url
  prints: download
write-output write-host: {style: words, free: literal, prints: arguments, effect: read, other_options: plain}
get-location start-sleep: {style: words, free: always, effect: read, other_options: plain}
select-object sort-object measure-object format-table format-list out-string out-null: {style: words, free: piped, effect: read, other_options: plain}
get-command get-date get-process get-service: {style: words, effect: read, other_options: plain}
stop-process stop-service start-service restart-service: {style: words, effect: write, other_options: plain}
