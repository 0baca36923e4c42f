//! The tree as text. Values and slots are numbered in the order in which they appear.

use std::fmt::Write;

use rspirv::spirv::Op;
use rustc_hash::FxHashMap;

use super::tree::{Inst, Kind, Stmt};
use crate::compiler::spirv::{Id, Module, Number, Type};

/// What the tree itself has no words for.
#[derive(Default)]
pub(crate) struct Legend {
    /// By index.
    pub(crate) inputs: Vec<String>,
    pub(crate) slots: FxHashMap<Id, String>,
    /// A remark for each loop, in order.
    pub(crate) loops: Vec<String>,
}

pub(crate) fn print(block: &[Stmt], module: &Module, legend: &Legend) -> String {
    let mut printer = Printer { module, legend, numbers: FxHashMap::default(), loops: 0, text: String::new() };
    printer.block(block, 0);
    printer.text
}

struct Printer<'a> {
    module: &'a Module,
    legend: &'a Legend,
    numbers: FxHashMap<Id, usize>,
    loops: usize,
    text: String,
}

impl Printer<'_> {
    fn line(&mut self, depth: usize, line: &str) {
        let _infallible = writeln!(self.text, "{:1$}{line}", "", 4 * depth);
    }

    fn block(&mut self, block: &[Stmt], depth: usize) {
        for stmt in block {
            let line = match stmt {
                Stmt::Let(0, inst) => self.instruction(inst),
                Stmt::Let(id, inst) => {
                    format!("{}: {} = {}", self.value(*id), self.type_name(inst.ty), self.instruction(inst))
                }
                Stmt::Get(id, slot) => format!("{} = {}", self.value(*id), self.slot(*slot)),
                Stmt::Set(slot, value) => format!("{} <- {}", self.slot(*slot), self.value(*value)),
                Stmt::If(condition, then, otherwise) => {
                    let (word, arms) =
                        if then.is_empty() { ("unless", [otherwise, then]) } else { ("if", [then, otherwise]) };
                    let head = format!("{word} {} {{", self.value(*condition));
                    for (head, arm) in [&head, "} else {"]
                        .into_iter()
                        .zip(arms)
                        .filter(|(head, arm)| !arm.is_empty() || !head.starts_with('}'))
                    {
                        self.line(depth, head);
                        self.block(arm, depth + 1);
                    }
                    "}".into()
                }
                Stmt::Loop(body) => {
                    let remark =
                        self.legend.loops.get(self.loops).map_or(String::new(), |remark| format!("  // {remark}"));
                    self.loops += 1;
                    self.line(depth, &format!("loop {{{remark}"));
                    self.block(body, depth + 1);
                    "}".into()
                }
                Stmt::Break => "break".into(),
            };
            self.line(depth, &line);
        }
    }

    fn number(&mut self, id: Id) -> usize {
        let next = self.numbers.len() + 1;
        *self.numbers.entry(id).or_insert(next)
    }

    fn slot(&mut self, slot: Id) -> String {
        self.legend.slots.get(&slot).map(|name| format!("${name}")).unwrap_or_else(|| format!("${}", self.number(slot)))
    }

    fn value(&mut self, id: Id) -> String {
        let Some(global) = self.module.global(id) else { return format!("%{}", self.number(id)) };
        let number = self.module.shape(self.module.type_of(id)).map(|shape| shape.0);
        match (self.module.constant_bits(id), number, self.module.constant_parts(id)) {
            (Some(bits), Some(Number::Float), _) => format!("{:?}", f32::from_bits(bits)),
            (Some(bits), Some(Number::Int), _) => (bits as i32).to_string(),
            (Some(bits), Some(Number::Bool), _) => (bits != 0).to_string(),
            (Some(bits), ..) => format!("{bits}u"),
            (.., Some(parts)) => format!("({})", self.list(&parts)),
            _ if global.class.opcode == Op::ConstantNull => "zeros".into(),
            // A SPIR-V module may have any text for a name.
            _ if let Some(name) = self.module.name(id, None) => format!("@{}", name.escape_debug()),
            _ => format!("@{}", self.number(id)),
        }
    }

    fn list(&mut self, values: &[Id]) -> String {
        values.iter().map(|&value| self.value(value)).collect::<Vec<_>>().join(", ")
    }

    fn type_name(&self, ty: Id) -> String {
        match (self.module.shape(ty), self.module.describe(ty)) {
            (Some((number, rows, columns)), _) => number.glsl_name(rows, columns),
            (_, Type::Pointer { pointee, .. }) => format!("&{}", self.type_name(pointee)),
            (_, Type::Array { element, length }) => {
                format!("{}[{}]", self.type_name(element), length.map_or(String::new(), |length| length.to_string()))
            }
            (_, Type::Struct(_)) => "struct".into(),
            _ => "image".into(),
        }
    }

    fn instruction(&mut self, inst: &Inst) -> String {
        let input = |index: usize| self.legend.inputs.get(index).cloned().unwrap_or_else(|| format!("input{index}"));
        let name = match inst.kind {
            Kind::Core(op) => format!("{op:?}"),
            Kind::Glsl(op) => format!("{op:?}"),
            Kind::Cell(axis) => format!("Cell.{}", ["x", "y", "z"][axis]),
            Kind::Parameter(parameter) => format!("{parameter:?}"),
            Kind::Read { input: index, edge, .. } => format!("Read {} ({edge:?}) at", input(index)),
            Kind::Texel { input: index, axes } => {
                let offsets: Vec<_> = axes[..inst.args.len()].iter().map(|axis| format!("{:+}", axis.offset)).collect();
                format!("Texel {} ({}) from", input(index), offsets.join(", "))
            }
            Kind::Write { output, .. } => format!("Write output{output}"),
            other => format!("{other:?}"),
        };
        let literals = inst.literals.iter().map(|literal| format!(" #{literal}")).collect::<String>();
        let precise = if inst.precise { "precise " } else { "" };
        format!("{precise}{name} {}{literals}", self.list(&inst.args)).trim_end().into()
    }
}
