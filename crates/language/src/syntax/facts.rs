//! What a text defines and uses, and where: plain data for the debugger and for lints.

/// Lines count from 1, and columns are as a [`Failure`](crate::Failure) has them. Indices point into these lists.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SyntaxFacts {
    pub functions: Vec<FunctionDefinition>,
    /// In the order of the text, so a statement comes before those inside it.
    pub statements: Vec<Statement>,
    pub attributes: Vec<AttributeUse>,
    pub names: Vec<NameUse>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FunctionDefinition {
    pub name: String,
    /// The line of `def`, and the columns of the name there.
    pub line: usize,
    pub columns: (usize, usize),
    pub last_line: usize,
    /// Those that can be given by position.
    pub parameters: Vec<String>,
    /// Whether it is outside every function and class.
    pub is_top_level: bool,
    /// Whether it has a `return` with a value.
    pub returns_value: bool,
    pub is_generator: bool,
    pub statement: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StatementKind {
    Def,
    Class,
    /// An `if`, or an `elif`, which counts as a statement inside the test before it.
    If,
    Loop,
    Match,
    Try,
    With,
    Assign,
    Return,
    Raise,
    Break,
    Continue,
    /// A comparison whose answer is thrown away.
    Comparison,
    /// Text on its own, which does not run.
    Docstring,
    Expression,
    Other,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Statement {
    pub kind: StatementKind,
    /// The line that the line hook reports for it.
    pub line: usize,
    pub columns: (usize, usize),
    /// With its body, and with any `elif` and `else`.
    pub last_line: usize,
    /// The statement whose body holds this one.
    pub parent: Option<usize>,
    /// The innermost function whose body holds this one.
    pub function: Option<usize>,
}

/// What is done with a variable or an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Access {
    Read,
    /// Assigned, defined or deleted. `x += 1` is both read and written.
    Written,
    Called,
    /// Only its truth is asked, by an `if` or a `while`.
    Tested,
    /// Searched with `in`.
    Searched,
    /// Named as a statement of its own, to no effect.
    Discarded,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AttributeUse {
    pub name: String,
    /// The variable before the dot, if it is a plain one.
    pub receiver: Option<String>,
    pub access: Access,
    pub line: usize,
    pub columns: (usize, usize),
    pub statement: usize,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NameUse {
    pub name: String,
    pub access: Access,
    pub line: usize,
    pub columns: (usize, usize),
    pub statement: usize,
}

impl SyntaxFacts {
    /// The last top-level function with this name.
    pub fn function(&self, name: &str) -> Option<&FunctionDefinition> {
        self.functions.iter().rfind(|function| function.is_top_level && function.name == name)
    }

    /// The first statement that starts on this line.
    pub fn statement_on(&self, line: usize) -> Option<&Statement> {
        self.statements
            .get(self.statements.partition_point(|statement| statement.line < line))
            .filter(|s| s.line == line)
    }
}
