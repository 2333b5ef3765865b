import Doubler from "./doubler.ts?worker";
new Doubler({ workerData: 21 }).on("message", console.log);
