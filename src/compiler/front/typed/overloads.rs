//! Which function a call means.

use super::types::{Conversions, Type};

#[derive(Clone, PartialEq)]
pub(super) struct Parameter<'a> {
    pub(super) ty: Type<'a>,
    pub(super) is_written: bool,
}

#[derive(Clone)]
pub(super) struct Signature<'a> {
    /// The desktop version that brought a built-in function. `None` for one of the shader's own.
    pub(super) since: Option<u32>,
    /// Whether it is one of those that are put before the shader, for its samplers of doubles.
    pub(super) is_of_prelude: bool,
    pub(super) result: Type<'a>,
    pub(super) parameters: Vec<Parameter<'a>>,
}

impl Signature<'_> {
    pub(super) fn costs(&self, arguments: &[Type<'_>], conversions: Conversions) -> Option<Vec<u8>> {
        let cost = |(Parameter { ty, is_written }, argument): (&Parameter<'_>, _)| match is_written {
            true => conversions.cost(ty, argument).filter(|&cost| cost == 0 || self.since.is_none()),
            false => conversions.cost(argument, ty),
        };
        (self.parameters.len() == arguments.len()).then(|| self.parameters.iter().zip(arguments).map(cost).collect())?
    }

    /// Whether it takes the arguments, as far as their types and its own are known.
    pub(super) fn may_take(&self, arguments: &[Type<'_>]) -> bool {
        let may_fit = |(Parameter { ty, .. }, argument): (&Parameter<'_>, &Type<'_>)| {
            !ty.is_known() || !argument.is_known() || Conversions::All.cost(argument, ty).is_some()
        };
        self.parameters.len() == arguments.len() && self.parameters.iter().zip(arguments).all(may_fit)
    }
}

/// The first candidate that no other beats on any argument.
pub(super) fn best<'s, 'a>(
    candidates: impl Iterator<Item = &'s Signature<'a>>,
    arguments: &[Type<'_>],
    conversions: Conversions,
) -> Option<&'s Signature<'a>> {
    let fitting: Vec<_> = candidates.filter_map(|it| Some((it, it.costs(arguments, conversions)?))).collect();
    let (cheapest, least) = fitting.iter().min_by_key(|(_, costs)| costs)?;
    fitting.iter().all(|(_, costs)| least.iter().zip(costs).all(|(least, cost)| least <= cost)).then_some(cheapest)
}
