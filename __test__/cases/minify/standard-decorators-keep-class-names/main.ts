import * as first from "./first";
import * as second from "./second";
import { names } from "./record";
for (const entities of [first, second]) {
  const classes = [entities.User.self(), entities.Post, entities.Inferred, entities.named, entities.default];
  console.log([...classes, ...entities.createLocals()].map((value) => value.name).join());
}
console.log(names.join());
