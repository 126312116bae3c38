// Emscripten makes every C++ call that may throw through a JavaScript function, invoke_<signature>,
// which holds the try block. Those crossings take more than half of solc's time. This file adds the
// same functions to solc's own module, and has its code call them instead:
//
//   (func (param $index i32) (param ...) (local $saved i32)
//     (local.set $saved (global.get $stackPointer))
//     (try (return (call_indirect ... $index))
//       (catch_all (global.set $stackPointer $saved) (call $setThrew 1 0)))
//     (i32.const 0))

/**
 * @typedef {object} Runtime What a module's script knows of it, since the module's own names are minified.
 * @property {WebAssembly.Imports} imports
 * @property {number} stackSave The index of that function.
 * @property {number} setThrew The index of that function.
 * @property {(name: string) => number} exported Gives the index of another.
 */

/** @type {(type: FunctionType, call: number[], stackPointer: number, setThrew: number) => Buffer} */
function trampolineBody({ parameters, results }, call, stackPointer, setThrew) {
  const saved = parameters.length;
  return Buffer.from([
    1, 1, valueTypes.i32,
    opcodes.globalGet, stackPointer, opcodes.localSet, saved,
    opcodes.try, valueTypes.none,
    ...call, opcodes.return,
    opcodes.catchAll,
    opcodes.localGet, saved, opcodes.globalSet, stackPointer,
    opcodes.i32Const, 1, opcodes.i32Const, 0, opcodes.call, ...unsigned(setThrew),
    opcodes.end,
    ...(results.length > 0 ? [opcodes.i32Const, 0] : []),
    opcodes.end,
  ]);
}

// stackPointerOf returns the global that stackSave reads, which is all that it does.
/** @type {(stackSave: Buffer) => number} */
function stackPointerOf(stackSave) {
  const stackPointer = stackSave[2];
  if (!stackSave.equals(Buffer.from([0, opcodes.globalGet, stackPointer, opcodes.end]))) {
    throw new Error("the stack pointer is not a global");
  }
  return stackPointer;
}

// callLike returns the instructions that make the same call as an import, or none if that is to stay in JavaScript,
// as all but the invoke functions do, and the rare ones with a 64-bit integer ("j") or a float.
/** @type {(imported: unknown, type: FunctionType, types: FunctionType[], runtime: Runtime) => number[] | undefined} */
function callLike(imported, { parameters, results }, types, runtime) {
  const signature = typeof imported === "function" && /^invoke_([vi]i*)$/.exec(imported.name)?.[1];
  if (!signature) {
    return undefined;
  }
  const [index, ...forwarded] = Array.from(parameters, (_, local) => [opcodes.localGet, local]);
  // Older builds do not index their table directly, but through one dynCall export for each signature.
  if (String(imported).includes("dynCall")) {
    return [...index, ...forwarded.flat(), opcodes.call, ...unsigned(runtime.exported("dynCall_" + signature))];
  }
  const callee = types.findIndex((other) => other.parameters.equals(parameters.subarray(1)) && other.results.equals(results));
  return callee < 0 ? undefined : [...forwarded.flat(), ...index, opcodes.callIndirect, ...unsigned(callee), 0];
}

// addTrampolines appends the new functions, so that no index changes.
/** @type {(binary: Buffer, runtime: Runtime) => Buffer} */
function addTrampolines(binary, runtime) {
  const sections = readSections(binary);
  /** @type {<T>(id: number, item: (reader: Reader) => T) => T[]} */
  const read = (id, item) => sections.flatMap((section) => (section.id === id ? new Reader(section.content).vector(item) : []));
  const types = read(sectionIds.types, readType);
  const imported = read(sectionIds.imports, readImport).flatMap(({ type, ...names }) => (type === undefined ? [] : { type, ...names }));
  const functions = read(sectionIds.functions, (reader) => reader.number());
  const bodies = read(sectionIds.code, (reader) => reader.sized());
  const stackPointer = stackPointerOf(bodies[runtime.stackSave - imported.length]);

  /** @type {Map<number, Buffer>} */
  const targets = new Map();
  for (const [index, { module, name, type }] of imported.entries()) {
    const call = callLike(runtime.imports[module][name], types[type], types, runtime);
    if (call) {
      targets.set(index, Buffer.from(unsigned(imported.length + functions.length)));
      functions.push(type);
      bodies.push(trampolineBody(types[type], call, stackPointer, runtime.setThrew));
    }
  }
  const own = bodies.length - targets.size;
  const replaced = {
    [sectionIds.functions]: counted(functions.length, [Buffer.from(functions.flatMap(unsigned))]),
    [sectionIds.code]: counted(bodies.length, bodies.map((body, index) => sized(index < own ? redirectCalls(body, targets) : body))),
  };
  const written = sections.flatMap(({ id, content }) => [Buffer.of(id), sized(replaced[id] ?? content)]);
  return Buffer.concat([binary.subarray(0, HEADER_LENGTH), ...written]);
}
