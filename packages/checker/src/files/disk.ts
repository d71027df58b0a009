import { ImportGraph } from "./import-graph.js";
import { Layout } from "./layout.js";
import { ModuleResolver } from "./module-resolver.js";
import { Prescan } from "./prescan.js";

/** A view that serves one check must not read a whole project to save one parse. */
const PRESCANNED_FOR_ONE_CHECK = 40;

/** One view of the files on disk. It remembers every answer. */
export interface Disk {
  readonly layout: Layout;
  readonly resolver: ModuleResolver;
  readonly prescan: Prescan;
}

export function lookAtDisk(project: string | undefined, files: "static" | "live"): Disk {
  const layout = new Layout(project);
  const resolver = new ModuleResolver(layout);
  const isStatic = files === "static";
  const graph = new ImportGraph(layout, resolver, isStatic);
  const prescan = new Prescan(graph, isStatic ? Infinity : PRESCANNED_FOR_ONE_CHECK);
  return { layout, resolver, prescan };
}
