import { DELIVERIES } from "./agent.js";
import { turnGrowsLinearly } from "./growth.js";
import { heapStaysFlat } from "./heap.js";

for (const check of [heapStaysFlat, turnGrowsLinearly]) {
  for (const delivery of DELIVERIES) {
    if (!(await check(delivery))) process.exitCode = 1;
  }
}
