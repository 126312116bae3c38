// Loads a soljson.js. From 0.6.2 it holds WebAssembly as text, which takes longer to unpack than a
// small contract takes to compile. The first load leaves the binary and the rest of the script beside it.
const fs = require("fs");
const path = require("path");
const v8 = require("v8");
const vm = require("vm");

// Most of solc's functions never run, and the optimizing compiler pays off only for the hottest.
v8.setFlagsFromString("--wasm-lazy-compilation --wasm-lazy-validation --wasm-tiering-budget=300000000");
// The oldest builds claim to be asm.js, and fail that slow check anyway.
v8.setFlagsFromString("--no-validate-asm");

// evaluate runs Emscripten's script with some further variables in scope, and returns its Module.
/** @type {(script: string, file: string, wasmBinary: Buffer | undefined, variables: object) => Soljson} */
function evaluate(script, file, wasmBinary, variables) {
  const scope = {
    // An abort is thrown like a C++ exception, and a trampoline could not tell them apart.
    Module: { wasmBinary, onAbort: crash },
    require,
    module: {},
    __dirname: path.dirname(file),
    ...variables,
  };
  return vm.compileFunction(`${script}\n;return Module;`, Object.keys(scope))(...Object.values(scope));
}

/** @type {(cause: unknown) => never} */
function crash(cause) {
  fs.writeSync(process.stderr.fd, String(cause).slice(0, 400) + "\n");
  process.exit(1);
}

/** @type {(name: string, replacement: unknown) => object} */
function withConstructor(name, replacement) {
  return Object.create(WebAssembly, { [name]: { value: replacement } });
}

/** @type {(file: string, content: Uint8Array) => void} */
function writeAtomically(file, content) {
  fs.writeFileSync(`${file}.${process.pid}`, content);
  fs.renameSync(`${file}.${process.pid}`, file);
}

// unpack loads the script as published, and returns its Module with the binary, if it has one.
/** @type {(file: string) => {soljson: Soljson, binary?: Uint8Array, glue: () => string}} */
function unpack(file) {
  const script = fs.readFileSync(file, "latin1");
  /** @type {Uint8Array<ArrayBuffer> | undefined} */
  let binary;
  const recording = withConstructor("Module", function (/** @type {Uint8Array<ArrayBuffer>} */ bytes) {
    binary ??= bytes;
    return new WebAssembly.Module(bytes);
  });
  const soljson = evaluate(script, file, undefined, { WebAssembly: recording });
  const glue = () => script
    .split('"').map((piece) => (piece.length > 1e6 ? "" : piece)).join('"')
    .replace('Module["wasmBinary"] = ', '$&Module["wasmBinary"] || ');
  return { soljson, binary, glue };
}

/** @type {(file: string, glue: string, binary: Buffer) => Soljson} */
function accelerate(file, glue, binary) {
  /** @type {ReturnType<typeof instantiateWithTrampolines>} */
  let made;
  /** @type {(module: WebAssembly.Module, imports: WebAssembly.Imports) => WebAssembly.Instance} */
  function instantiate(module, imports) {
    made = instantiateWithTrampolines(module, imports);
    return made.instance;
  }
  /** @type {Connect} */
  const connect = (soljson, helpers) => made.connect(soljson, helpers);
  // The script's last call runs the static constructors, which already need the trampolines.
  const start = glue.lastIndexOf("run();");
  const script = `${glue.slice(0, start)}connect(Module, [stackSave, stackRestore, _setThrew]);${glue.slice(start)}`;
  return evaluate(script, file, binary, { WebAssembly: withConstructor("Instance", instantiate), connect });
}

/** @type {(file: string) => Soljson} */
function load(file) {
  const [binaryFile, glueFile] = ["unpacked.wasm", "unpacked.js"].map((name) => path.join(path.dirname(file), name));
  let published;
  try {
    if (!fs.existsSync(glueFile)) {
      published = unpack(file);
      if (!published.binary) {
        return published.soljson;
      }
      writeAtomically(binaryFile, published.binary);
      writeAtomically(glueFile, Buffer.from(published.glue(), "latin1"));
    }
    return accelerate(file, fs.readFileSync(glueFile, "latin1"), fs.readFileSync(binaryFile));
  } catch {
    // A read-only cache, an old Node.js or a future solc still works, at half the speed.
    return (published ?? unpack(file)).soljson;
  }
}
