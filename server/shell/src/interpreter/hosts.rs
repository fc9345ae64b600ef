//! The hosts that a command contacts.

use callgate_model::program::Kind;
use callgate_model::{Command, Role, Subject, Text, Url, Word, address};

use super::Interpreter;
use super::run::Process;
use super::scope::Scope;
use crate::variables;

/// Programs whose files may be on another machine.
const REMOTE_COPIERS: [&str; 3] = ["scp", "rsync", "pscp"];
/// How socat's addresses start, if they name a host.
const SOCKET_TYPES: [&str; 9] =
    ["tcp", "udp", "sctp", "dccp", "ssl", "openssl", "dtls", "socks", "proxy"];

impl<'a> Interpreter<'a, '_> {
    #[cold]
    pub(super) fn contact(
        &mut self,
        urls: impl IntoIterator<Item = Url<'a>>,
        command: Option<&'a Command<'a>>,
        scope: &Scope<'a>,
    ) {
        for url in urls {
            let parent = command.map(Subject::Command);
            self.add_action(Subject::Url(self.alloc(url)), Role::Implied, parent, scope);
        }
    }

    /// Adds a fetch for each host that a command's operands and options name.
    pub(super) fn contact_hosts(&mut self, process: &Process<'a, '_>) {
        let Process { command, reading, scope, .. } = *process;
        let is_copier = REMOTE_COPIERS.iter().any(|name| command.name == *name);
        // Elsewhere an unknown word is far more often the name of a remote, or of a package.
        let takes_no_named_remote =
            || reading.subcommand.last().is_some_and(|last| *last == "clone");
        for (kind, word) in reading.values() {
            let urls = match kind {
                Kind::Url => address::urls(self.scratch, word.text),
                Kind::Urls => {
                    let mut urls = address::urls(self.scratch, Text::UNKNOWN);
                    if is_web_address(word.text) {
                        urls.extend(address::urls(self.scratch, word.text));
                    }
                    urls
                }
                Kind::Host => address::hosts(self.scratch, self.host_in(command, word)),
                Kind::Remote if word.text.starts_unknown() && takes_no_named_remote() => {
                    address::urls(self.scratch, Text::UNKNOWN)
                }
                Kind::Remote => Vec::from_iter(address::remote(self.scratch, word.text)),
                Kind::Setting => self.hosts_in_setting(word.text),
                Kind::Image => match registry_of(word.text) {
                    Some(registry) => address::hosts(self.scratch, registry),
                    None => continue,
                },
                Kind::Text | Kind::Script => continue,
                // Many programs fetch a file that is given by its URL, as `kubectl apply -f` does.
                Kind::Read | Kind::Source | Kind::Maybe if is_web_address(word.text) => {
                    address::urls(self.scratch, word.text)
                }
                _ if is_copier => Vec::from_iter(address::remote(self.scratch, word.text)),
                _ => continue,
            };
            self.contact(urls, Some(command), scope);
        }
        if let Some(package) = reading.command.first().filter(|it| is_web_address(it.text)) {
            self.contact(address::urls(self.scratch, package.text), Some(command), scope);
        }
        let mut words = command.arguments().iter();
        if words.any(|word| word.text == "config" || word.text == "set")
            && (reading.row.subcommands.is_some() || command.text.contains(" config "))
        {
            self.contact_configured(command, words.as_slice(), scope);
        }
    }

    /// `config set registry URL`, and its like, given the `words` after the first of those two.
    #[cold]
    fn contact_configured(
        &mut self,
        command: &'a Command<'a>,
        words: &[Word<'a>],
        scope: &Scope<'a>,
    ) {
        let mut name = Text::default();
        for word in words.iter().filter(|word| !word.is_option()) {
            let mut urls = self.hosts_in_setting(word.text);
            urls.extend(self.hosts_in_value(name, word.text));
            self.contact(urls, Some(command), scope);
            name = word.text;
        }
    }

    /// The proxy or the index that a variable names.
    pub(super) fn contact_assigned(&mut self, name: Text<'a>, value: Text<'a>) {
        // The shell's own, unlike ssh's setting of that name.
        if name != "HOSTNAME" {
            let urls = self.hosts_in_value(name, value);
            self.contact(urls, None, &Scope::default());
        }
    }

    /// Adds the fetch of a redirect to `/dev/tcp/HOST/PORT`.
    pub(super) fn contact_device(&mut self, path: Text<'a>, scope: &Scope<'a>) {
        let Some(rest) = path.strip_prefix("/dev/tcp/").or(path.strip_prefix("/dev/udp/")) else {
            return;
        };
        let (host, port) = rest.split_once('/').unwrap_or((rest, Text::default()));
        self.contact(address::hosts(self.scratch, self.with_port(host, port)), None, scope);
    }

    /// The hosts in `name=value` or `name value`.
    fn hosts_in_setting(&self, setting: Text<'a>) -> Vec<Url<'a>> {
        let (name, rest) = setting.split_before(|each| matches!(each, '=' | ' '));
        let value = rest.trim_start_matches(&['=', ' ']);
        self.hosts_in_value(name, value)
    }

    fn hosts_in_value(&self, name: Text<'a>, value: Text<'a>) -> Vec<Url<'a>> {
        let mut urls = Vec::new();
        if value.is_empty() || !self.pay(variables::LOOKUP_STEPS + name.len()) {
            return urls;
        }
        let name = name.folded(self.scratch);
        // git contacts BASE for whatever `url.BASE.insteadOf` is set to.
        if name.ends_with("insteadof")
            && let Some(base) = name.strip_prefix("url.")
        {
            urls.extend(
                base.rsplit_once('.').and_then(|(base, _)| address::remote(self.scratch, base)),
            );
        } else if variables::holds_host(name) {
            for each in value.split(&[' ', ',', '|']) {
                if name.starts_with("remote.") || name.starts_with("submodule.") {
                    urls.extend(address::remote(self.scratch, each));
                } else if !matches!(each.known(), Some("direct" | "off" | "none" | "false")) {
                    urls.extend(address::hosts(self.scratch, each));
                }
            }
        }
        urls
    }

    /// A `host` word, with any port that is the next word.
    fn host_in(&self, command: &Command<'a>, word: &Word<'a>) -> Text<'a> {
        if command.name == "socat" {
            let (kind, rest) = word.text.split_once(':').unwrap_or((word.text, Text::default()));
            let kind = kind.folded(self.scratch);
            let is_socket = SOCKET_TYPES.iter().any(|start| kind.starts_with(start));
            return if is_socket { rest.before_first(&[',']) } else { Text::default() };
        }
        if !self.pay(command.text.len()) {
            return word.text;
        }
        let mut from_here = command.arguments().iter().skip_while(|each| each.text != word.text);
        from_here.nth(1).map_or(word.text, |next| self.with_port(word.text, next.text))
    }

    fn with_port(&self, host: Text<'a>, port: Text<'a>) -> Text<'a> {
        if host.contains(":") || !port.known().is_some_and(address::is_port) {
            return host;
        }
        Text::join(self.scratch, [host, port], ":")
    }
}

fn is_web_address(text: Text<'_>) -> bool {
    text.starts_with("https://") || text.starts_with("http://")
}

/// The `ghcr.io` of `ghcr.io/acme/shop:1`. With no dot or port, the first part is a user's name.
fn registry_of(image: Text<'_>) -> Option<Text<'_>> {
    let (first, _) = image.split_once('/')?;
    first.contains_any(&['.', ':']).then_some(first)
}
