# Build tools and compilers. To build is to run the project's code, so even a dry run is a `write`.

# Task runners. Any word may be a task of the project's.
make|gmake:
  about: -v -h
  effect: write
  other_options: plain
  flags: >-
    -B|--always-make -e|--environment-overrides -i|--ignore-errors -k|--keep-going -n|--dry-run|--just-print|--recon
    -p|--print-data-base -q|--question -r|--no-builtin-rules -R|--no-builtin-variables -t|--touch -w|--print-directory
  harmless: -s|--silent|--quiet --no-print-directory
  values: -E|--eval -o|--old-file|--assume-old -W|--what-if|--new-file|--assume-new
  attached: -O|--output-sync --debug
  reads: -f|--file|--makefile
  directory: -C|--directory
  takes: {project: -I|--include-dir}
  subcommands: {"*": {effect: write, operands: task... -- text}}
just:
  effect: write
  flags: -l|--list -n|--dry-run -q|--quiet -u|--unsorted -v|--verbose --summary --yes
  values: -s|--show --color --dotenv-filename -E|--dotenv-path --shell-arg
  pairs: --set
  directory: -d|--working-directory
  scripts: --shell --chooser
  commands: -c|--command
  takes: {project: -f|--justfile}
  when: {-l -s --summary: {effect: read}}
  subcommands: {"*": {effect: write, other_options: plain, operands: passed...}}
task|go-task:
  effect: write
  other_options: plain
  values: -C|--concurrency -o|--output
  directory: -d|--dir
  takes: {project: -t|--taskfile}
  subcommands: {"*": {effect: write, operands: task... -- text}}
rake:
  effect: write
  other_options: plain
  values: -e|--execute -E|--execute-continue -p|--execute-print
  directory: -C|--directory
  takes: {project: -f|--rakefile -I|--libdir -r|--require -R|--rakelibdir}
  subcommands: {"*": {effect: write, operands: task... -- text}}
turbo:
  other_options: plain
  selects: -F|--filter
  values: --concurrency --output-logs --log-order --env-mode --ui --token --team
  directory: --cwd
  takes: {project: --cache-dir, url: --api}
  subcommands:
    run: {effect: write, subcommands: {"*": {means: turbo *, effect: write, operands: text...}}}
    daemon gen|generate link login logout prune unlink watch: {effect: write, operands: text...}
    "*": {effect: write, operands: task... -- text}
nx:
  other_options: plain
  selects: -p|--projects
  values: -t|--target|--targets -c|--configuration --base --head --exclude
  subcommands:
    exec: {wrapper: launcher, operands: command}
    "*": {effect: write, operands: text...}

# Build systems.
ninja:
  effect: write
  other_options: plain
  values: -d -j -k -l -t -w
  directory: -C
  takes: {project: -f}
  subcommands: {"*": {effect: write, operands: task... -- text}}
cmake:
  effect: write
  other_options: plain
  values: -A -D -G -T -U -t|--target --config --preset --component --log-level
  # Its portable commands are named after the usual ones: `cmake -E rm -rf x`.
  commands: -E
  takes: {project: -B -C -P -S --build --install --prefix --install-prefix --toolchain}
  operands: project text...
ctest:
  style: words
  effect: write
  other_options: plain
  values: -C|--build-config -E|--exclude-regex -L|--label-regex -LE -R|--tests-regex --preset --repeat --timeout
  writes: -O|--output-log --output-junit
  takes: {project: --test-dir -S|--script}
meson: {other_options: plain, values: -D --buildtype, takes: {project: -C --prefix}, subcommands: {setup configure: {effect: write, operands: project...}, compile test install: {effect: write, operands: text...}}}
bazel|bazelisk:
  other_options: plain
  values: --config -c|--compilation_mode -j|--jobs --test_filter --test_output --output --define --platforms
  scripts: --run_under --workspace_status_command
  takes: {project: --bazelrc --output_base --output_user_root --disk_cache, url: --remote_cache --remote_executor --registry}
  subcommands:
    build test run coverage query cquery aquery fetch sync clean mod shutdown: {effect: write, operands: text...}
    version: {effect: read, other_options: unknown}
gradle|gradlew:
  about: -v
  effect: write
  other_options: plain
  flags: -m|--dry-run -i|--info -d|--debug -s|--stacktrace --continue --parallel --rerun-tasks --refresh-dependencies
  harmless: -q|--quiet --offline --no-daemon
  values: -D|--system-prop -P|--project-prop -x|--exclude-task --tests --args --console --max-workers --warning-mode --configuration
  directory: -p|--project-dir
  takes: {project: -b|--build-file -c|--settings-file -I|--init-script -g|--gradle-user-home --include-build --project-cache-dir}
  subcommands: {"*": {effect: write, operands: task... -- text}}
mvn|mvnw|mvnd:
  about: -v -version
  style: words
  effect: write
  other_options: plain
  flags: -am|--also-make -amd|--also-make-dependents -e|--errors -N|--non-recursive -U|--update-snapshots -X|--debug
  harmless: -B|--batch-mode -ntp|--no-transfer-progress -o|--offline -q|--quiet
  selects: -pl|--projects
  values: -D|--define -P|--activate-profiles -rf|--resume-from -T|--threads
  writes: -l|--log-file
  takes: {project: -f|--file -s|--settings -gs|--global-settings -t|--toolchains}
  subcommands: {"*": {style: words, effect: write, operands: task...}}
sbt lein mix cabal stack zig dart flutter:
  other_options: plain
  subcommands:
    build compile test run clean format fmt analyze check package install deps deps.get pub: {effect: write, operands: text...}
    exec: {wrapper: launcher, operands: command}
swift:
  language: other
  stdin: code
  other_options: plain
  values: -c|--configuration --filter --skip --product --target
  takes: {code: -e, project: --package-path --scratch-path --build-path}
  subcommands:
    build test run package format: {effect: write, operands: text...}
xcodebuild:
  about: -version
  style: words
  effect: write
  other_options: plain
  values: -scheme -target -configuration -destination -sdk -arch -testPlan
  takes: {project: -project -workspace -derivedDataPath -archivePath -exportPath -resultBundlePath -xcconfig}
  operands: text...

# JavaScript's compilers and bundlers.
tsc|tsgo vue-tsc:
  about: -v -h
  style: words
  effect: write
  flags: >-
    -b|--build -w|--watch -d|--declaration -i|--incremental --noEmit --pretty --strict --skipLibCheck --esModuleInterop
    --allowJs --checkJs --listFiles --showConfig --noUnusedLocals --noUnusedParameters --noImplicitAny --init
  values: -t|--target -m|--module --moduleResolution --lib --jsx --types
  writes: --outDir|--outdir --outFile|--outfile --declarationDir
  takes:
    project: -p|--project --rootDir --baseUrl --tsBuildInfoFile --generateTrace
  operands: project...
  # `--noEmit false` turns it off again.
  when:
    --noEmit --showConfig: {effect: read}
    -b -i --init --tsBuildInfoFile --generateTrace operand=false: {effect: write}
vite next nuxt|nuxi astro:
  effect: write
  other_options: plain
  values: -m|--mode -p|--port -H|--hostname --base -l|--logLevel
  takes: {project: -c|--config --outDir --root}
  subcommands:
    build dev start serve preview lint check generate: {effect: write, operands: project...}
esbuild webpack rollup tsup swc babel parcel:
  effect: write
  other_options: plain
  values: --mode --format --target --env
  takes: {project: -c|--config --config-file -o|--out-file|--outfile|--file|--output-path -d|--out-dir|--outdir|--dir|--dist-dir}
  operands: project...
prisma:
  takes: {project: --schema --config}
  subcommands:
    generate format init validate: {effect: write, other_options: plain}
    migrate: {subcommands: {dev deploy resolve status diff: {effect: write, other_options: plain, values: -n|--name}, reset: {effect: destroy, other_options: plain}}}
    db: {subcommands: {pull seed push: {effect: write, flags: --skip-generate, when: {--force-reset --accept-data-loss: {effect: destroy}}}}}

# Compilers.
cc gcc c++ g++ clang clang++ cpp gfortran nvcc as ld:
  about: -V -dumpversion -dumpmachine
  style: words
  effect: write
  other_options: plain
  values: -D -U -I -L -l -x -arch -target -isystem -isysroot -framework -MT -MQ -Xlinker -Xclang
  writes: -o -MF
  scripts: -wrapper
  takes: {maybe: -include -imacros}
  operands: project...
rustc rustdoc:
  effect: write
  other_options: plain
  values: -A -C|--codegen -D -l -L -W -Z --cfg --crate-name --crate-type --edition --emit --explain --extern --print --target
  writes: -o
  takes: {project: --out-dir}
  operands: project
  when: {-V --explain: {effect: read}, -o -C -Z --emit operands>0: {effect: write}}
javac kotlinc scalac swiftc:
  about: -version
  style: words
  effect: write
  other_options: plain
  values: -cp|-classpath|--class-path -encoding -source -target --release -sourcepath -p|--module-path
  takes: {project: -d -o}
  operands: project...
protoc: {effect: write, other_options: plain, values: -I|--proto_path, writes: -o|--descriptor_set_out, operands: project...}
ar ranlib strip objcopy: {effect: write, other_options: plain, writes: -o, operands: project...}

# Looking into what was built. `ldd` may run its operand, and `--plugin` loads code.
objdump readelf nm size otool:
  effect: read
  flags: -a -A -C|--demangle -d -D -f -g -h -H -l -L -n -p -r -R -s -S -t -T -u -v -V -w -W -x -j --dyn-syms --defined-only --no-show-raw-insn
  values: --section -M|--disassembler-options --start-address --stop-address
  operands: read...
ldd: {operands: read...}
c++filt: {effect: read, other_options: plain, operands: text...}
pkg-config|pkgconf: {effect: read, flags: --cflags --libs --modversion --exists --list-all --static, values: --variable --atleast-version, operands: text...}
