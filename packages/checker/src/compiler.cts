// CommonJS on purpose. For an `import` of ts-morph, Node first scans its whole bundle for the names
// of its exports, which costs nearly a tenth of a check of 2,000 files.
export { ts } from "ts-morph";
