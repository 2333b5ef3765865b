console.log("main");
const namespaces = import.meta.glob("./eager/*.js", { eager: true });
const createDefaults = () => import.meta.glob(`./a.js`, { eager: true, import: "default" });
console.log(Object.keys(namespaces), namespaces["./eager/b.js"].default, createDefaults(), createDefaults() === createDefaults());
console.log(import.meta.glob("./*.md", { eager: true, query: { raw: "" }, import: "default" }));
const loaders = import.meta.glob("./lazy/*.js");
const namedLoaders = import.meta.glob("./lazy/*.js", { import: "named" });
Promise.all([loaders["./lazy/d.js"](), namedLoaders["./lazy/d.js"]()]).then((values) => console.log(values[0].default, values[1]));
