// Gives the peers a `solc` command that runs the same soljson.js as solward, and logs the CPU time that it takes.
"use strict";
const fs = require("fs");
const [soljsonPath, version, log, ...flags] = process.argv.slice(2);

if (flags.includes("--version")) {
  console.log(`solc, the solidity compiler commandline interface\nVersion: ${version}+commit.00000000.Linux.g++`);
} else {
  const soljson = require(soljsonPath);
  const request = Buffer.concat([fs.readFileSync(0), Buffer.alloc(1)]);
  const address = soljson._solidity_alloc(request.length) >>> 0;
  soljson.HEAPU8.set(request, address);
  const start = soljson._solidity_compile(address, 0, 0) >>> 0;
  const output = Buffer.from(soljson.HEAPU8.subarray(start, soljson.HEAPU8.indexOf(0, start)));
  process.stdout.write(output, () => {
    const { user, system } = process.cpuUsage();
    fs.appendFileSync(log, `${user + system}us\n`);
    process.exit(0);
  });
}
