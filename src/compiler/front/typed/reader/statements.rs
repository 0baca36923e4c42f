//! Statements.

use super::Reader;
use super::cursor::Read;
use crate::compiler::limits::{NESTING, OPEN_STATEMENTS};
use crate::error::ensure;

impl Reader<'_> {
    pub(super) fn shader(&mut self) -> Read<()> {
        while !self.cursor.peek().is_empty() {
            self.cursor.outermost = self.cursor.at;
            // Only GLSL 4.60 allows a semicolon that ends nothing here, but drivers do in every version.
            match self.cursor.eat(";") {
                true => self.edits.replace(self.cursor.at - 1, ""),
                false => self.declaration(";")?,
            }
            if !self.comparisons.pending.is_empty() {
                self.edits.prefix(self.cursor.outermost, std::mem::take(&mut self.comparisons.pending));
            }
        }
        Ok(())
    }

    /// What follows an opening brace.
    pub(super) fn block(&mut self) -> Read<()> {
        self.scoped(|reader| {
            while !reader.cursor.eat("}") {
                reader.statement()?;
            }
            Ok(())
        })
    }

    fn statement(&mut self) -> Read<()> {
        self.depth += 1;
        ensure!(self.depth <= OPEN_STATEMENTS, Limit, "branches and loops are nested more than {NESTING} deep");
        self.cursor.skip_attributes();
        let keyword = self.cursor.peek();
        self.cursor.at += 1;
        match keyword {
            ";" => {}
            "{" => self.block()?,
            "if" => self.branches()?,
            "switch" => self.switch()?,
            "for" | "while" => self.scoped(|reader| {
                reader.cursor.expect("(")?;
                let ends: &[_] = if keyword == "for" { &[";", ";", ")"] } else { &[")"] };
                ends.iter().try_for_each(|end| reader.clause(end))?;
                reader.statement()
            })?,
            // What follows the body reads like a loop with an empty one.
            "do" => self.scoped(Self::statement).and_then(|()| self.statement())?,
            "case" => self.expression().and_then(|_| self.cursor.expect(":"))?,
            "default" => self.cursor.expect(":")?,
            "return" if self.cursor.eat(";") => {}
            "return" => {
                let value = self.expression()?;
                self.copy(&value)?;
                self.convert(value, &self.result.clone());
                self.cursor.expect(";")?;
            }
            _ => {
                self.cursor.at -= 1;
                self.clause(";")?;
            }
        }
        self.depth -= 1;
        Ok(())
    }

    /// A declaration, an expression or nothing, and the token that ends it.
    fn clause(&mut self, end: &str) -> Read<()> {
        if self.is_at_declaration() {
            return self.declaration(end);
        }
        if self.cursor.peek() != end {
            self.expression()?;
        }
        self.cursor.expect(end)
    }

    fn branches(&mut self) -> Read<()> {
        self.cursor.expect("(")?;
        self.clause(")")?;
        self.scoped(Self::statement)?;
        if self.cursor.eat("else") { self.scoped(Self::statement) } else { Ok(()) }
    }

    /// glslang takes a last label with only empty statements for a mistake, so each switch ends with a `break`.
    fn switch(&mut self) -> Read<()> {
        self.cursor.expect("(")?;
        self.clause(")")?;
        self.cursor.expect("{")?;
        self.block()?;
        if !matches!(self.cursor.tokens[..self.cursor.at], [.., "break", ";", "}"] | [.., ")", "{", "}"]) {
            self.edits.prefix(self.cursor.at - 1, "break;");
        }
        Ok(())
    }
}
