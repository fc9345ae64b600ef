//! The options of a row, and those that it inherits.

use std::fmt;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use smallvec::SmallVec;
use smol_str::SmolStr;

use super::{Kind, each_name};
use crate::Text;

/// What is known of an option.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Switch {
    /// All of its names. The first is the canonical one, which is a long one if it has any.
    pub names: SmallVec<[SmolStr; 2]>,
    pub takes: Takes,
    /// Its value only picks what to act on.
    pub selects: bool,
    /// It takes each word up to the next option.
    pub takes_list: bool,
    /// One bit, picked by its canonical name. Options with different bits are not the same.
    pub(super) bit: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Takes {
    #[default]
    Nothing,
    /// Nothing, and an allow sees through it.
    Harmless,
    /// A value, but only in the same word.
    Attached(Kind),
    Value(Kind),
    /// Plain text, and then a value of this kind.
    Pair(Kind),
    /// The words of a command.
    Command,
}

#[derive(Clone, Default)]
pub(super) struct Options {
    switches: Vec<Switch>,
    /// The index of each name's switch.
    by_name: HashMap<SmolStr, usize>,
    /// The same, sorted when first asked what a name may be short for.
    in_order: OnceLock<Vec<(SmolStr, usize)>>,
    inherited: Option<Arc<Options>>,
}

impl Switch {
    /// Its canonical name.
    pub fn name(&self) -> &str {
        self.names.first().map_or("", |name| name)
    }

    fn add_name(&mut self, name: SmolStr) {
        if !self.names.contains(&name) {
            self.names.push(name);
        }
    }

    /// Whether another row's option is this one, listed again.
    #[inline]
    pub fn is_same(&self, other: &Self) -> bool {
        self.bit == other.bit && self.takes == other.takes && self.name() == other.name()
    }

    /// Whether an allow sees through it before the subcommand.
    pub fn changes_nothing(&self) -> bool {
        self.selects || matches!(self.takes, Takes::Harmless | Takes::Value(Kind::Directory))
    }

    /// The kind of its value, if it takes one.
    pub fn kind(&self) -> Option<Kind> {
        match self.takes {
            Takes::Nothing | Takes::Harmless => None,
            Takes::Attached(kind) | Takes::Value(kind) | Takes::Pair(kind) => Some(kind),
            Takes::Command => Some(Kind::Command),
        }
    }
}

impl Options {
    /// With room for `count` options of its own.
    pub fn new(inherited: Option<Arc<Self>>, count: usize) -> Self {
        let by_name = HashMap::with_capacity_and_hasher(count + count / 2, Default::default());
        Self { switches: Vec::with_capacity(count), by_name, in_order: OnceLock::new(), inherited }
    }

    /// The row's own option with these names, which `|` joins. It is added if it is new.
    pub fn entry(&mut self, names: &str) -> &mut Switch {
        let mut joined = Switch::default();
        let index = self.switches.len();
        for name in each_name(names).map(SmolStr::new) {
            // An earlier entry for this name is left empty.
            let earlier = self.by_name.insert(name.clone(), index);
            if let Some(earlier) = earlier.and_then(|at| self.switches.get_mut(at)) {
                let earlier = std::mem::take(earlier);
                if earlier.takes != Takes::Nothing {
                    joined.takes = earlier.takes;
                }
                joined.selects |= earlier.selects;
                for name in earlier.names {
                    self.by_name.insert(name.clone(), index);
                    joined.add_name(name);
                }
            }
            joined.add_name(name);
        }
        joined.names.sort_by_key(|name| name.len() <= 2);
        let mix = |hash: u32, byte| hash.wrapping_mul(31).wrapping_add(u32::from(byte));
        joined.bit = 1 << (joined.name().bytes().fold(0, mix) % u64::BITS);
        self.switches.push_mut(joined)
    }

    /// Makes sure that an option which a condition names is listed, here or in an outer row.
    pub fn mention(&mut self, names: &str, has_value: bool) {
        let is_own = each_name(names).any(|name| self.by_name.contains_key(name));
        if !is_own && each_name(names).all(|name| self.get(name).is_some()) {
            return;
        }
        let known = each_name(names).find_map(|name| self.get(name)).cloned();
        match known {
            Some(inherited) if !is_own => {
                let switch = self.entry(&format!("{}|{names}", inherited.names.join("|")));
                (switch.takes, switch.selects) = (inherited.takes, inherited.selects);
            }
            None if has_value => self.entry(names).takes = Takes::Attached(Kind::Text),
            _ => _ = self.entry(names),
        }
    }

    fn in_order(&self) -> &[(SmolStr, usize)] {
        self.in_order.get_or_init(|| {
            let mut names = Vec::from_iter(self.by_name.clone());
            names.sort_unstable();
            names
        })
    }

    /// This row's options, and then those of each outer row.
    fn outwards(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |options| options.inherited.as_deref())
    }

    pub fn get(&self, name: &str) -> Option<&Switch> {
        self.outwards().find_map(|options| options.switches.get(*options.by_name.get(name)?))
    }

    /// The options that `short` could be short for.
    pub fn abbreviated<'o>(&'o self, short: Text<'_>) -> impl Iterator<Item = &'o Switch> {
        let names = self.starting_with(short);
        names.filter(move |(name, _)| abbreviates(short, name)).map(|(_, switch)| switch)
    }

    /// Each name that starts so, with its option.
    pub fn starting_with<'o>(
        &'o self,
        short: Text<'_>,
    ) -> impl Iterator<Item = (&'o str, &'o Switch)> {
        self.outwards().flat_map(move |options| {
            let first = options.in_order().partition_point(|(other, _)| **other < *short.0);
            let longer = options.in_order().iter().skip(first);
            longer
                .take_while(move |(name, _)| name.starts_with(short.0))
                .filter_map(|(name, index)| Some((&**name, options.switches.get(*index)?)))
        })
    }

    pub fn all(&self) -> impl Iterator<Item = &Switch> {
        let switches = self.outwards().flat_map(|options| &options.switches);
        switches.filter(|switch| !switch.names.is_empty())
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_list().entries(self.all()).finish()
    }
}

/// `-a` for `a`, if the letter is ASCII.
pub fn name_of_letter(letter: char) -> Option<&'static str> {
    static PAIRS: [[u8; 2]; 128] = {
        let mut pairs = [[b'-', 0]; 128];
        let (mut rest, mut byte) = (pairs.as_mut_slice(), 0);
        while let [[_, letter], others @ ..] = rest {
            *letter = byte;
            (rest, byte) = (others, byte + 1);
        }
        pairs
    };
    static NAMES: &str = match str::from_utf8(PAIRS.as_flattened()) {
        Ok(names) => names,
        Err(_) => "",
    };
    let start = 2 * letter as usize;
    NAMES.get(start..start + 2)
}

/// Whether `short` is a long option cut short. `--force` is not short for `--force-with-lease`.
pub fn abbreviates(Text(short): Text<'_>, long: &str) -> bool {
    short.len() > 2
        && short.starts_with("--")
        && long.strip_prefix(short).is_some_and(|rest| !rest.starts_with('-'))
}
