//! Binding the arguments of a call to a Python function's parameters.

use superstep_base::suggestion;

use crate::bytecode::Code;
use crate::internal::*;

fn plural(count: usize) -> &'static str {
    if count == 1 { "" } else { "s" }
}

impl VirtualMachine {
    /// Fills the parameters' registers, which start out missing. `keywords` names the last of the arguments.
    pub(super) fn bind(
        &mut self,
        function: Ref,
        arguments: &[Object],
        keywords: &[Name],
        registers: &mut [Object],
    ) -> Eval<()> {
        let (positional, named) = arguments.split_at(arguments.len() - keywords.len());
        let list = &self.code_of(function).parameters;
        let (count, has_rest, has_keywords) = (list.names.len(), list.has_rest, list.has_keywords);
        let direct = positional.len().min(list.positional);
        registers[..direct].copy_from_slice(&positional[..direct]);
        if has_rest {
            self.work(positional.len())?;
            registers[count] = self.heap.new_tuple(&positional[direct..]);
        }
        let others = has_keywords.then(|| self.heap.new_table(HashTable::default()));
        if let Some(others) = others {
            registers[count + usize::from(has_rest)] = Dict(others);
        }
        for (keyword, value) in keywords.iter().zip(named) {
            let list = &self.code_of(function).parameters;
            let index = (list.positional_only..count).find(|index| list.names[*index] == *keyword);
            match (index, others) {
                (Some(index), _) if registers[index].is_missing() => registers[index] = *value,
                (None, Some(others)) => self.table_set(others, keyword.object(), *value)?,
                _ => return Err(self.wrong_keyword(function, *keyword, index.is_some())),
            }
        }
        let code = self.code_of(function);
        if direct < positional.len() && !has_rest {
            let message = too_many(code, positional.len());
            return Err(self.raise(TYPE_ERROR, &message));
        }
        for (index, default) in code.parameters.defaults.iter().zip(&self.heap.function(function).captured) {
            let register = &mut registers[usize::from(*index)];
            *register = register.given().unwrap_or(*default);
        }
        if registers[direct..count].iter().any(|register| register.is_missing()) {
            return Err(self.too_few(function, registers));
        }
        Ok(())
    }

    #[cold]
    fn wrong_keyword(&mut self, function: Ref, keyword: Name, is_repeated: bool) -> Raised {
        let (code, text) = (self.code_of(function), self.heap.name(keyword));
        let (problem, hint) = if is_repeated {
            ("multiple values for argument", None)
        } else if code.parameters.names.contains(&keyword) {
            ("some positional-only arguments passed as keyword arguments:", None)
        } else {
            let known = code.parameters.names.iter().map(|name| self.heap.name(*name));
            ("an unexpected keyword argument", suggestion(text, known))
        };
        let message = format!("{}() got {problem} '{text}'", code.qualified);
        self.raise_with_hint(TYPE_ERROR, &message, hint)
    }

    #[cold]
    fn too_few(&mut self, function: Ref, registers: &[Object]) -> Raised {
        let code = self.code_of(function);
        let list = &code.parameters;
        let (kind, range) = match registers[..list.positional].contains(&Missing) {
            true => ("positional", 0..list.positional),
            false => ("keyword-only", list.positional..list.names.len()),
        };
        let absent = range.filter(|index| registers[*index].is_missing());
        let absent: Vec<String> = absent.map(|index| format!("'{}'", self.heap.name(list.names[index]))).collect();
        let names = match &absent[..] {
            [before @ .., last] if before.len() > 1 => format!("{}, and {last}", before.join(", ")),
            _ => absent.join(" and "),
        };
        let (name, count) = (&code.qualified, absent.len());
        let message = format!("{name}() missing {count} required {kind} argument{}: {names}", plural(count));
        self.raise(TYPE_ERROR, &message)
    }
}

fn too_many(code: &Code, given: usize) -> String {
    let most = code.parameters.positional;
    let optional = code.parameters.defaults.iter().filter(|index| usize::from(**index) < most).count();
    let wanted = match optional {
        0 => format!("{most} positional argument{}", plural(most)),
        _ => format!("from {} to {most} positional arguments", most - optional),
    };
    format!("{}() takes {wanted} but {given} {} given", code.qualified, if given == 1 { "was" } else { "were" })
}
