export const names: string[] = [];
export function record(target: any, context: DecoratorContext): any {
  if (context.kind === "class") names.push(`${target.name}:${context.name}`);
}
