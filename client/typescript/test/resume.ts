/** Resumes a paused run in a process of its own, and prints what the model was told. */

import { run } from "./platform.js";

console.log((await run(...(JSON.parse(process.argv[2] ?? "") as Parameters<typeof run>))).told);
