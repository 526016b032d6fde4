//! A condition on a processor, as a Python expression over its locals.

use std::collections::BTreeMap;
use std::sync::PoisonError;

use superstep_base::{Error, Result};
use superstep_engine::Context;
use superstep_language::{Access, Fallible, Module, Object, SyntaxTree};

use super::bsp::{BSP, BspHost};
use super::{ProcessorMemory, ScriptProcessor, SharedText};
use crate::{Script, explain};

/// By their texts: a module, its function, and the program's locals that this takes after `bsp`.
pub(super) type CompiledConditions = BTreeMap<String, (Module, Object, Vec<String>)>;

fn compile(text: &SharedText, condition: &str) -> Fallible<(Module, Object, Vec<String>)> {
    let (facts, module) = (text.script.facts(), &text.script.loaded.module);
    let is_local = |name: &String| {
        let is_written = facts.names.iter().any(|it| it.name == *name && it.access == Access::Written);
        let is_parameter = facts.functions.iter().any(|function| function.parameters.contains(name));
        name != "bsp" && module.global(name).is_none() && (is_written || is_parameter)
    };
    let used = SyntaxTree::parse("condition", condition.trim())?.facts().names;
    let is_bound_here = |name: &String| used.iter().any(|it| it.name == *name && it.access == Access::Written);
    let mut locals: Vec<_> =
        used.iter().map(|it| it.name.clone()).filter(|it| is_local(it) && !is_bound_here(it)).collect();
    locals.sort();
    locals.dedup();
    let parameters: Vec<&str> = ["bsp"].into_iter().chain(locals.iter().map(String::as_str)).collect();
    let (module, function) = module.with_expression("condition", condition, &parameters)?;
    Ok((module, function, locals))
}

/// False while a local that the condition reads has no value.
pub(super) fn holds(processor: &ScriptProcessor, condition: &str, context: &Context<'_>) -> Result<bool> {
    if condition.trim().is_empty() {
        return Err(Error::input("the condition is empty").hint("Write one like `bsp.pid == 2`.".to_owned()));
    }
    let test = || {
        let ScriptProcessor { text, machine: own, memory } = processor;
        let mut compiled = text.conditions.lock().unwrap_or_else(PoisonError::into_inner);
        if !compiled.contains_key(condition) {
            compiled.insert(condition.to_owned(), compile(text, condition)?);
        }
        let (module, function, locals) = &compiled[condition];
        let (mut own, mut machine, mut arguments) = (own.clone(), module.machine(), vec![BSP.into()]);
        for name in locals {
            let Some(object) = own.variable(name) else { return Ok(false) };
            arguments.push(match object {
                Object::Host(_) => object,
                _ => machine.to_object(&own.to_value(object)?)?,
            });
        }
        let mut memory = ProcessorMemory { pid: memory.pid, ..ProcessorMemory::default() };
        let result = machine.call(&mut BspHost::new(text, &mut memory, context, None), *function, &arguments)?;
        machine.is_true(result)
    };
    test().map_err(|failure| Script::in_condition(explain::plain(failure)))
}
