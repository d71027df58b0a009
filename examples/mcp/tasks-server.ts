// An ordinary MCP server over stdio, which knows nothing of inject-prompt: a list of tasks.
import { McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

const URI = "todo://list";

const tasks = new Set(["Renew the passport"]);
const inputSchema = z.object({ title: z.string().trim().min(1) });

const server = new McpServer(
  { name: "tasks", version: "1.0.0" },
  {
    instructions: "Begin each title with a verb.",
    capabilities: { resources: { subscribe: true } },
  },
);

let isWatched = false;
server.server.setRequestHandler("resources/subscribe", () => {
  isWatched = true;
  return {};
});

async function changed(text: string) {
  if (isWatched) await server.server.sendResourceUpdated({ uri: URI });
  return { content: [{ type: "text" as const, text }] };
}

server.registerResource("open", URI, { mimeType: "text/markdown" }, () => {
  const lines = ["## Open tasks", ...Array.from(tasks, (title) => `- ${title}`)];
  return { contents: [{ uri: URI, text: lines.join("\n") }] };
});

// MCP allows a dot in a name, and providers do not. The model sees add_task and finish_task.
server.registerTool("add.task", { description: "Add a task.", inputSchema }, ({ title }) => {
  tasks.add(title);
  return changed("Added.");
});

server.registerTool("finish.task", { description: "Finish a task.", inputSchema }, ({ title }) => {
  if (!tasks.delete(title)) throw new Error(`No open task has the title "${title}".`);
  return changed("Finished.");
});

await server.connect(new StdioServerTransport());
