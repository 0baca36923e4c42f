//! Finds which file of a crate uses which, by following each path to where its item is defined.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Attribute, ItemMod, ItemUse, UseTree, Visibility};

/// The names of a path, or of a module from the crate's root.
type Names = Vec<String>;

/// Longer chains of imports are circles, as in `use rayon::rayon`.
const MAX_HOPS: usize = 8;

#[derive(Default)]
pub struct Uses {
    pub files: BTreeSet<PathBuf>,
    /// The first names of the paths that lead out of the crate.
    pub crates: BTreeSet<String>,
}

/// By file, from `src`. Unit tests are left out, and so is a module's re-export of its own parts.
pub fn of_crate(read: impl Fn(&Path) -> Option<String>) -> BTreeMap<PathBuf, Uses> {
    let mut parser = Parser { read: &read, modules: BTreeMap::new(), current: Names::new() };
    parser.parse_file("lib.rs".into(), &read(Path::new("lib.rs")).expect("a crate has a root"));
    let (tree, mut all) = (Tree(parser.modules), BTreeMap::<_, Uses>::new());
    for (name, module) in &tree.0 {
        let uses = all.entry(module.file.clone()).or_default();
        for (path, role) in &module.paths {
            match (tree.resolve(name, path, MAX_HOPS), role) {
                (Found::Outside, _) => uses.crates.extend(path.first().cloned()),
                // A variable may have a module's name.
                (Found::Module(_), Role::Code) => {}
                (Found::Module(owner) | Found::Item(owner), Role::Export) if owner.starts_with(name) => {}
                (Found::Module(owner) | Found::Item(owner), _) => _ = uses.files.insert(tree.0[&owner].file.clone()),
            }
        }
    }
    all
}

#[derive(Clone, Copy)]
enum Role {
    Import,
    Export,
    Code,
}

#[derive(Default)]
struct Module {
    file: PathBuf,
    imports: BTreeMap<String, Names>,
    globs: Vec<Names>,
    paths: Vec<(Names, Role)>,
}

enum Found {
    Module(Names),
    /// Something that this module defines.
    Item(Names),
    Outside,
}

struct Tree(BTreeMap<Names, Module>);

impl Tree {
    fn resolve(&self, from: &Names, path: &[String], hops: usize) -> Found {
        let mut found = Found::Module(from.clone());
        for (index, name) in path.iter().enumerate() {
            let Found::Module(module) = found else { break };
            found = match name.as_str() {
                "crate" => Found::Module(Names::new()),
                "self" => Found::Module(module),
                "super" => Found::Module(module[..module.len() - 1].to_vec()),
                _ => self.look_up(&module, name, hops).unwrap_or(if index == 0 {
                    Found::Outside
                } else {
                    Found::Item(module)
                }),
            };
        }
        found
    }

    /// `None` unless the name is a child of the module, or was imported into it.
    fn look_up(&self, within: &Names, name: &str, hops: usize) -> Option<Found> {
        let (child, module, hops) = ([&within[..], &[name.into()]].concat(), &self.0[within], hops.checked_sub(1)?);
        if self.0.contains_key(&child) {
            return Some(Found::Module(child));
        }
        let through_glob = |glob: &Names| match self.resolve(within, glob, hops.min(2)) {
            Found::Module(source) => self.look_up(&source, name, hops),
            _ => None,
        };
        let imported = module.imports.get(name).map(|path| self.resolve(within, path, hops));
        imported.or_else(|| module.globs.iter().find_map(through_glob))
    }
}

struct Parser<'a> {
    read: &'a dyn Fn(&Path) -> Option<String>,
    modules: BTreeMap<Names, Module>,
    current: Names,
}

impl Parser<'_> {
    fn module(&mut self) -> &mut Module {
        self.modules.entry(self.current.clone()).or_default()
    }

    fn parse_file(&mut self, file: PathBuf, text: &str) {
        let syntax = syn::parse_file(text).unwrap_or_else(|cause| panic!("{}: {cause}", file.display()));
        self.module().file = file;
        self.visit_file(&syntax);
    }

    fn add_use(&mut self, tree: &UseTree, mut path: Names, role: Role) {
        let (last, alias) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.add_use(&step.tree, path, role);
            }
            UseTree::Group(group) => return group.items.iter().for_each(|item| self.add_use(item, path.clone(), role)),
            UseTree::Glob(_) => {
                self.module().globs.push(path.clone());
                return self.module().paths.push((path, role));
            }
            UseTree::Name(leaf) => (&leaf.ident, None),
            UseTree::Rename(leaf) => (&leaf.ident, Some(leaf.rename.to_string())),
        };
        path.extend((last != "self").then(|| last.to_string()));
        self.module().imports.insert(alias.unwrap_or_else(|| path[path.len() - 1].clone()), path.clone());
        self.module().paths.push((path, role));
    }

    /// A macro's arguments have no grammar, so this takes each run of names that `::` joins.
    fn add_tokens(&mut self, tokens: TokenStream) {
        let (mut path, mut colons) = (Names::new(), 0);
        for token in tokens {
            if let TokenTree::Punct(mark) = &token
                && mark.as_char() == ':'
            {
                colons += 1;
                continue;
            }
            if std::mem::take(&mut colons) != 2 {
                self.module().paths.push((std::mem::take(&mut path), Role::Code));
            }
            match token {
                TokenTree::Ident(name) => path.push(name.to_string()),
                TokenTree::Group(group) => self.add_tokens(group.stream()),
                _ => {}
            }
        }
        self.module().paths.push((path, Role::Code));
    }
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    let is_test = |attribute: &Attribute| attribute.parse_args::<syn::Ident>().is_ok_and(|word| word == "test");
    attributes.iter().any(|attribute| attribute.path().is_ident("cfg") && is_test(attribute))
}

impl Visit<'_> for Parser<'_> {
    fn visit_item_mod(&mut self, item: &ItemMod) {
        if is_for_tests(&item.attrs) {
            return;
        }
        let outer_file = self.module().file.clone();
        self.current.push(item.ident.to_string());
        if item.content.is_some() {
            self.module().file = outer_file;
            visit::visit_item_mod(self, item);
        } else {
            let stem: PathBuf = self.current.iter().collect();
            let with_text = |file: PathBuf| (self.read)(&file).map(|text| (file, text));
            let found = [stem.with_extension("rs"), stem.join("mod.rs")].into_iter().find_map(with_text);
            let (file, text) = found.unwrap_or_else(|| panic!("no file has the module {}", stem.display()));
            self.parse_file(file, &text);
        }
        self.current.pop();
    }

    fn visit_item_use(&mut self, item: &ItemUse) {
        if !is_for_tests(&item.attrs) {
            let role = if matches!(item.vis, Visibility::Inherited) { Role::Import } else { Role::Export };
            self.add_use(&item.tree, Names::new(), role);
        }
    }

    /// This also sees the type of each `impl` block.
    fn visit_path(&mut self, path: &syn::Path) {
        self.module().paths.push((path.segments.iter().map(|segment| segment.ident.to_string()).collect(), Role::Code));
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        self.add_tokens(call.tokens.clone());
    }
}

#[test]
fn every_way_to_name_an_item_leads_to_its_file() {
    let files = BTreeMap::from([
        ("lib.rs", "mod a; mod user; mod other; pub use a::Exported;"),
        ("a/mod.rs", "mod b; mod c; pub use self::b::{B as Exported}; pub struct Own;"),
        ("a/b.rs", "pub struct B; impl super::Own {} #[cfg(test)] mod tests { use crate::other::f; }"),
        ("a/c.rs", "use super::*; fn f(_: Exported) { glow::g() }"),
        ("user.rs", "use crate::Exported; mod inner { fn f() { assert!(super::super::other::f()) } }"),
        ("other.rs", "pub fn f() {}"),
    ]);
    let all = of_crate(|file| files.get(file.to_str()?).map(|&text| text.into()));
    let used_by = |file: &str| Vec::from_iter(all[Path::new(file)].files.iter().map(|used| used.to_str().unwrap()));
    assert_eq!(
        ["lib.rs", "a/mod.rs", "a/b.rs", "a/c.rs", "user.rs"].map(used_by),
        [&[][..], &[], &["a/mod.rs"], &["a/b.rs", "a/mod.rs"], &["a/b.rs", "other.rs"]]
    );
    assert!(all[Path::new("a/c.rs")].crates.contains("glow"));
}
