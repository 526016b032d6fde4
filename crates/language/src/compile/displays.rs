//! Displays of tuples, lists, sets and dicts, and f-strings.

use ruff_python_ast::{self as ast, Expr, FStringPart, InterpolatedStringElement};

use super::Compiler;
use super::statements::MAX_ROW;
use crate::bytecode::{BuildKind, Op, Reg};
use crate::heap::Object;

impl Compiler<'_> {
    pub fn display(&mut self, kind: BuildKind, items: &[Expr], to: Reg) {
        if items.len() <= MAX_ROW && !items.iter().any(Expr::is_starred_expr) {
            let first = self.row(items);
            return self.emit(Op::Build { kind, to, first, count: items.len() as u16 });
        }
        let container = self.temporary();
        let growing = if kind == BuildKind::Set { kind } else { BuildKind::List };
        self.emit(Op::Build { kind: growing, to: container, first: 0, count: 0 });
        for item in items {
            self.at(item, |this| match item {
                Expr::Starred(star) => {
                    let more = this.computed(&star.value);
                    this.call_intrinsic("_extend", &[container, more], more);
                }
                _ => {
                    let item = this.operand(item);
                    this.emit(Op::Append { container, item });
                }
            });
        }
        if kind == BuildKind::Tuple { self.call_intrinsic("tuple", &[container], to) } else { self.copy(to, container) }
    }

    pub fn dict_display(&mut self, dict: &ast::ExprDict, to: Reg) {
        if 2 * dict.len() <= MAX_ROW && dict.iter_keys().all(|key| key.is_some()) {
            let first = self.row(dict.iter().flat_map(|item| item.key.iter().chain([&item.value])));
            return self.emit(Op::Build { kind: BuildKind::Dict, to, first, count: 2 * dict.len() as u16 });
        }
        let object = self.temporary();
        self.emit(Op::Build { kind: BuildKind::Dict, to: object, first: 0, count: 0 });
        for item in dict {
            self.at(item, |this| match (item.key.as_ref().map(|key| this.operand(key)), this.computed(&item.value)) {
                (Some(key), from) => this.emit(Op::SetItem { from, object, key }),
                (None, more) => this.call_intrinsic("_merge", &[object, more], more),
            });
        }
        self.copy(to, object);
    }

    pub fn formatted_text(&mut self, text: &ast::ExprFString, to: Reg) {
        let first = self.temporaries(0);
        for part in &text.value {
            match part {
                FStringPart::Literal(literal) => self.text_piece(&literal.value),
                FStringPart::FString(inner) => self.text_pieces(&inner.elements),
            }
        }
        self.join_pieces(first, to);
    }

    fn join_pieces(&mut self, first: Reg, to: Reg) {
        let count = self.temporaries(0) - first;
        if count == 1 { self.copy(to, first) } else { self.emit(Op::Build { kind: BuildKind::Text, to, first, count }) }
    }

    fn text_piece(&mut self, text: &str) {
        let text = self.text(text);
        self.scratch_constant(text);
    }

    /// Computes each piece into the next register.
    fn text_pieces(&mut self, pieces: &[InterpolatedStringElement]) {
        for piece in pieces {
            let field = match piece {
                InterpolatedStringElement::Literal(literal) => {
                    self.text_piece(&literal.value);
                    continue;
                }
                InterpolatedStringElement::Interpolation(field) => field,
            };
            let mut conversion = field.conversion.to_byte().unwrap_or(0);
            if let Some(debug) = &field.debug_text {
                self.text_piece(debug.as_str());
                if conversion == 0 && field.format_spec.is_none() {
                    conversion = b'r';
                }
            }
            let to = self.temporary();
            self.at(field, |this| {
                let (from, spec) = (this.operand(&field.expression), this.temporary());
                match &field.format_spec {
                    Some(written) => {
                        this.text_pieces(&written.elements);
                        this.join_pieces(spec + 1, spec);
                    }
                    None => this.load_constant(spec, Object::None),
                }
                this.emit(Op::Format { conversion, to, from, spec });
            });
        }
    }
}
