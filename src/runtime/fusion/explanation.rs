//! Says what a program's latest calls were fused with, or why they were not.

use super::sites::Shared;
use crate::id::ProgramId;
use crate::runtime::programs::FusionNote;

#[derive(Clone)]
pub(super) enum Note {
    /// With the reason.
    Alone(&'static str),
    /// It belonged to a site, and ran by itself.
    Apart(Shared),
    Fused(Shared),
}

impl Note {
    pub(super) const UNRELATED: Self =
        Self::Alone("no call beside it, of the same size, takes its result or gives it one");

    /// How much it says.
    pub(super) fn weight(&self) -> u8 {
        match self {
            Self::Alone(_) => 0,
            Self::Apart(_) => 1,
            Self::Fused(_) => 2,
        }
    }

    pub(super) fn explain(&self, program: ProgramId) -> FusionNote {
        let (site, was_fused) = match self {
            Self::Alone(reason) => {
                return FusionNote { text: format!("not fused: {reason}\n"), is_settled: true, shader: None };
            }
            Self::Apart(site) => (site.borrow(), false),
            Self::Fused(site) => (site.borrow(), true),
        };
        let (search, chain) = (&site.search, site.chain());
        let best = search.best.as_ref().filter(|_| was_fused);
        let line = match (best, &search.obstacle) {
            (Some(best), _) => {
                let (mut others, shader) = (site.programs.clone(), &best.executable.shader);
                others.remove(others.iter().position(|&other| other == program).expect("it is one of them"));
                others.sort_unstable_by_key(|other| other.0);
                others.dedup();
                let partners = others.iter().map(|other| format!("program {}", other.0));
                let partners =
                    partners.chain(chain.repeats().then(|| format!("its repeats, {} turns a launch", best.turns)));
                let partners: Vec<_> = partners.chain(chain.fold.map(|_| "the reduction after it".into())).collect();
                let is_inline = shader.overlap.as_ref().is_some_and(|overlap| overlap.is_open());
                format!(
                    "fused with {}: {}, {}",
                    partners.join(", "),
                    if is_inline { "inline" } else { "tiles" },
                    shader.variant
                )
            }
            (None, Some(obstacle)) => format!("not fused: {}", obstacle.reason),
            (None, None) if search.best.is_some() => {
                "not fused: it ran before the calls that it belongs with came, or was left over".into()
            }
            (None, None) => "not fused: these calls have not yet run long enough to repay a compile".into(),
        };
        let shader = best.map(|best| best.executable.clone());
        FusionNote { text: format!("{line}\n{}", search.history), is_settled: search.is_settled(), shader }
    }
}
