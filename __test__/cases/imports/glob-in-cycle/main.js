import "./plugin.js";
import { listPlugins } from "./registry.js";
console.log(listPlugins());
