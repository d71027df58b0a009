// Loads the compiler that ts-morph ships, on first use and without ts-morph's wrapper, which takes
// longer to load than most checks take to run. This is CommonJS because only there can one file
// find its own place in both builds. compiler.d.cts has the types.
/* eslint-disable @typescript-eslint/no-require-imports */
const { isAscii } = require("node:buffer");
const { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } = require("node:fs");
const { createRequire, wrap } = require("node:module");
const { dirname, join } = require("node:path");
const { Script } = require("node:vm");

const fromMorph = () => createRequire(require.resolve("ts-morph"));

function loadCompiler() {
  const file = fromMorph().resolve("@ts-morph/common/dist/typescript.js");
  if (process.versions.bun || process.versions.deno) return require(file);
  const cache = codeCacheOf(file);
  const cachedData = cache.read();
  const bytes = readFileSync(file);
  // Copying 9 MB takes a quarter of the time that decoding it does.
  const code = bytes.toString(isAscii(bytes) ? "latin1" : "utf8");
  const script = new Script(wrap(code), { filename: file, cachedData });
  // At the end, V8 has also compiled the functions that a check uses.
  if (!cachedData || script.cachedDataRejected) process.once("exit", () => cache.write(script));
  const loaded = { exports: {} };
  script.runInThisContext()(loaded.exports, createRequire(file), loaded, file, dirname(file));
  return loaded.exports;
}

/**
 * V8's code cache for a file. The cache is code that will run, so it is kept in the same
 * node_modules as the file, and never in a folder that other users can write to.
 */
function codeCacheOf(file) {
  const { size, mtimeMs } = statSync(file);
  const folder = join(file, "../../../../.cache/inject-prompt");
  const path = join(folder, `compiler-${require("node:v8").cachedDataVersionTag()}.bin`);
  // V8 notices neither damaged data, nor a changed source of the same length.
  const checksum = (data) => require("node:zlib").crc32(data, (size + Math.round(mtimeMs)) >>> 0);
  return {
    read() {
      try {
        const bytes = readFileSync(path);
        const data = bytes.subarray(4);
        return bytes.readUInt32BE() === checksum(data) ? data : undefined;
      } catch {
        return undefined;
      }
    },
    write(script) {
      try {
        mkdirSync(folder, { recursive: true });
        const data = script.createCachedData();
        const bytes = Buffer.concat([Buffer.alloc(4), data]);
        bytes.writeUInt32BE(checksum(data));
        writeFileSync(`${path}.${process.pid}`, bytes);
        renameSync(`${path}.${process.pid}`, path);
      } catch {
        // A read-only installation only starts more slowly.
      }
    },
  };
}

let compiler;

/** Copies each member when it is first read, so that later reads are plain and fast. */
const copyOnRead = {
  get(_, name, ts) {
    const value = (compiler ??= loadCompiler())[name];
    Object.defineProperty(ts, name, { value });
    return value;
  },
};

exports.ts = Object.create(new Proxy({}, copyOnRead));
exports.libraryFiles = () => fromMorph()("@ts-morph/common").getLibFiles();
exports.checkerFolder = __dirname;
