//! Temporary folders.

use std::fs;
use std::path::Path;

use super::{Finished, callgate};

/// A folder that is removed when dropped.
pub struct Folder(tempfile::TempDir);

impl Folder {
    /// A folder of `(path, text)` files. A path that ends in `/` is an empty folder.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// The absolute path of `name`, to pass as an argument.
    pub fn join(&self, name: &str) -> String {
        self.path().join(name).to_str().unwrap().into()
    }

    /// Writes a file in place, making the folders above it.
    pub fn write(&self, name: &str, text: &str) {
        let (folder, file) = name.rsplit_once('/').unwrap_or(("", name));
        fs::create_dir_all(self.join(folder)).unwrap();
        if !file.is_empty() {
            fs::write(self.join(name), text).unwrap();
        }
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.join(name)).unwrap()
    }

    /// Runs the binary to its end, with this folder as its working directory.
    pub fn run(&self, args: &[&str]) -> Finished {
        callgate().args(args).current_dir(self.path()).output().unwrap().into()
    }

    /// Adds a key to `keys.yaml` in this folder, and returns its secret.
    pub fn keygen(&self, name: &str, flags: &[&str]) -> String {
        let made = self.run(&[&["keygen", name, "--keys", "keys.yaml"], flags].concat());
        assert_eq!(made.code, Some(0), "{made:?}");
        made.stdout.trim().into()
    }
}
