// Emscripten makes every C++ call that may throw through a JavaScript function, invoke_<signature>,
// which holds the try block. Those crossings take half of solc's time. This file builds the same
// functions in WebAssembly:
//
//   (func (param $index i32) (param ...) (local $sp i32)
//     (local.set $sp (stackSave))
//     (try (return (call_indirect ... $index))
//       (catch_all (stackRestore $sp) (setThrew 1 0)))
//     (i32.const 0))

/**
 * @typedef {(...parameters: number[]) => number} Export
 * @typedef {object} Soljson Emscripten's Module. Which of the optional exports it has depends on the version.
 * @property {Uint8Array} HEAPU8
 * @property {(name: string, result: string, parameters: string[]) => (...parameters: number[]) => unknown} cwrap
 * @property {Export} _malloc
 * @property {Export} _free
 * @property {Export} [_solidity_alloc]
 * @property {Export} [_solidity_reset]
 * @property {Export} [_solidity_compile]
 * @property {Export} [_solidity_version]
 * @typedef {(soljson: Record<string, Export>, helpers: Export[]) => void} Connect
 */

const wasm = {
  i32: 0x7f, functionType: 0x60, functionReference: 0x70, noResult: 0x40,
  try: 0x06, end: 0x0b, return: 0x0f, callIndirect: 0x11, catchAll: 0x19, get: 0x20, set: 0x21, constant: 0x41,
};
const sections = { types: 1, functions: 3, tables: 4, exports: 7, code: 10 };

// The second table holds Emscripten's own functions, at these indices.
const helperSignatures = ["i", "vi", "vii"];
const [STACK_SAVE, STACK_RESTORE, SET_THREW] = helperSignatures.keys();

/** @type {(number: number) => number[]} */
function unsigned(number) {
  return number < 0x80 ? [number] : [(number & 0x7f) | 0x80, ...unsigned(number >>> 7)];
}

/** @type {(number: number) => number[]} */
function signed(number) {
  return [(number & 0x7f) | 0x80, number >>> 7];
}

/** @type {(items: (number | number[])[]) => number[]} */
function vector(items) {
  return [...unsigned(items.length), ...items.flat()];
}

// A signature's first letter is its result, "v" or "i", and each further one an i32 parameter.
/** @type {(signature: string) => number[]} */
function functionType(signature) {
  const parameters = Array(signature.length - 1).fill(wasm.i32);
  return [wasm.functionType, ...vector(parameters), ...vector(signature[0] === "v" ? [] : [wasm.i32])];
}

// With a dispatcher, the trampoline passes the index on to the callee in that slot, and does not use it itself.
/** @type {(signature: string, typeOf: (signature: string) => number[], dispatcher?: number) => number[]} */
function trampolineBody(signature, typeOf, dispatcher) {
  const savedStack = signature.length;
  /** @type {(helper: number) => number[]} */
  const callHelper = (helper) => [wasm.constant, helper, wasm.callIndirect, ...typeOf(helperSignatures[helper]), 1];
  const forwarded = Array.from(signature.slice(1), (_, i) => [wasm.get, i + 1]).flat();
  const call = dispatcher === undefined
    ? [...forwarded, wasm.get, 0, wasm.callIndirect, ...typeOf(signature), 0]
    : [wasm.get, 0, ...forwarded, wasm.constant, ...signed(dispatcher), wasm.callIndirect, ...typeOf(signature + "i"), 0];
  return vector([
    ...vector([[1, wasm.i32]]),
    ...callHelper(STACK_SAVE), wasm.set, savedStack,
    wasm.try, wasm.noResult,
    ...call, wasm.return,
    wasm.catchAll,
    wasm.get, savedStack, ...callHelper(STACK_RESTORE),
    wasm.constant, 1, wasm.constant, 0, ...callHelper(SET_THREW),
    wasm.end,
    ...(signature[0] === "v" ? [] : [wasm.constant, 0]),
    wasm.end,
  ]);
}

/** @typedef {{callees: WebAssembly.Table, helpers: WebAssembly.Table} & Record<string, Export>} Trampolines */

// buildTrampolines returns one export for each signature, and the two empty tables that they call through.
/** @type {(signatures: string[], dispatched: boolean) => Trampolines} */
function buildTrampolines(signatures, dispatched) {
  const types = [...new Set([...helperSignatures, ...signatures, ...signatures.map((signature) => signature + "i")])];
  /** @type {(signature: string) => number[]} */
  const typeOf = (signature) => unsigned(types.indexOf(signature));
  /** @type {(id: number, items: number[][]) => number[]} */
  const section = (id, items) => [id, ...vector(vector(items))];
  /** @type {(name: string, kind: number, index: number) => number[]} */
  const exported = (name, kind, index) => [...vector([...Buffer.from(name)]), kind, ...unsigned(index)];
  const bytes = [
    ...Buffer.from("\0asm\x01\0\0\0"),
    ...section(sections.types, types.map(functionType)),
    ...section(sections.functions, signatures.map((signature) => typeOf(signature + "i"))),
    ...section(sections.tables, [[wasm.functionReference, 0, 0], [wasm.functionReference, 0, helperSignatures.length]]),
    ...section(sections.exports, [
      exported("callees", 1, 0),
      exported("helpers", 1, 1),
      ...signatures.map((signature, index) => exported(signature, 0, index)),
    ]),
    ...section(sections.code, signatures.map((signature, index) => trampolineBody(signature, typeOf, dispatched ? index : undefined))),
  ];
  return /** @type {Trampolines} */ (new WebAssembly.Instance(new WebAssembly.Module(Uint8Array.from(bytes))).exports);
}

// instantiateWithTrampolines is `new WebAssembly.Instance`, with the invoke functions replaced. Before
// solc runs, connect must be given Emscripten's Module, and its stackSave, stackRestore and setThrew.
/** @type {(module: WebAssembly.Module, imports: WebAssembly.Imports) => {instance: WebAssembly.Instance, connect: Connect}} */
function instantiateWithTrampolines(module, imports) {
  /** @type {(value: unknown) => string} */
  const signatureOf = (value) => (typeof value === "function" && /^invoke_([vi]i*)$/.exec(value.name)?.[1]) || "";
  const invokes = [...new Set(Object.values(imports).flatMap(Object.values))].filter(signatureOf);
  const signatures = invokes.map(signatureOf);
  // Older builds do not index their table directly, but through one dynCall export for each signature.
  const dispatched = String(invokes[0]).includes("dynCall");
  const trampolines = buildTrampolines(signatures, dispatched);

  /** @type {<T>(object: Record<string, T>, change: (value: T) => T) => Record<string, T>} */
  const mapValues = (object, change) => Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
  const replaced = mapValues(imports, (group) => mapValues(group, (value) => trampolines[signatureOf(value)] ?? value));
  const instance = new WebAssembly.Instance(module, replaced);

  /** @type {Connect} */
  function connect(soljson, helpers) {
    const table = Object.values(instance.exports).find((value) => value instanceof WebAssembly.Table);
    const callees = dispatched || !table
      ? signatures.map((signature) => soljson["dynCall_" + signature])
      : Array.from({ length: table.length }, (_, index) => table.get(index));
    trampolines.callees.grow(callees.length);
    callees.forEach((callee, index) => trampolines.callees.set(index, callee));
    helpers.forEach((helper, index) => trampolines.helpers.set(index, helper));
  }
  return { instance, connect };
}
