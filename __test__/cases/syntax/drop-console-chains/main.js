const log = console.log.bind(console);
log("bound");
console?.log.bind(console)("optional bound");
console.log?.("optional call");
console?.log("optional member");
console.log.call.call(console.log, console, "call");
console._stdout.write("kept\n");
