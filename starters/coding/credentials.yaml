# The files that hold credentials. No tool or command may read them.
#
# This is an ordered table, in which the last matching pattern wins. It replaces the built-in list.
permission:
  read_file: &reads
    "*": allow
    "*.env": deny
    "*.env.*": deny
    # Source code is no credential, even where it is named like `config.env.ts`.
    "*.ts": allow
    "*.tsx": allow
    "*.mts": allow
    "*.js": allow
    "*.jsx": allow
    "*.mjs": allow
    "*.cjs": allow
    "*.py": allow
    "*.rb": allow
    "*.go": allow
    "*.rs": allow
    "*.php": allow
    "*.md": allow
    "**/.env.*": deny
    "*.env.example": allow
    "*.env.*.example": allow
    "*.env.dist": allow
    "*.env.sample": allow
    "*.env.template": allow
    "*.pem": deny
    "*.p12": deny
    "*.pfx": deny
    "*.netrc": deny
    "*.pgpass": deny
    "*.git-credentials": deny
    "*id_rsa": deny
    "*id_dsa": deny
    "*id_ecdsa": deny
    "*id_ed25519": deny
    "*.ssh/*": deny
    "*.gnupg/*": deny
    "*.aws/credentials": deny
    "*.config/gcloud/*credentials*": deny
    "*.cargo/credentials.toml": deny
    "*.vault-token": deny
    "/var/run/secrets/*": deny
    "/run/secrets/*": deny
    "/proc/*/environ": deny
    "/etc/shadow": deny
    "*.kube/config": deny
    "*.docker/config.json": deny
    "*.config/gh/hosts.yml": deny
    # These only may hold one.
    "*.key": ask
    "*.npmrc": ask
    "*.pypirc": ask
    "*.tfstate": ask
    "*.dev.vars": ask
  read_many_files: *reads
