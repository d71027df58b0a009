#!/usr/bin/env node
import { setFlagsFromString } from "node:v8";
import { main } from "./main.js";

// A run is over before V8's inlining of the parser pays for itself: this saves 7% of the CPU time.
if (!process.versions.bun) setFlagsFromString("--no-turbo-inlining");

const { argv, env, stdout, stderr } = process;

// A reader that has seen enough, such as `head`, closes the pipe. The verdict still stands.
stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") return;
  stderr.write(`inject-prompt: Cannot write the output: ${error.message}\n`);
  process.exit(2);
});

process.exitCode = await main(argv.slice(2), { stdout, stderr, env, cwd: process.cwd() });
