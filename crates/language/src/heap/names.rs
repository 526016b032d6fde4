//! Names of attributes. Each is a text that the heap holds once, so two are compared by their places.

use super::{Object, Ref, class};
use crate::operator::Operator;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name(pub u32);

impl Name {
    pub fn at(self) -> Ref {
        Ref(self.0.into())
    }

    pub fn object(self) -> Object {
        Object::Str(self.at())
    }

    /// Each ASCII character has a place too, so that a loop over text makes no objects.
    pub fn of_char(char: char) -> Option<Self> {
        char.is_ascii()
            .then(|| Self((class::TABLE.len() + FIXED.len() + 3 * Operator::ALL.len()) as u32 + u32::from(char)))
    }

    /// The names of an operator's methods: the plain one, the reflected one, and the one that works in place.
    pub fn of_operator(operator: Operator) -> [Self; 3] {
        let first = (class::TABLE.len() + FIXED.len()) as u32 + 3 * operator as u32;
        [Self(first), Self(first + 1), Self(first + 2)]
    }
}

/// The texts of the names that have fixed places, in the order of those places.
pub fn fixed() -> impl Iterator<Item = String> {
    let methods = |operator: Operator| ["", "r", "i"].map(|prefix| format!("__{prefix}{}__", operator.method()));
    FIXED
        .iter()
        .map(|name| (*name).to_owned())
        .chain(Operator::ALL.into_iter().flat_map(methods))
        .chain((0..128u8).map(|byte| char::from(byte).into()))
}

macro_rules! names {
    ($($constant:ident $text:literal)*) => {
        #[expect(non_camel_case_types, clippy::upper_case_acronyms, reason = "the variants only number the constants")]
        enum NamePosition { $($constant),* }
        $(pub const $constant: Name = Name(class::TABLE.len() as u32 + NamePosition::$constant as u32);)*
        const FIXED: &[&str] = &[$($text),*];
    };
}

names! {
    INIT "__init__" NEW "__new__" CALL "__call__" CLASS "__class__" DICT "__dict__" SLOTS "__slots__"
    NAME "__name__" QUALNAME "__qualname__" MODULE "__module__" DOC "__doc__"
    GETATTR "__getattr__" GETATTRIBUTE "__getattribute__" SETATTR "__setattr__" DELATTR "__delattr__"
    GET "__get__" SET "__set__" DELETE "__delete__" SET_NAME "__set_name__" FUNC "__func__"
    INIT_SUBCLASS "__init_subclass__" CLASS_GETITEM "__class_getitem__" MRO_ENTRIES "__mro_entries__"
    INSTANCECHECK "__instancecheck__" SUBCLASSCHECK "__subclasscheck__" BUILD "__build__"
    LT "__lt__" LE "__le__" EQ "__eq__" NE "__ne__" GT "__gt__" GE "__ge__" HASH "__hash__" BOOL "__bool__"
    NEG "__neg__" POS "__pos__" INVERT "__invert__" ABS "__abs__" ROUND "__round__"
    INDEX "__index__" INT "__int__" FLOAT "__float__" TRUNC "__trunc__" FLOOR "__floor__" CEIL "__ceil__"
    LEN "__len__" GETITEM "__getitem__" SETITEM "__setitem__" DELITEM "__delitem__" MISSING "__missing__"
    CONTAINS "__contains__" ITER "__iter__" NEXT "__next__" REVERSED "__reversed__"
    REPR "__repr__" STR "__str__" FORMAT "__format__" ENTER "__enter__" EXIT "__exit__"
    CAUSE "__cause__" CONTEXT "__context__" SUPPRESS_CONTEXT "__suppress_context__" MATCH_ARGS "__match_args__"
    ARGS "args" KEYS "keys" VALUE "value" SEND "send" THROW "throw" CLOSE "close" FGET "fget"
    CLASS_CELL "__classcell__" METACLASS "metaclass"
    ITEM_INDEX "_item_index_" FIELDS "_fields" MEMBER_NAME "_name_" MEMBER_VALUE "_value_" DEFAULT_FACTORY "default_factory"
}
