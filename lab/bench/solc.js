// Gives the peers a `solc` command that runs the same soljson.js as solward, and logs the CPU time that it takes.
"use strict";
const fs = require("fs");
const path = require("path");
const [soljsonPath, version, log, ...flags] = process.argv.slice(2);

// Wake names the files that are not open, which a native solc would read itself.
function withContents(input) {
  const folders = [".", ...flags.flatMap((flag) => /^--include-path=(.*)/.exec(flag)?.[1] ?? [])];
  for (const [name, { urls }] of Object.entries(input.sources)) {
    if (urls) {
      const file = folders.map((folder) => path.resolve(folder, urls[0])).find(fs.existsSync);
      input.sources[name] = { content: fs.readFileSync(file, "utf8") };
    }
  }
  return input;
}

// This 32-bit build prints the negative ids of built-in names as unsigned numbers, which Wake cannot look up.
function withSignedIds(output) {
  return output.replace(/42949672\d\d(?=[,\]}])/g, (id) => String(id | 0));
}

if (flags.includes("--version")) {
  console.log(`solc, the solidity compiler commandline interface\nVersion: ${version}+commit.00000000.Linux.g++`);
} else {
  const soljson = require(soljsonPath);
  // Only Wake spells the flag so. The others should not pay for what it needs.
  const forWake = flags.includes("--base-path=.");
  const input = fs.readFileSync(0, "utf8");
  const request = Buffer.from((forWake ? JSON.stringify(withContents(JSON.parse(input))) : input) + "\0");
  const address = soljson._solidity_alloc(request.length) >>> 0;
  soljson.HEAPU8.set(request, address);
  const start = soljson._solidity_compile(address, 0, 0) >>> 0;
  const output = Buffer.from(soljson.HEAPU8.subarray(start, soljson.HEAPU8.indexOf(0, start)));
  process.stdout.write(forWake ? withSignedIds(String(output)) : output, () => {
    const { user, system } = process.cpuUsage();
    fs.appendFileSync(log, `${user + system}us\n`);
    process.exit(0);
  });
}
