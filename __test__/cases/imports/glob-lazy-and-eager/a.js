console.log("run a");
export default "A";
export const unusedExport = 1;
