//! What is known of the whole call.

use std::cell::RefCell;

use callgate_model::{Arena, Scratch};
use foldhash::HashMap;

use crate::call::{Input, Tool};
use crate::condition::{Truth, Why};
use crate::request::Principal;

/// The call that rules are tried on. What lives for `'s` is dropped once the rulings are made.
pub(crate) struct Facts<'a, 's> {
    pub scratch: Scratch<'s>,
    /// The call's own, which keeps the words of a doubt.
    pub arena: &'a Arena,
    pub tool: &'a Tool<'a>,
    pub(super) input: Input<'a>,
    pub(super) principal: Option<&'a Principal>,
    /// By the address of each test of the input, so that a call with many actions pays for it once.
    pub(super) remembered: RefCell<HashMap<usize, Truth<Why<'a>>>>,
}

impl<'a, 's> Facts<'a, 's> {
    pub fn new(
        scratch: Scratch<'s>,
        arena: &'a Arena,
        tool: &'a Tool<'a>,
        input: Input<'a>,
        principal: Option<&'a Principal>,
    ) -> Self {
        let principal = principal.and_then(Principal::if_given);
        Self { scratch, arena, tool, input, principal, remembered: RefCell::default() }
    }
}
