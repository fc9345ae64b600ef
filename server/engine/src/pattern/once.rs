//! Compiles on the budget of the first call that needs it.

use std::sync::OnceLock;

use callgate_model::Budget;

/// What is in `slot`, compiled now if need be. What the budget could not pay for is not kept.
pub(crate) fn compile_once<'s, T>(
    slot: &'s OnceLock<T>,
    budget: &Budget,
    compile: impl FnOnce() -> T,
) -> Option<&'s T> {
    slot.get().or_else(|| {
        let compiled = compile();
        (!budget.is_empty()).then(|| slot.get_or_init(|| compiled))
    })
}
