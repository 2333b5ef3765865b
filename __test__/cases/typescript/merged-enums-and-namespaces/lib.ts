export enum Status { Open = "open" } export const PREFIX = "p", BASE = 10; export namespace Defaults { export const unit = "m" }
