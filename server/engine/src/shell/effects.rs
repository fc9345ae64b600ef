//! The files that a command touches.

use smallvec::SmallVec;

use super::Shell;
use super::code::Language;
use super::command::{Arg, Command};
use super::expand::PIPE_FILE;
use super::flow::{Scope, Stream};
use super::programs::{Kind, Prints, Stdin};
use super::usage::Usage;
use crate::call::{Action, Need, Origin, Subject, markers};
use crate::rule::Access;
use crate::text::{UNKNOWN, is_name, join};

const READ: &[Access] = &[Access::Read];
const WRITE: &[Access] = &[Access::Write];
const EDIT: &[Access] = &[Access::Read, Access::Write];
const STREAMS: [&str; 8] =
    ["null", "stdin", "stdout", "stderr", "tty", "zero", "random", "urandom"];

/// Whether a path names a file, rather than a stream or a descriptor.
pub(super) fn is_file(path: &str) -> bool {
    let is_stream = |name: &str| {
        STREAMS.contains(&name)
            || name.strip_prefix("fd/").is_some_and(|number| number.parse::<u32>().is_ok())
    };
    !path.is_empty() && !path.strip_prefix("/dev/").is_some_and(is_stream)
}

impl<'a> Shell<'a, '_> {
    pub(super) fn touch(
        &mut self,
        access: Access,
        cwd: &'a str,
        path: Arg<'a>,
        need: Need,
        scope: Scope<'a>,
    ) {
        // To write to another descriptor is to open again whatever file it was given.
        let reopens = access == Access::Write
            && (path.text == "/dev/stdin" || path.text.starts_with("/dev/fd/"))
            && !matches!(path.text, "/dev/fd/1" | "/dev/fd/2" | PIPE_FILE);
        if (is_file(path.text) || reopens) && self.spend(cwd.len() + path.text.len()) {
            let need = if scope.is_launched { Need::Nothing } else { need };
            self.actions.touch(access, cwd, path.text, need, Origin::Shell);
            if path.is_glob || !path.is_known() || cwd.contains(UNKNOWN) {
                self.actions.touch_known_parts(access, cwd, path.text, Origin::Shell);
            }
        }
    }

    /// Enters a directory, by `command` or else as `cd` would, and gives its normalised path.
    pub(super) fn enter(
        &mut self,
        cwd: &'a str,
        path: Arg<'a>,
        command: Option<&'a Command<'a>>,
        need: Need,
        scope: Scope<'a>,
    ) -> &'a str {
        if !self.spend(cwd.len() + path.text.len()) {
            return "\0";
        }
        let need = if scope.is_launched { Need::Nothing } else { need };
        let (arena, site) = (self.arena, self.actions.site);
        let full = site.join(cwd, path.text);
        let places: SmallVec<[_; 2]> = self.actions.places(cwd, path.text).collect();
        // Rules see where it leads: `cd /opt/*` does not cover `cd /opt/../etc`.
        let is_winding = places.iter().any(|place| place.winding.is_some())
            && path.text.trim_start_matches("../").split('/').skip(1).any(|it| it == "..");
        let target = Arg { text: full, typed: if is_winding { full } else { path.text }, ..path };
        let name = command.map_or("cd", |typed| typed.name);
        let mut direct = Command::new(arena, arena.alloc([Arg::known(name), target]), &[], &[]);
        if need != Need::Nothing && !places.iter().all(|place| place.is_inside()) {
            if command.is_none_or(|typed| typed.text != direct.text) {
                self.emit(direct, Need::Nothing, scope);
            }
            direct = direct.at_home(arena, site.home);
        }
        let position = command.map(|typed| typed.position).unwrap_or_default();
        let command = &*arena.alloc(Command { position, ..direct });
        for place in places {
            let action = Action::new(self.tool, Subject::Directory(place, command));
            self.actions.push(Action { need, origin: Origin::Shell, ..action });
        }
        full
    }

    /// Adds the effects of the operands and options of a command that starts in `start` and works
    /// in `cwd`. Says whether any names a file.
    pub(super) fn file_effects(
        &mut self,
        usage: &Usage<'a>,
        start: &'a str,
        cwd: &'a str,
        scope: Scope<'a>,
    ) -> bool {
        let reads = if usage.edits() { EDIT } else { READ };
        let mut names_file = false;
        for &(kind, word) in &usage.items {
            let (accesses, path, need) = match (kind, word.text) {
                (Kind::Read, text)
                    if usage.language() == Some(Language::Awk)
                        && text.split_once('=').is_some_and(|(name, _)| is_name(name)) =>
                {
                    continue;
                }
                // To list a directory opens no file, so only `filesystem` rules apply.
                (Kind::Tree, path) if self.spend(cwd.len() + path.len()) => {
                    self.actions.touch(Access::Read, cwd, path, Need::Nothing, Origin::Edit);
                    continue;
                }
                (Kind::Read | Kind::Source, path) => (reads, path, Need::Boundary),
                (Kind::Write, path) => (WRITE, path, Need::Boundary),
                (Kind::Edit, path) => (EDIT, path, Need::Boundary),
                (Kind::Maybe, path) if !path.starts_with(':') => {
                    (if usage.edits() { WRITE } else { READ }, path, Need::Nothing)
                }
                // Given a path outside the repository, git reads the disk.
                (Kind::Object, path) if path.starts_with('/') || path.starts_with("../") => {
                    (READ, path, Need::Boundary)
                }
                (Kind::Object, text) if let Some((_, path)) = text.split_once(':') => {
                    (READ, path, Need::Nothing)
                }
                (Kind::Keyed, text) if let Some(path) = text.strip_prefix("if=") => {
                    (READ, path, Need::Boundary)
                }
                (Kind::Keyed, text) if let Some(path) = text.strip_prefix("of=") => {
                    (WRITE, path, Need::Boundary)
                }
                (Kind::Upload, text) if let Some(path) = uploaded(text) => {
                    (READ, path, Need::Boundary)
                }
                (Kind::Url, text) if let Some(path) = local(text) => (READ, path, Need::Boundary),
                (Kind::Archive, path) if path != "-" => {
                    self.archive(usage, word, start, cwd, scope);
                    continue;
                }
                (Kind::Target, _) => {
                    self.target(usage, word, cwd, scope);
                    continue;
                }
                (Kind::Patch, _) => {
                    self.patch(word, cwd, scope);
                    continue;
                }
                _ => continue,
            };
            if path != "-" {
                names_file |= is_file(path);
                accesses
                    .iter()
                    .for_each(|&access| self.touch(access, cwd, word.part(path), need, scope));
            }
        }
        if let (Some(Stdin::Patch), Stream::Text(text)) = (usage.stdin(), scope.input) {
            self.patch(text, cwd, scope);
        }
        let (access, need) = match usage.prints() {
            Some(Prints::Paths) if usage.edits() => (Access::Write, Need::Boundary),
            // The names pick what is searched. With a tree they only pick what is listed.
            _ if usage.has(Kind::Name) && usage.opens_operands() => (Access::Read, Need::Nothing),
            _ => return names_file,
        };
        self.found(usage).iter().for_each(|&path| self.touch(access, cwd, path, need, scope));
        names_file
    }

    /// The file that `tar` packs its operands into, or unpacks into its directory.
    fn archive(
        &mut self,
        usage: &Usage<'a>,
        archive: Arg<'a>,
        start: &'a str,
        cwd: &'a str,
        scope: Scope<'a>,
    ) {
        let access = if usage.opens_operands() { Access::Write } else { Access::Read };
        self.touch(access, start, archive, Need::Boundary, scope);
        if usage.edits() && !usage.has(Kind::Write) {
            self.touch(Access::Write, cwd, Arg::known("."), Need::Boundary, scope);
        }
    }

    fn patch(&mut self, patch: Arg<'a>, cwd: &'a str, scope: Scope<'a>) {
        for marker in markers(patch.text) {
            for &access in if marker.edits { EDIT } else { WRITE } {
                self.touch(access, cwd, patch.part(marker.path), Need::Allow, scope);
            }
        }
        let is_content = |line: &&str| {
            line.ends_with('\n')
                && line.starts_with(['+', '-', ' '])
                && markers(line).next().is_none()
        };
        self.actions.contents.extend(patch.typed.split_inclusive('\n').filter(is_content));
    }

    /// The last operand of `cp` and its like, which may be a file or a directory.
    fn target(&mut self, usage: &Usage<'a>, target: Arg<'a>, cwd: &'a str, scope: Scope<'a>) {
        let is_directory = target.text.ends_with('/') || target.text == ".";
        if !is_directory {
            self.touch(Access::Write, cwd, target, Need::Boundary, scope);
        }
        for source in usage.all(Kind::Read).chain(usage.all(Kind::Edit)) {
            let name = source
                .part(source.text.trim_end_matches('/').rsplit('/').next().unwrap_or_default());
            let need = if is_directory { Need::Boundary } else { Need::Nothing };
            self.touch(Access::Write, cwd, self.inside(target, name), need, scope);
        }
    }

    pub(super) fn inside(&self, directory: Arg<'a>, name: Arg<'a>) -> Arg<'a> {
        let separator = if directory.text.ends_with('/') { "" } else { "/" };
        directory.and(&name).part(join(self.arena, [directory.text, separator, name.text], ""))
    }
}

/// The file in `@file`, `name=@file`, `name@file` or `name=<file`.
fn uploaded(value: &str) -> Option<&str> {
    let (name, rest) = value.split_at(value.find(['@', '='])?);
    let path = rest.strip_prefix("=@").or(rest.strip_prefix("=<")).or(rest.strip_prefix('@'))?;
    let is_field = name.chars().all(|each| each.is_alphanumeric() || "_-.[]".contains(each));
    path.split(';').next().filter(|_| is_field)
}

/// The path in a `file:` URL.
fn local(url: &str) -> Option<&str> {
    let rest =
        url.get(..5).filter(|scheme| scheme.eq_ignore_ascii_case("file:")).and(url.get(5..))?;
    let rest = rest.strip_prefix("//").unwrap_or(rest);
    rest.get(rest.find('/')?..)?.split(['?', '#']).next()
}
