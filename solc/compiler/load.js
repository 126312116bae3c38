// Loads a soljson.js. From 0.6.2 it holds WebAssembly as text, which takes longer to unpack than a
// small contract takes to compile. The first load saves the binary, with trampolines, and the rest of
// the script. It keeps them only if they answer some requests as the published build does.
const crypto = require("crypto");
const fs = require("fs");
const path = require("path");
const v8 = require("v8");
const vm = require("vm");

// Most of solc's functions never run, and the optimizing compiler pays off only for the hottest.
v8.setFlagsFromString("--wasm-lazy-compilation --wasm-lazy-validation --wasm-tiering-budget=300000000");
// The oldest builds claim to be asm.js, and fail that slow check anyway.
v8.setFlagsFromString("--no-validate-asm");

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
 */

/** @typedef {{binary: Buffer, glue: string}} Patched */

// While a build is loaded and checked, an abort is only a failure of that step.
/** @type {(cause: unknown) => void} */
let onAbort = () => {};

// evaluate runs Emscripten's script. Besides its Module, it gives access to two functions that the script keeps to itself.
/** @type {(script: string, file: string, wasmBinary?: Buffer, api?: object) => {soljson: Soljson, hidden: () => Export[]}} */
function evaluate(script, file, wasmBinary, api = WebAssembly) {
  const scope = {
    // An abort is thrown like a C++ exception, and a trampoline could not tell them apart.
    Module: { wasmBinary, onAbort: (/** @type {unknown} */ cause) => onAbort(cause) },
    require,
    module: {},
    __dirname: path.dirname(file),
    WebAssembly: api,
  };
  const ending = "return { soljson: Module, hidden: () => [stackSave, _setThrew] };";
  return vm.compileFunction(`${script}\n;${ending}`, Object.keys(scope))(...Object.values(scope));
}

/** @type {(cause: unknown, status?: number) => never} */
function crash(cause, status = 1) {
  fs.writeSync(process.stderr.fd, String(cause).slice(0, 400) + "\n");
  process.exit(status);
}

/** @type {(file: string, content: Uint8Array | string) => void} */
function writeAtomically(file, content) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(`${file}.${process.pid}`, content, "latin1");
  fs.renameSync(`${file}.${process.pid}`, file);
}

// An exported function bears its index as its name.
/** @type {(exported: Export) => number} */
function indexOf({ name }) {
  if (!/^\d+$/.test(name)) {
    throw new Error(`${name} is no WebAssembly function`);
  }
  return Number(name);
}

// loadPublished loads the script as it is. If it holds WebAssembly, patch returns its faster form.
/** @type {(file: string) => {soljson: Soljson, patch: () => Patched | undefined}} */
function loadPublished(file) {
  const script = fs.readFileSync(file, "latin1");
  /** @type {Uint8Array | undefined} */
  let binary;
  /** @type {WebAssembly.Imports} */
  let imports = {};
  /** @type {(bytes: Uint8Array<ArrayBuffer>) => WebAssembly.Module} */
  function recordModule(bytes) {
    binary ??= bytes;
    return new WebAssembly.Module(bytes);
  }
  /** @type {(module: WebAssembly.Module, given: WebAssembly.Imports) => WebAssembly.Instance} */
  function recordInstance(module, given) {
    imports = given;
    return new WebAssembly.Instance(module, given);
  }
  const recording = Object.create(WebAssembly, { Module: { value: recordModule }, Instance: { value: recordInstance } });
  const { soljson, hidden } = evaluate(script, file, undefined, recording);

  function patch() {
    if (!binary) {
      return undefined;
    }
    const [stackSave, setThrew] = hidden().map(indexOf);
    /** @type {(name: string) => number} */
    const exported = (name) => indexOf(Reflect.get(soljson, name));
    const glue = script
      .split('"').map((piece) => (piece.length > 1e6 ? "" : piece)).join('"')
      .replace('Module["wasmBinary"] = ', '$&Module["wasmBinary"] || ');
    return { binary: addTrampolines(Buffer.from(binary), { imports, stackSave, setThrew, exported }), glue };
  }
  return { soljson, patch };
}

// compilerOf returns a function from a standard-JSON request to its answer.
/** @type {(soljson: Soljson) => (line: string) => Buffer} */
function compilerOf(soljson) {
  const compile = soljson.cwrap(soljson._solidity_compile ? "solidity_compile" : "compileStandard", "number", ["number", "number", "number"]);
  const allocate = soljson._solidity_alloc || soljson._malloc;
  const release = soljson._solidity_reset || soljson._free;
  // The request goes on the heap because cwrap would put a string on the small stack.
  return (line) => {
    const request = Buffer.from(line + "\0");
    const address = allocate(request.length) >>> 0;
    soljson.HEAPU8.set(request, address);
    const start = Number(compile(address, 0, 0)) >>> 0;
    const heap = soljson.HEAPU8;
    const output = Buffer.from(heap.subarray(start, heap.indexOf(0, start)));
    release(address);
    return output;
  };
}

// The first compiles. Solc ends the others with a C++ exception, in the parser and in the code generator.
const samples = [
  "contract A { mapping(uint => string) public names; function f(uint n) public { names[n * 2] = 'x'; } }",
  "contract A { function",
  `contract A { function f() public { ${Array.from({ length: 18 }, (_, i) => `uint a${i};`).join("")} a0++; } }`,
].map((content) => JSON.stringify({
  language: "Solidity", sources: { A: { content } }, settings: { outputSelection: { "*": { "*": ["evm.bytecode"], "": ["ast"] } } },
}));

/** @type {(patched: Soljson, published: Soljson) => void} */
function checkAlike(patched, published) {
  const [ours, theirs] = [patched, published].map(compilerOf);
  if (!samples.every((request) => ours(request).equals(theirs(request)))) {
    throw new Error("its output differs from the published build's");
  }
}

// The glue ends with a seal, which ties both files to each other and to the published script.
/** @type {(file: string, patched: Patched) => string} */
function sealOf(file, { binary, glue }) {
  return `\n// ${fs.statSync(file).size} ${crypto.createHash("sha1").update(binary).update(glue, "latin1").digest("hex")}`;
}

/** @type {(file: string, prefix: string) => Soljson} */
function loadSaved(file, prefix) {
  const sealed = fs.readFileSync(prefix + ".js", "latin1");
  const patched = { binary: fs.readFileSync(prefix + ".wasm"), glue: sealed.slice(0, sealed.lastIndexOf("\n")) };
  if (sealed !== patched.glue + sealOf(file, patched)) {
    throw new Error("the seal is broken");
  }
  return evaluate(patched.glue, file, patched.binary).soljson;
}

// removeOutdated spares what another version of solward may still use.
/** @type {(folder: string) => void} */
function removeOutdated(folder) {
  const monthAgo = Date.now() - 30 * 24 * 3600 * 1000;
  for (const file of fs.readdirSync(folder).filter((name) => name.startsWith("faster")).map((name) => path.join(folder, name))) {
    if (fs.statSync(file).mtimeMs < monthAgo) {
      fs.unlinkSync(file);
    }
  }
}

// Another version of Node.js gets a try of its own.
const failureLabel = `under Node.js ${process.version}, `;

/** @type {(step: () => void) => void} */
function ifWritable(step) {
  try {
    step();
  } catch {
    // With a read-only cache, the next start does the same work again.
  }
}

/** @type {(file: string, prefix: string) => Soljson} */
function patchAndSave(file, prefix) {
  const published = loadPublished(file);
  try {
    const patched = published.patch();
    if (!patched) {
      return published.soljson;
    }
    const { soljson } = evaluate(patched.glue, file, patched.binary);
    checkAlike(soljson, published.soljson);
    ifWritable(() => {
      writeAtomically(prefix + ".wasm", patched.binary);
      writeAtomically(prefix + ".js", patched.glue + sealOf(file, patched));
      fs.rmSync(prefix + ".failed", { force: true });
      removeOutdated(path.dirname(prefix));
    });
    return soljson;
  } catch (error) {
    ifWritable(() => writeAtomically(prefix + ".failed", failureLabel + String(error).slice(0, 200)));
    return published.soljson;
  }
}

// load takes the patched build from the files that start with prefix, or makes them. Without a prefix it patches nothing.
/** @type {(file: string, prefix: string) => Soljson} */
function load(file, prefix) {
  if (!prefix || fs.existsSync(prefix + ".failed") && fs.readFileSync(prefix + ".failed", "latin1").startsWith(failureLabel)) {
    return loadPublished(file).soljson;
  }
  try {
    return loadSaved(file, prefix);
  } catch {
    return patchAndSave(file, prefix);
  }
}
