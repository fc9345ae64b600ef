//! The options of `pwsh`, `powershell` and `cmd`, which have more spellings than a row could list.

use callgate_model::{Command, Scratch, Text, Word};

/// PowerShell's options: each with its shortest abbreviation, any other name, and whether it takes a value.
const OPTIONS: [(&str, &str, &str, bool); 21] = [
    ("-Command", "c", "", false),
    ("-CommandWithArgs", "commandw", "cwa", false),
    ("-File", "f", "", false),
    ("-EncodedCommand", "e", "ec", true),
    ("-EncodedArguments", "encodeda", "ea", true),
    ("-ExecutionPolicy", "ex", "ep", true),
    ("-ConfigurationName", "config", "", true),
    ("-InputFormat", "inp", "if", true),
    ("-OutputFormat", "o", "of", true),
    ("-WindowStyle", "w", "", true),
    ("-WorkingDirectory", "wo", "wd", true),
    ("-Version", "v", "", true),
    ("-Help", "h", "?", false),
    ("-Interactive", "i", "", false),
    ("-Login", "l", "", false),
    ("-Mta", "mta", "", false),
    ("-Sta", "sta", "", false),
    ("-NoExit", "noe", "", false),
    ("-NoLogo", "nol", "", false),
    ("-NonInteractive", "noni", "", false),
    ("-NoProfile", "nop", "", false),
];

/// A command's words with its options as its row has them.
pub(crate) struct SpeltOut<'a> {
    pub words: &'a [Word<'a>],
    /// They show all that it runs.
    pub is_whole: bool,
}

/// The words of a command that starts one of Windows' shells. None for any other.
pub(crate) fn with_options_spelt_out<'a>(
    scratch: Scratch<'a>,
    command: &Command<'a>,
) -> Option<SpeltOut<'a>> {
    let spell = match command.name.encoded() {
        b"pwsh" | b"pwsh-preview" | b"powershell" => spell_powershell,
        b"cmd" => spell_cmd,
        _ => return None,
    };
    scratch.charge(1000 * command.words.len() + 4 * command.text.len()).ok()?;
    let mut words = Vec::from_iter(command.words.first().copied());
    let mut is_whole = spell(command, &mut words);
    // Text that starts with a dash would be taken for one more option.
    let starts_text = |word: &Word<'_>| word.text == "/c" || word.text.starts_with("-Command");
    is_whole &=
        !words.iter().skip_while(|word| !starts_text(word)).nth(1).is_some_and(Word::is_option);
    Some(SpeltOut { words: scratch.arena.alloc_slice_copy(&words), is_whole })
}

fn spell_powershell<'a>(command: &Command<'a>, words: &mut Vec<Word<'a>>) -> bool {
    let (mut rest, mut is_whole) = (command.arguments().iter(), true);
    while let Some(word) = rest.next() {
        let Some((name, takes_value)) = powershell_option(word.text) else {
            if word.is_option() {
                is_whole = false;
                continue;
            }
            // Windows PowerShell takes its first operand for a command, and `pwsh` for a file.
            let is_command = command.name == "powershell";
            is_whole &= is_command || !word.may_be_flag();
            words.extend(
                is_command.then_some(Word { typed: Text::default(), ..Word::known("-Command") }),
            );
            words.push(*word);
            break;
        };
        words.push(Word { text: Text::new(name), ..*word });
        is_whole &= !name.starts_with("-Encoded");
        if takes_value {
            words.extend(rest.next());
        } else if name.starts_with("-Command") || name == "-File" {
            break;
        }
    }
    // What follows is text or a script's own arguments, whatever it looks like.
    let is_input = matches!(rest.as_slice(), [only] if only.text == "-");
    words.extend(rest.filter(|_| !is_input));
    is_whole
}

fn powershell_option(word: Text<'_>) -> Option<(&'static str, bool)> {
    let typed =
        word.known().filter(|it| it.len() < 32 && it.starts_with(['-', '/', '–', '—', '―']))?;
    let typed = typed.trim_start_matches(['-', '/', '–', '—', '―']).to_lowercase();
    let (name, .., takes_value) = OPTIONS.iter().find(|(name, shortest, other, _)| {
        let is_short_for = name.to_lowercase().trim_start_matches('-').starts_with(&typed);
        (typed.starts_with(shortest) && is_short_for) || (!typed.is_empty() && typed == *other)
    })?;
    Some((name, *takes_value))
}

/// `cmd` runs all that follows its `/c`, `/k` or `/r`, which Git Bash spells `//c`. Other switches may
/// be glued to the front of that, and the command to its end.
fn spell_cmd<'a>(command: &Command<'a>, words: &mut Vec<Word<'a>>) -> bool {
    let mut rest = command.arguments().iter();
    let mut is_whole = true;
    while let Some(word) = rest.next() {
        let start = word.text.known_start().as_bytes();
        let switch = start
            .windows(2)
            .position(|it| matches!(it, [b'/', b'c' | b'C' | b'k' | b'K' | b'r' | b'R']));
        let Some((_, glued)) = switch.and_then(|at| word.text.split_at(at + "/c".len())) else {
            is_whole &= word.is_known() && word.text.starts_with("/");
            continue;
        };
        words.push(Word { typed: word.typed, ..Word::known("/c") });
        words.extend(
            (!glued.is_empty()).then(|| Word { typed: Text::default(), ..word.part(glued) }),
        );
        words.extend(rest);
        return is_whole;
    }
    is_whole
}
