//! What each name means at one place in a shader.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::compiler::front::typed::builtins;
use crate::compiler::front::typed::constants::Value;
use crate::compiler::front::typed::overloads::Signature;
use crate::compiler::front::typed::types::Type;
use crate::compiler::limits::OVERLOADS;
use crate::error::{Result, ensure};

#[derive(Clone, Default)]
pub(super) struct Symbol<'a> {
    pub(super) ty: Type<'a>,
    pub(super) is_type: bool,
    pub(super) value: Option<Value>,
    /// Whether its value is only the default of a specialisation constant, or follows from one.
    pub(super) is_specializable: bool,
    pub(super) is_output: bool,
    /// The token that declared it, if it is global.
    pub(super) global_at: Option<usize>,
}

#[derive(Default)]
pub(super) struct Scopes<'a> {
    /// The innermost last.
    symbols: FxHashMap<&'a str, Vec<Symbol<'a>>>,
    /// The names that each open scope declares. The global scope is not among them.
    open: Vec<Vec<&'a str>>,
    pub(super) blocks: FxHashSet<&'a str>,
    /// By each name that was declared or called: the shader's own functions, and then the built-in ones.
    functions: FxHashMap<&'a str, Rc<Vec<Signature<'a>>>>,
}

impl<'a> Scopes<'a> {
    pub(super) fn enter(&mut self) {
        self.open.push(Vec::new());
    }

    pub(super) fn leave(&mut self) {
        for name in self.open.pop().unwrap_or_default() {
            self.symbols.get_mut(name).and_then(Vec::pop);
        }
    }

    pub(super) fn is_global(&self) -> bool {
        self.open.is_empty()
    }

    pub(super) fn define(&mut self, name: &'a str, symbol: Symbol<'a>) {
        self.symbols.entry(name).or_default().push(symbol);
        self.open.last_mut().into_iter().for_each(|names| names.push(name));
    }

    pub(super) fn symbol(&self, name: &str) -> Option<&Symbol<'a>> {
        self.symbols.get(name)?.last()
    }

    pub(super) fn forms(&mut self, name: &'a str) -> &mut Rc<Vec<Signature<'a>>> {
        self.functions.entry(name).or_insert_with(|| builtins::signatures(name).into())
    }

    pub(super) fn declare_function(&mut self, name: &'a str, signature: Signature<'a>) -> Result<()> {
        let forms = Rc::make_mut(self.forms(name));
        let own = forms.partition_point(|form| form.since.is_none());
        if forms[..own].iter().all(|form| form.parameters != signature.parameters) {
            ensure!(own < OVERLOADS, Limit, "the function '{name}' has more than {OVERLOADS} overloads");
            forms.insert(own, signature);
        }
        Ok(())
    }
}
