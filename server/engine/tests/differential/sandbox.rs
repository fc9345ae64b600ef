//! Runs lines under a real shell in a temporary folder, and reports what they did.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use tempfile::TempDir;

/// Stubs that only record, and their exit codes.
const STUBS: [(&str, u8); 5] = [("alpha", 0), ("beta", 0), ("gamma", 0), ("flop", 1), ("flip", 0)];
/// Stubs that record, and then do the real program's work.
const WRAPPERS: [&str; 7] = ["bash", "env", "nice", "nohup", "stdbuf", "timeout", "xargs"];
/// Each holds a file `in`, whose text is a record of its being read.
const FOLDERS: [&str; 8] = ["", "home", "home/a", "ws", "ws/a", "ws/a/a", "ws/a/b", "ws/b"];

/// Records go to descriptor 9, as `\1`, a kind, a subject and `\2`.
const RECORD_RUN: &str = r#"printf '\1run %s\2' "$call" >&9"#;
const RECORD_READ: &str = r#"if [ -f /dev/stdin ] && read -r mark; then printf %s "$mark" >&9; fi"#;

/// The substitution ends only when every process that the line started has closed descriptor 9.
const DRIVER: &str = r#"
while IFS= read -rd '' text; do
  printf '%s\0' "$(exec 9>&1 </dev/null >/dev/null 2>&1; eval "$text")"
done"#;

/// The shell that a test is about. `sh` is dash in dash's sandbox, and bash in the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shell {
    Bash,
    Dash,
    Zsh,
}

/// Something that a shell did, in the words of the engine's trace.
#[derive(Debug)]
pub struct Effect {
    pub action: String,
    pub subject: String,
}

pub struct Sandbox {
    root: TempDir,
    bash: Child,
    records: BufReader<ChildStdout>,
}

impl Sandbox {
    pub fn new(shell: Shell) -> Self {
        let root = tempfile::tempdir_in(std::env::temp_dir().canonicalize().unwrap()).unwrap();
        for folder in FOLDERS {
            let input = root.path().join(folder).join("in");
            fs::create_dir_all(root.path().join(folder)).unwrap();
            fs::write(&input, format!("\x01read {}\x02\n", input.display())).unwrap();
        }
        let functions = write_stubs(&root.path().join("bin"), shell);
        let mut bash = Command::new(find("bash"))
            .args(["--norc", "-c", &(functions + DRIVER)])
            .env_clear()
            .env("PATH", root.path().join("bin"))
            .env("HOME", root.path().join("home"))
            .env("TMPDIR", root.path())
            .current_dir(root.path().join("ws"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let records = BufReader::new(bash.stdout.take().unwrap());
        Self { root, bash, records }
    }

    pub fn path(&self, name: &str) -> String {
        self.root.path().join(name).display().to_string()
    }

    /// Runs one line in a subshell, and takes away the files that it made.
    pub fn run(&mut self, line: &str) -> Vec<Effect> {
        self.bash.stdin.as_ref().unwrap().write_all(format!("{line}\0").as_bytes()).unwrap();
        let mut records = Vec::new();
        self.records.read_until(0, &mut records).unwrap();
        assert_eq!(records.pop(), Some(0), "bash ended on {line:?}");
        let mut effects: Vec<_> = String::from_utf8_lossy(&records)
            .split('\x01')
            .filter_map(|record| record.split_once('\x02')?.0.split_once(' '))
            .map(|(action, subject)| Effect { action: action.into(), subject: subject.into() })
            .collect();
        for folder in FOLDERS {
            for entry in fs::read_dir(self.root.path().join(folder)).unwrap().map(Result::unwrap) {
                if entry.file_type().unwrap().is_file() && entry.file_name() != "in" {
                    fs::remove_file(entry.path()).unwrap();
                    let subject = entry.path().display().to_string();
                    effects.push(Effect { action: "write".into(), subject });
                }
            }
        }
        effects
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        // Waiting closes its input, which ends the driver.
        let _ = self.bash.wait();
    }
}

/// Fills `bin`, and returns the plain stubs again as functions, which spare most calls a process.
fn write_stubs(bin: &Path, shell: Shell) -> String {
    fs::create_dir(bin).unwrap();
    let write = |name: &str, shell: &str, body: &str| {
        let text = format!("#!{}\ncall=\"{name} $*\"\n{body}\n", find(shell).display());
        fs::write(bin.join(name), text).unwrap();
        fs::set_permissions(bin.join(name), fs::Permissions::from_mode(0o755)).unwrap();
    };
    // Bash writes a line at a time, and a record in two writes could be split by another.
    let record = format!(r"call=${{call//$'\n'/ }}; {RECORD_RUN}");
    let wrappers = WRAPPERS.map(|name| (name, name)).into_iter();
    let shells: &[_] = match shell {
        Shell::Bash => &[("sh", "bash")],
        Shell::Dash => &[("sh", "dash")],
        Shell::Zsh => &[("sh", "bash"), ("zsh", "zsh")],
    };
    for (name, real) in wrappers.chain(shells.iter().copied()) {
        write(name, "bash", &format!("{record}\nexec -a {name} {} \"$@\"", find(real).display()));
    }
    // It is used only in `$(cat <<X … X)`, which counts as a string.
    std::os::unix::fs::symlink(find("cat"), bin.join("cat")).unwrap();
    write("emit", "sh", &format!("{RECORD_RUN}\nprintf '%s\\n' \"$*\""));
    let mut functions = String::new();
    for (name, code) in STUBS {
        write(name, "sh", &format!("{RECORD_RUN}\n{RECORD_READ}\nexit {code}"));
        functions += &format!(
            "{name}() {{ local IFS=' ' mark; local call=\"{name} $*\"; {record}; {RECORD_READ}; \
             return {code}; }}\n"
        );
    }
    functions
}

fn find(program: &str) -> PathBuf {
    std::env::split_paths(&std::env::var_os("PATH").unwrap())
        .map(|folder| folder.join(program))
        .find(|path| path.is_file())
        .unwrap_or_else(|| panic!("the differential test needs {program} on PATH"))
}
