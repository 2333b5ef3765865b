import { record } from "./record";
@record
export class User { static self = () => User; label = "second"; }
export class Post { @record title = ""; static count = 0; }
export class Service { constructor(@record dependency: unknown) {} }
export function createLocal() {
  class Local { @record save() {} }
  return Local;
}
@record
export default class Comment {}
