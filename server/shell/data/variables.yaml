# What setting a variable means for a command. `*` in a name matches any characters.

# May be set for a command without a rule that spells it out: none of them picks code to run.
harmless: [
  CI, DEBUG, VERBOSE, TZ, LANG, LANGUAGE, "LC_*", TERM, COLORTERM, COLUMNS, LINES,
  NO_COLOR, FORCE_COLOR, CLICOLOR, CLICOLOR_FORCE, LS_COLORS, GREP_COLOR, GREP_COLORS,
  LOG_LEVEL, TIME_STYLE, TIMEFORMAT, SOURCE_DATE_EPOCH, DO_NOT_TRACK, DEBIAN_FRONTEND,
  GIT_TERMINAL_PROMPT, GIT_OPTIONAL_LOCKS, GH_NO_UPDATE_NOTIFIER, GH_PROMPT_DISABLED,
  RUST_BACKTRACE, RUST_LIB_BACKTRACE, RUST_LOG, RUST_LOG_STYLE, RUST_MIN_STACK, RUST_TEST_NOCAPTURE,
  RUST_TEST_THREADS, CARGO_BUILD_JOBS, CARGO_INCREMENTAL, CARGO_NET_OFFLINE, "CARGO_TERM_*",
  GOOS, GOARCH, GOARM, GOAMD64, GOGC, GOMAXPROCS, GOMEMLIMIT, GOTRACEBACK, GO111MODULE, CGO_ENABLED,
  NODE_ENV, NODE_NO_WARNINGS, NODE_DISABLE_COLORS, NEXT_TELEMETRY_DISABLED,
  PYTHONDONTWRITEBYTECODE, PYTHONFAULTHANDLER, PYTHONHASHSEED, PYTHONIOENCODING, PYTHONUNBUFFERED,
  PYTHONUTF8, PY_COLORS, PYTEST_DISABLE_PLUGIN_AUTOLOAD,
  CUDA_VISIBLE_DEVICES, OMP_NUM_THREADS, MKL_NUM_THREADS, TOKENIZERS_PARALLELISM,
  TF_LOG, TF_IN_AUTOMATION, MISE_DEBUG, MISE_TRACE, MISE_LOG_LEVEL,
]

# Harmless when every path in the value is inside the workspace.
workspace_paths: [PYTHONPATH, MYPYPATH, NODE_PATH, CARGO_TARGET_DIR, GOCACHE, TMPDIR, COVERAGE_FILE]

# Need an allow even with no command after them: the shell itself reads them, or they are likely to
# be exported already, so that a bare assignment changes what later commands run.
dangerous: [
  PATH, IFS, CDPATH, HOME, ENV, SHELL, SHELLOPTS, BASHOPTS, "BASH_*", EXECIGNORE, GLOBIGNORE,
  POSIXLY_CORRECT, PROMPT_COMMAND, PS0, PS1, PS2, PS4, HISTFILE, ZDOTDIR, "XDG_*",
  path, cdpath, fpath, FPATH, module_path, MODULE_PATH, NULLCMD, READNULLCMD,
  "LD_*", "DYLD_*", GCONV_PATH, "GIT_*", "SSH_*", SUDO_ASKPASS,
  PAGER, "*_PAGER", MANPAGER, EDITOR, VISUAL, BROWSER, LESSOPEN, LESSCLOSE,
  TAR_OPTIONS, RIPGREP_CONFIG_PATH, CURL_HOME, WGETRC, RSYNC_RSH,
  "*_PROXY", "*_proxy", SSL_CERT_FILE, SSL_CERT_DIR,
  CC, CXX, MAKEFLAGS, MAKEFILES, "RUSTC*", RUSTFLAGS, "RUSTUP_*", "CARGO_*",
  GOFLAGS, GOPROXY, GOROOT, GOENV, GOTOOLCHAIN,
  NODE_OPTIONS, NODE_PATH, "NPM_CONFIG_*", "npm_config_*",
  PYTHONPATH, PYTHONHOME, PYTHONSTARTUP, "PIP_*", "PERL5*", RUBYOPT, RUBYLIB,
  JAVA_HOME, JAVA_TOOL_OPTIONS, _JAVA_OPTIONS, CLASSPATH,
  DOCKER_HOST, KUBECONFIG, AWS_PROFILE,
]

# Hold a command that some program runs. Those in lower case are settings, as in `git -c` and `ssh -o`.
commands: [
  PAGER, "*_PAGER", MANPAGER, EDITOR, "*_EDITOR", VISUAL, BROWSER, "*_ASKPASS", GIT_SSH, GIT_SSH_COMMAND,
  GIT_EXTERNAL_DIFF, RSYNC_RSH, PROMPT_COMMAND,
  "alias.*", "pager.*", "*.pager", "*.editor", core.askpass, core.fsmonitor, core.sshcommand,
  diff.external, "*.textconv", "filter.*.clean", "filter.*.smudge", "*.program", "*.uploadpack",
  "diff.*.command", "filter.*.process", "merge.*.driver", "*tool.*.cmd", "*.receivepack", "credential*.helper",
  core.gitproxy, interactive.difffilter,
  proxycommand, localcommand, remotecommand, knownhostscommand, exec,
]

# An interactive shell expands or runs them, so it is held if the line has made one unknown.
interactive: [PS0, PS1, PS2, ENV, MAILPATH]

# Name a host that programs contact. They are matched in lower case, as variables and as settings.
hosts: [
  "*proxy", proxyjump, hostname, registry, "*_registry", "*:registry", "*registryserver",
  "*index_url", "*index-url", uv_index, uv_default_index, pip_find_links, "cargo_registries_*_index",
  "remote.*url", "submodule.*.url", "repositories.*", "*_endpoint_url", docker_host, gh_host, pghost, mysql_host,
]

# Settings that name a file or a folder to write, as in `pytest -o` and `wget -e`.
outputs: [cache_dir, log_file, dir_prefix, logfile, output_document]

# Settings that hold more options for their program, as in `pytest -o`.
options: [addopts]

# Say that a variable is secret. They are matched in upper case.
secret: [
  "*SECRET", "*SECRETS", "*TOKEN", "*PASSWORD", "*PASSWD", "*PASSPHRASE", "*_PASS", "*_PWD", "*_KEY", "*APIKEY",
  "*CREDENTIAL", "*CREDENTIALS", "*_PAT", "*_AUTH", "*_DSN", "*_CONNECTION_STRING", "SECRET_*", "TOKEN_*", "PASSWORD_*", "API_KEY_*",
]

# Say that it only tells where a secret is, or is no secret after all.
not_secret: ["*_FILE", "*_PATH", "*_DIR", "*_NAME", "*_COUNT", "*_LIMIT", "*PUBLIC_KEY", "*CACHE_KEY", GOOGLE_APPLICATION_CREDENTIALS]
