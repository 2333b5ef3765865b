import { name } from "./registry.js";
export default "plugin of " + name;
