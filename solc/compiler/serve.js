// Serves one soljson.js. Each line of standard input is a standard-JSON request. Each answer is a
// line with its length and this process's resident memory, both in bytes, and then the JSON.
const readline = require("readline");

/** @type {Soljson} */
let soljson;
try {
  soljson = load(process.argv[1]);
  // Another series would silently give other code, such as arithmetic without checks.
  const [version] = String(soljson.cwrap(soljson._solidity_version ? "solidity_version" : "version", "string", [])()).split(/[+-]/);
  if (version.split(".", 2).join() !== process.argv[2].split(".", 2).join()) {
    throw new Error(`it is solc ${version}`);
  }
} catch (error) {
  crash(`it cannot be loaded (${String(error).slice(0, 80)}); delete ${path.dirname(process.argv[1])} to fetch it again`);
}
process.title = "solward solc";
// Old builds install handlers that print their whole source.
process.removeAllListeners("uncaughtException");
process.removeAllListeners("unhandledRejection");

const entry = soljson._solidity_compile ? "solidity_compile" : "compileStandard";
const compile = soljson.cwrap(entry, "number", ["number", "number", "number"]);
const allocate = soljson._solidity_alloc || soljson._malloc;
const release = soljson._solidity_reset || soljson._free;

// The request goes on the heap because cwrap would put a string on the small stack.
/** @type {(line: string) => Buffer} */
function answer(line) {
  const request = Buffer.from(line + "\0");
  const address = allocate(request.length) >>> 0;
  soljson.HEAPU8.set(request, address);
  const start = Number(compile(address, 0, 0)) >>> 0;
  const heap = soljson.HEAPU8;
  const output = Buffer.from(heap.subarray(start, heap.indexOf(0, start)));
  release(address);
  return output;
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  try {
    const output = answer(line);
    process.stdout.write(`${output.length} ${process.memoryUsage().rss}\n`);
    process.stdout.write(output);
  } catch (error) {
    crash(error);
  }
});
