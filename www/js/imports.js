// Which modules, or which of a module's names, can be typed at a place in a program.

/** @typedef {Map<string, string[]>} Modules Each module that a program can import, with its names. */

/**
 * The module that a variable stands for.
 * @param {string} variable
 * @param {string} program
 */
function moduleOf(variable, program) {
  const imports = [...program.matchAll(/^[ \t]*import +(.*)/gm)].flatMap(([, list]) => list.split("#")[0].split(","));
  const found = imports.map((item) => item.trim().split(/ +as +/)).find((names) => names.at(-1) === variable);
  return found?.[0] ?? (variable === "math" ? variable : "");
}

/**
 * `undefined` if the place has nothing to do with modules.
 * @param {string} before The line, up to the start of a name.
 * @param {string} program
 * @param {Promise<Modules>} listing It is waited for only where it is needed.
 * @returns {Promise<string[] | undefined>}
 */
export async function moduleNamesAfter(before, program, listing) {
  const [first, second, third] = before.trim().split(/ +/);
  if (first !== "import" && first !== "from") {
    const variable = before.endsWith(".") && before.split(/[^\w.]/).at(-1);
    const module = variable && moduleOf(variable.slice(0, -1), program);
    return module ? (await listing).get(module) : undefined;
  }
  if (!/(^|\s)(import|from)\s+$|[,(]\s*$/.test(before)) return first === "from" && !third ? ["import"] : [];
  const modules = await listing;
  return first === "from" && second ? (modules.get(second) ?? []) : [...modules.keys()];
}
