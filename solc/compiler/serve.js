// Serves one soljson.js, once it has said that it is ready. Each line of standard input is a standard-JSON request. Each answer is a
// line with its length and this process's resident memory, both in bytes, and then the JSON.
const readline = require("readline");

/** @type {Soljson} */
let soljson;
try {
  soljson = load(process.argv[1], process.argv[3]);
  // Another series would silently give other code, such as arithmetic without checks.
  const [version] = String(soljson.cwrap(soljson._solidity_version ? "solidity_version" : "version", "string", [])()).split(/[+-]/);
  if (version.split(".", 2).join() !== process.argv[2].split(".", 2).join()) {
    throw new Error(`it is solc ${version}`);
  }
} catch (error) {
  const DAMAGED = 3;
  crash(`it cannot be loaded: ${String(error).slice(0, 80)}`, DAMAGED);
}
onAbort = crash;
process.title = "solward solc";
// Old builds install handlers that print their whole source.
process.removeAllListeners("uncaughtException");
process.removeAllListeners("unhandledRejection");

const answer = compilerOf(soljson);
process.stdout.write("\nsolward: ready\n");

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  try {
    const output = answer(line);
    process.stdout.write(`${output.length} ${process.memoryUsage().rss}\n`);
    process.stdout.write(output);
  } catch (error) {
    crash(error);
  }
});
