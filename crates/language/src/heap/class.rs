//! The built-in classes, which have the first places in the heap.

use super::Ref;

macro_rules! classes {
    ($($constant:ident $name:literal $base:ident)*) => {
        #[expect(non_camel_case_types, clippy::upper_case_acronyms, reason = "the variants only number the constants")]
        enum ClassPosition { $($constant),* }
        $(pub const $constant: Ref = Ref(ClassPosition::$constant as u64);)*
        /// Each class, with its name and its base.
        pub const TABLE: &[(Ref, &str, Ref)] = &[$(($constant, $name, $base)),*];
    };
}

classes! {
    OBJECT "object" OBJECT
    TYPE "type" OBJECT
    INT "int" OBJECT
    BOOL "bool" INT
    FLOAT "float" OBJECT
    STR "str" OBJECT
    LIST "list" OBJECT
    TUPLE "tuple" OBJECT
    DICT "dict" OBJECT
    SET "set" OBJECT
    FROZENSET "frozenset" OBJECT
    RANGE "range" OBJECT
    SLICE "slice" OBJECT
    ENUMERATE "enumerate" OBJECT
    ZIP "zip" OBJECT
    MAP "map" OBJECT
    FILTER "filter" OBJECT
    REVERSED "reversed" OBJECT
    SUPER "super" OBJECT
    PROPERTY "property" OBJECT
    CLASSMETHOD "classmethod" OBJECT
    STATICMETHOD "staticmethod" OBJECT

    DEQUE "deque" OBJECT
    NONE_TYPE "NoneType" OBJECT
    ELLIPSIS_TYPE "ellipsis" OBJECT
    NOT_IMPLEMENTED_TYPE "NotImplementedType" OBJECT
    DICT_KEYS "dict_keys" OBJECT
    DICT_VALUES "dict_values" OBJECT
    DICT_ITEMS "dict_items" OBJECT
    ITERATOR "iterator" OBJECT
    LIST_ITERATOR "list_iterator" OBJECT
    LIST_REVERSE_ITERATOR "list_reverseiterator" OBJECT
    TUPLE_ITERATOR "tuple_iterator" OBJECT
    STR_ITERATOR "str_ascii_iterator" OBJECT
    RANGE_ITERATOR "range_iterator" OBJECT
    SET_ITERATOR "set_iterator" OBJECT
    KEY_ITERATOR "dict_keyiterator" OBJECT
    VALUE_ITERATOR "dict_valueiterator" OBJECT
    ITEM_ITERATOR "dict_itemiterator" OBJECT
    GENERATOR "generator" OBJECT
    FUNCTION "function" OBJECT
    BUILTIN_FUNCTION "builtin_function_or_method" OBJECT
    METHOD "method" OBJECT
    MODULE "module" OBJECT

    BASE_EXCEPTION "BaseException" OBJECT
    GENERATOR_EXIT "GeneratorExit" BASE_EXCEPTION
    EXCEPTION "Exception" BASE_EXCEPTION
    ARITHMETIC_ERROR "ArithmeticError" EXCEPTION
    OVERFLOW_ERROR "OverflowError" ARITHMETIC_ERROR
    ZERO_DIVISION_ERROR "ZeroDivisionError" ARITHMETIC_ERROR
    ASSERTION_ERROR "AssertionError" EXCEPTION
    ATTRIBUTE_ERROR "AttributeError" EXCEPTION
    LOOKUP_ERROR "LookupError" EXCEPTION
    INDEX_ERROR "IndexError" LOOKUP_ERROR
    KEY_ERROR "KeyError" LOOKUP_ERROR
    NAME_ERROR "NameError" EXCEPTION
    UNBOUND_LOCAL_ERROR "UnboundLocalError" NAME_ERROR
    RUNTIME_ERROR "RuntimeError" EXCEPTION
    STOP_ITERATION "StopIteration" EXCEPTION
    TYPE_ERROR "TypeError" EXCEPTION
    VALUE_ERROR "ValueError" EXCEPTION
}

/// Whether programs know this built-in class by its name.
pub fn is_named(class: Ref) -> bool {
    !(DEQUE.0..BASE_EXCEPTION.0).contains(&class.0)
}

/// Whether the objects of this class are instances with fields, and not values of their own kind.
pub fn has_instances(class: Ref) -> bool {
    matches!(class, OBJECT | PROPERTY | CLASSMETHOD | STATICMETHOD) || class.0 >= BASE_EXCEPTION.0
}
