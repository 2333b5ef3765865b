export const name = "registry";
export const listPlugins = () => import.meta.glob("./plug*.js", { eager: true, import: "default" });
