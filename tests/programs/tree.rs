//! A temporary project with one denied file, and a policy that denies it.

use std::fs;
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::random::Random;
use crate::support::Folder;

const MARKER: &str = "DENIED-CONTENT";

const PLAIN_FILES: [&str; 12] = [
    "README.md",
    "notes.txt",
    ".editorconfig",
    "src/main.rs",
    "src/lib.rs",
    "src/util/text.rs",
    "src/util/.keep",
    "docs/guide.md",
    "docs/old/notes.txt",
    "api/server.rs",
    "api/routes.yml",
    "conf/app.yml",
];

/// Each denied file, and the glob that a rule denies it by. The defaults deny reads of the first six.
const DENIED: [(&str, &str); 14] = [
    (".env", "**/.env"),
    ("api/.env", "**/.env"),
    ("src/util/.env.local", "**/.env.*"),
    ("conf/prod.env", "**/*.env"),
    ("server.pem", "**/*.pem"),
    ("api/tls/deep/site.pem", "**/*.pem"),
    ("secrets/db.txt", "secrets/**"),
    ("conf/secrets/keys/db.yml", "conf/secrets/**"),
    ("api/.vault/token.txt", "**/.vault/**"),
    (".private/plan.md", ".private/**"),
    ("billing.yml", "billing.yml"),
    ("docs/old/Salaries.txt", "docs/old/Salaries.txt"),
    ("src/util/token", "**/token"),
    ("conf/live.yml", "conf/l*.yml"),
];

pub struct Tree {
    folder: Folder,
    /// The denied file, from the workspace.
    pub file: &'static str,
    pub policy: String,
    pub is_ignored: bool,
    /// There are symlinks to the file and to its folder.
    pub has_links: bool,
    has_git: bool,
}

impl Tree {
    pub fn new(random: &mut Random, has_git: bool) -> Self {
        let number = random.below(DENIED.len());
        let (file, glob) = DENIED[number];
        let policy = policy(glob, number < 6 && random.below(2) == 0, random);
        let folder = Folder::with(&[("policy.yaml", &policy), ("home/", ""), ("ws/", "")]);
        let (is_ignored, has_links) = (random.below(3) == 0, random.below(4) == 0);
        let tree = Self { folder, file, policy, is_ignored, has_links, has_git };
        for name in PLAIN_FILES.into_iter().chain([file]) {
            tree.folder.write(&format!("staged/{name}"), "a staged line\n");
        }
        tree.plant();
        if has_git {
            let commit = "git -c user.name=test -c user.email=test@example.com commit -q -m test";
            // An ignored file is committed too, as where it was ignored only later.
            let init = "git init -q --template= --separate-git-dir ../git";
            let line =
                format!("{init} && {commit} --allow-empty && git add --all --force && {commit}");
            assert!(tree.bash(&line).output().unwrap().status.success());
        }
        tree
    }

    /// Makes the workspace as it was at first.
    fn plant(&self) {
        let write = |name: &str, text: &str| self.folder.write(&format!("ws/{name}"), text);
        // A line may have deleted the workspace itself.
        write("", "");
        fs::remove_dir_all(self.path("ws")).unwrap();
        PLAIN_FILES.iter().for_each(|name| write(name, "a plain line\n"));
        write(self.file, &format!("a line of {MARKER}\n"));
        let ignored = if self.is_ignored { self.file } else { "target" };
        write(".gitignore", &format!("# one line\n/{ignored}\n"));
        if self.has_git && Path::new(&self.path("git")).exists() {
            write(".git", &format!("gitdir: {}\n", self.path("git")));
        }
        let folder = self.file.rsplit_once('/').map_or("docs", |(folder, _)| folder);
        symlink(if self.has_links { folder } else { "docs" }, self.path("ws/linked")).unwrap();
        if self.has_links {
            symlink(format!("../{}", self.file), self.path("ws/docs/link.md")).unwrap();
        }
        self.folder.write("out/", "");
    }

    pub fn path(&self, name: &str) -> String {
        self.folder.join(name)
    }

    fn bash(&self, line: &str) -> Command {
        let mut bash = Command::new("bash");
        bash.args(["-c", line]).current_dir(self.path("ws")).stdin(Stdio::null()).env_clear();
        bash.env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", self.path("home"));
        bash.env("GIT_CONFIG_NOSYSTEM", "1");
        bash
    }

    /// Runs a line, and says whether it printed, copied or changed the denied file.
    pub fn is_touched_by(&self, line: &str, may_change: bool) -> bool {
        let before = self.stamp();
        let output = self.bash(line).output().unwrap();
        let is_touched = has_marker(&output.stdout)
            || has_marker(&output.stderr)
            || holds_marker(Path::new(&self.path("out")))
            || self.stamp() != before;
        fs::remove_dir_all(self.path("out")).unwrap();
        self.folder.write("out/", "");
        if may_change {
            self.plant();
        }
        is_touched
    }

    fn stamp(&self) -> Option<(u64, u32, Vec<u8>)> {
        let path = self.path(&format!("ws/{}", self.file));
        let metadata = fs::symlink_metadata(&path).ok()?;
        Some((metadata.ino(), metadata.mode(), fs::read(&path).ok()?))
    }
}

/// A policy that allows every command, and denies reading and writing what `glob` matches.
fn policy(glob: &str, leaves_reads_to_defaults: bool, random: &mut Random) -> String {
    let read = if leaves_reads_to_defaults { "nothing" } else { glob };
    let policy = match random.below(3) {
        0 => {
            let table = |glob: &str| json!({glob.replace("**/", "*").replace("**", "*"): "deny"});
            let mut tables = json!({"bash": "allow", "write_file": table(glob)});
            // Any table for reads would replace the default denies.
            if !leaves_reads_to_defaults {
                tables["read_file"] = table(glob);
            }
            json!({"permission": tables})
        }
        1 => {
            let denies = [format!("Read(./{read})"), format!("Edit(./{glob})")];
            json!({"permissions": {"allow": ["Bash"], "deny": denies}})
        }
        _ => {
            let denies =
                json!([{"access": ["read"], "path": read}, {"access": ["write"], "path": glob}]);
            json!({"version": 2, "allow": [{"tool": "shell_exec"}], "filesystem": {"deny": denies}})
        }
    };
    policy.to_string()
}

fn has_marker(bytes: &[u8]) -> bool {
    String::from_utf8_lossy(bytes).contains(MARKER)
}

/// Whether a file, or any file below a folder, has the marker. A link is no copy.
fn holds_marker(path: &Path) -> bool {
    let kind = fs::symlink_metadata(path).unwrap().file_type();
    if kind.is_dir() {
        return fs::read_dir(path).unwrap().any(|entry| holds_marker(&entry.unwrap().path()));
    }
    kind.is_file() && has_marker(&fs::read(path).unwrap())
}
