#!/usr/bin/env node
// Starts the binary of this platform's package. Hooks do not come this way: `tacit install` copies the binary out for them.
"use strict";

const { spawn } = require("node:child_process");
const path = require("node:path");
const { name, version, optionalDependencies } = require("./package.json");

const platform = `${process.platform}-${process.arch}`;
const binaryPackage = `${name}-${platform}`;

function fail(message) {
  console.error(`tacit: ${message}`);
  process.exit(1);
}

function findBinary() {
  if (!(binaryPackage in optionalDependencies)) {
    fail(`there is no build for ${platform}; build Tacit from its source with Go`);
  }
  try {
    return require.resolve(`${binaryPackage}/${process.platform === "win32" ? "tacit.exe" : "tacit"}`);
  } catch {
    fail(`the package ${binaryPackage}@${version} is missing; install it too, or install ${name} again without --omit=optional`);
  }
}

// npx puts these folders on the PATH for one command. `install` and `doctor` must see the PATH that the user's agent has.
const lentByNpx = path.join("node_modules", ".bin");
process.env.PATH = (process.env.PATH ?? "").split(path.delimiter).filter((dir) => !dir.endsWith(lentByNpx)).join(path.delimiter);

const child = spawn(findBinary(), process.argv.slice(2), { stdio: "inherit" });
// A terminal sends Ctrl-C to the binary too, which would take a second one as an order to stop at once.
process.on("SIGINT", () => {});
for (const signal of ["SIGTERM", "SIGHUP"]) {
  process.on(signal, () => child.kill(signal));
}
child.on("error", (error) => fail(error.message));
child.on("exit", (code) => process.exit(code ?? 1));
