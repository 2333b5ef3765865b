import { record } from "./record";
@record
export class User { static self = () => User; label = "first"; }
export class Post { @record title = ""; static count = 0; }
export const Inferred = @record class {};
export const named = class Named { @record save() {} };
export function createLocals() {
  class Local { @record save() {} }
  const LocalInferred = class { @record save() {} };
  return [Local, LocalInferred];
}
export default @record class {}
