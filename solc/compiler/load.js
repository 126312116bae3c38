// Loads a soljson.js. From 0.6.2 it holds WebAssembly as text, which takes longer to unpack than a
// small contract takes to compile. The first load leaves beside it the binary, with trampolines,
// and the rest of the script.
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

// evaluate runs Emscripten's script. Besides its Module, it gives access to two functions that the script keeps to itself.
/** @type {(script: string, file: string, wasmBinary?: Buffer, api?: object) => {soljson: Soljson, hidden: () => Export[]}} */
function evaluate(script, file, wasmBinary, api = WebAssembly) {
  const scope = {
    // An abort is thrown like a C++ exception, and a trampoline could not tell them apart.
    Module: { wasmBinary, onAbort: crash },
    require,
    module: {},
    __dirname: path.dirname(file),
    WebAssembly: api,
  };
  const ending = "return { soljson: Module, hidden: () => [stackSave, _setThrew] };";
  return vm.compileFunction(`${script}\n;${ending}`, Object.keys(scope))(...Object.values(scope));
}

/** @type {(cause: unknown) => never} */
function crash(cause) {
  fs.writeSync(process.stderr.fd, String(cause).slice(0, 400) + "\n");
  process.exit(1);
}

/** @type {(file: string, content: Uint8Array) => void} */
function writeAtomically(file, content) {
  fs.writeFileSync(`${file}.${process.pid}`, content);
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

// loadPublished loads the script as it is. If it holds WebAssembly, save writes the two files of its faster form.
/** @type {(file: string) => {soljson: Soljson, save: (binaryFile: string, glueFile: string) => void}} */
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

  /** @type {(binaryFile: string, glueFile: string) => void} */
  function save(binaryFile, glueFile) {
    if (!binary) {
      return;
    }
    const [stackSave, setThrew] = hidden().map(indexOf);
    /** @type {(name: string) => number} */
    const exported = (name) => indexOf(Reflect.get(soljson, name));
    const glue = script
      .split('"').map((piece) => (piece.length > 1e6 ? "" : piece)).join('"')
      .replace('Module["wasmBinary"] = ', '$&Module["wasmBinary"] || ');
    writeAtomically(binaryFile, addTrampolines(Buffer.from(binary), { imports, stackSave, setThrew, exported }));
    writeAtomically(glueFile, Buffer.from(glue, "latin1"));
  }
  return { soljson, save };
}

/** @type {(file: string) => string[]} */
function fasterFiles(file) {
  return ["faster.wasm", "faster.js"].map((name) => path.join(path.dirname(file), name));
}

/** @type {(file: string) => Soljson} */
function loadFaster(file) {
  const [binaryFile, glueFile] = fasterFiles(file);
  return evaluate(fs.readFileSync(glueFile, "latin1"), file, fs.readFileSync(binaryFile)).soljson;
}

/** @type {(file: string) => Soljson} */
function load(file) {
  const [binaryFile, glueFile] = fasterFiles(file);
  let published;
  try {
    if (!fs.existsSync(glueFile)) {
      published = loadPublished(file);
      published.save(binaryFile, glueFile);
    }
    return loadFaster(file);
  } catch {
    // An asm.js build, a read-only cache or a future solc runs as it was published.
    return (published ?? loadPublished(file)).soljson;
  }
}
