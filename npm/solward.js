#!/usr/bin/env node
// Starts the program for this machine. The package carries all six, so that one entry in a lock file serves a whole team.
const { spawn } = require("node:child_process");
const { existsSync } = require("node:fs");
const { constants } = require("node:os");
const path = require("node:path");

const INCOMPLETE = 2;

/** @type {(message: string) => never} */
function fail(message) {
  console.error(`solward: ${message}`);
  process.exit(INCOMPLETE);
}

const system = process.platform === "win32" ? "windows" : process.platform;
const processor = process.arch === "x64" ? "amd64" : process.arch;
const program = path.join(__dirname, "bin", `${system}_${processor}`, system === "windows" ? "solward.exe" : "solward");
if (!existsSync(program)) {
  fail(`this package has no program for ${system} on ${processor}; build one from the source with Go`);
}

// npx puts the project's own programs first on PATH, and solward runs none of those.
process.env.PATH = (process.env.PATH ?? "")
  .split(path.delimiter)
  .filter((folder) => !/[\\/]node_modules[\\/]\.bin[\\/]?$/.test(folder))
  .join(path.delimiter);

const child = spawn(program, process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(`cannot start ${program}: ${error.message}`));
child.on("exit", (status, signal) => process.exit(signal ? 128 + constants.signals[signal] : (status ?? INCOMPLETE)));
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
  process.on(signal, () => child.kill(signal));
}
