//! Gives a cmdlet and its parameters the names that the program table has for them.
//!
//! Each word keeps what was typed for it, which patterns are tried on too.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use callgate_model::Text;
use callgate_model::table::built_in;
use serde::Deserialize;

use super::Reader;
use super::tokens::Piece;
use crate::programs;
use crate::syntax::TypedWord;

/// What it costs to look for a name, or a parameter, in the table.
const LOOKUP_STEPS: usize = 2000;

static TABLE: LazyLock<CmdletTable> =
    LazyLock::new(|| built_in(include_str!(concat!(env!("OUT_DIR"), "/cmdlets.json"))));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CmdletTable {
    files: BTreeMap<String, String>,
    others: BTreeMap<String, String>,
    programs: Vec<String>,
    parameters: Vec<String>,
    held: Vec<String>,
    drives: Vec<String>,
}

pub(crate) fn warm_up() {
    LazyLock::force(&TABLE);
}

/// The cmdlet of PowerShell that a name or an alias stands for, in any letter case.
pub fn cmdlet_name(name: &str) -> Option<&'static str> {
    let is_named = |(cmdlet, aliases): &(&String, &String)| {
        aliases.split_whitespace().chain([cmdlet.as_str()]).any(|it| it.eq_ignore_ascii_case(name))
    };
    TABLE.files.iter().chain(&TABLE.others).find(is_named).map(|(cmdlet, _)| cmdlet.as_str())
}

fn lists(names: &[String], name: &str) -> bool {
    names.iter().any(|each| each.eq_ignore_ascii_case(name))
}

impl<'a> Reader<'a> {
    /// The words of one command.
    pub(super) fn words(
        &mut self,
        mut pieces: Vec<Piece<'a>>,
        is_piped: bool,
    ) -> &'a [TypedWord<'a>] {
        if self.scratch.charge(LOOKUP_STEPS * pieces.len()).is_err() {
            return &[];
        }
        if self.is_cmd {
            pieces = with_switches_apart(pieces);
        }
        let Some((first, arguments)) = pieces.split_first() else { return &[] };
        // `Module\Get-Content` is `Get-Content`.
        let name = first
            .text
            .rsplit_once('\\')
            .filter(|(module, _)| is_module(module))
            .map_or(first.text, |(_, name)| name);
        self.is_plain &= starts_command(first, self.is_cmd) && !lists(&TABLE.held, name);
        self.is_piped_files &= is_piped;

        let cmdlet = cmdlet_name(name);
        let is_on_files = cmdlet.is_some_and(|cmdlet| TABLE.files.contains_key(cmdlet));
        let mut spelt = Vec::from_iter(pieces.iter().copied());
        match cmdlet {
            Some(cmdlet) if is_on_files => {
                let (words, are_known) = self.file_cmdlet(cmdlet, first, arguments);
                self.is_plain &= are_known && self.knows_its_files(cmdlet, arguments, is_piped);
                if are_known || !lists(&TABLE.programs, name) {
                    spelt = words;
                }
            }
            Some(cmdlet) if !self.is_cmd => {
                spelt = [Piece { text: cmdlet, ..*first }]
                    .into_iter()
                    .chain(arguments.iter().copied())
                    .collect();
            }
            // Windows PowerShell drops an empty word, and lets a program split one at its quotes.
            _ => {
                self.is_plain &=
                    !arguments.iter().any(|it| it.text.is_empty() || it.text.contains('"'))
            }
        }
        let words =
            spelt.iter().map(|piece| self.word(piece, is_on_files || !piece.starts_quoted()));
        self.scratch.arena.alloc_slice_fill_iter(words)
    }

    /// The words of a cmdlet that touches files, and whether its row lists each parameter.
    fn file_cmdlet(
        &mut self,
        cmdlet: &'static str,
        first: &Piece<'a>,
        arguments: &[Piece<'a>],
    ) -> (Vec<Piece<'a>>, bool) {
        // The reader knows how these change the directory by their aliases.
        let (program, moves) = match cmdlet {
            "Set-Location" => ("cd", true),
            "Push-Location" => ("pushd", true),
            "Pop-Location" => ("popd", true),
            _ => (cmdlet, false),
        };
        let mut words = vec![Piece { text: program, ..*first }];
        let mut are_known = true;
        for piece in arguments {
            if self.is_cmd && piece.text.starts_with('/') {
                // Its other switches only pick attributes, or keep it from asking.
                let text =
                    if piece.text.eq_ignore_ascii_case("/s") { "-Recurse" } else { "-Force" };
                words.extend((!moves).then_some(Piece { text, ..*piece }));
            } else if !piece.text.starts_with('-') {
                words.extend(self.paths(piece));
            } else {
                let (name, value) = piece.text.split_once(':').unwrap_or((piece.text, ""));
                let known = parameter(cmdlet, name)
                    .filter(|_| !self.is_cmd && !piece.typed.contains(['\'', '"']));
                are_known &= known.is_some();
                if !moves {
                    words.push(Piece { text: known.unwrap_or(name), ..*piece });
                }
                if !value.is_empty() {
                    words.extend(self.paths(&Piece { text: value, typed: "" }));
                }
            }
        }
        (words, are_known)
    }

    /// Each item of a list such as `a,b`. Which parameter they are for is not followed.
    fn paths(&mut self, piece: &Piece<'a>) -> Vec<Piece<'a>> {
        let is_one_string = piece.starts_quoted() || !piece.text.contains(',');
        if is_one_string {
            return vec![Piece { text: self.path(piece.text), ..*piece }];
        }
        self.is_plain = false;
        piece.text.split(',').map(|item| Piece { text: self.path(item), typed: item }).collect()
    }

    /// A path with the slashes that it has everywhere. One on another kind of drive is a problem, as
    /// is `C:name`, which starts from wherever that drive was left.
    pub(super) fn path(&mut self, text: &'a str) -> &'a str {
        if let Some((drive, rest)) = text.split_once(':') {
            let is_relative = drive.len() == 1 && !rest.starts_with(['/', '\\', ' ']);
            let provider = drive.rsplit('\\').next().unwrap_or(drive).to_lowercase();
            let names_provider = rest.starts_with(':')
                && (provider == "filesystem"
                    || provider == "registry"
                    || provider == "environment");
            self.is_plain &= !is_relative && !names_provider && !lists(&TABLE.drives, drive);
        }
        if text.starts_with(r"\\") {
            text
        } else {
            self.scratch.arena.alloc_str(&text.replace('\\', "/"))
        }
    }

    /// Whether its words show which files it touches. Some take them from the pipeline.
    fn knows_its_files(&mut self, cmdlet: &str, arguments: &[Piece<'a>], is_piped: bool) -> bool {
        match cmdlet {
            "Get-ChildItem" | "Get-Item" | "Resolve-Path" => {
                self.is_piped_files = true;
                true
            }
            "Out-File" | "Tee-Object" | "Export-Csv" | "Test-Path" => true,
            "Select-String" | "Set-Content" | "Add-Content" | "Format-Hex" => !self.is_piped_files,
            // The new name is in the old one's folder.
            "Rename-Item" => !is_piped && !arguments.iter().any(|it| it.text.contains(['/', '\\'])),
            "Import-Csv" => {
                self.is_piped_files = true;
                !is_piped
            }
            _ => !is_piped,
        }
    }
}

/// The parameter of a cmdlet that `typed` is, or is the only one to start.
fn parameter(cmdlet: &str, typed: &str) -> Option<&'static str> {
    let name = cmdlet.to_lowercase();
    let row = programs::find(None, Text::new(&name))?.row;
    let starts_so =
        |name: &&str| name.get(..typed.len()).is_some_and(|it| it.eq_ignore_ascii_case(typed));
    let all = TABLE.parameters.iter().map(String::as_str).filter(starts_so);
    let listed = Vec::from_iter(all.filter(|name| row.option(Text::new(name)).is_some()));
    match listed.as_slice() {
        [only] => Some(only),
        several => several.iter().copied().find(|name| name.len() == typed.len()),
    }
}

fn is_module(name: &str) -> bool {
    name.to_lowercase().starts_with("microsoft.powershell.") && !name.contains(['/', '\\'])
}

/// Whether a first word names a command, where it could be an expression or a change of drive.
fn starts_command(first: &Piece<'_>, is_cmd: bool) -> bool {
    let name = first.text.to_lowercase();
    let is_glued = |builtin: &str| {
        name.strip_prefix(builtin).is_some_and(|rest| rest.starts_with(['.', '\\', '~']))
    };
    let is_glued_in_cmd = || {
        let (start, rest) = name.split_at(name.find(|it: char| !it.is_alphabetic()).unwrap_or(0));
        name.contains([',', '=', '+']) || (!rest.starts_with('-') && cmdlet_name(start).is_some())
    };
    first.typed.starts_with(|it: char| it.is_alphanumeric() || "./\\~_?".contains(it))
        && name != "."
        && !name.ends_with(':')
        && !is_glued("cd")
        && !(is_cmd && is_glued_in_cmd())
}

/// To `cmd`'s own commands, `rd/s/q` is three words.
fn with_switches_apart<'a>(pieces: Vec<Piece<'a>>) -> Vec<Piece<'a>> {
    let name = pieces.first().and_then(|first| first.text.split('/').next());
    if name.and_then(cmdlet_name).is_none() {
        return pieces;
    }
    let mut apart = Vec::new();
    for piece in pieces {
        let mut rest = piece.text;
        while let Some((at, _)) =
            rest.match_indices('/').find(|(at, _)| *at > 0 && !piece.starts_quoted())
        {
            let (text, after) = rest.split_at(at);
            let is_switch = after.split('/').skip(1).take(1).all(|switch| switch.len() == 1);
            if !is_switch {
                break;
            }
            apart.push(Piece { text, typed: text });
            rest = after;
        }
        apart.push(if rest.len() == piece.text.len() {
            piece
        } else {
            Piece { text: rest, typed: rest }
        });
    }
    apart
}
