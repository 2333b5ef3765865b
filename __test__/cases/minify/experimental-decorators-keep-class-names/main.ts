import * as first from "./first";
import * as second from "./second";
import { names } from "./record";
for (const entities of [first, second]) {
  console.log(entities.User.self().name, entities.Post.name, entities.createLocal().name, entities.default.name);
}
console.log(names.join());
