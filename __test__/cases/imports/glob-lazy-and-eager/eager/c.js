console.log("run c");
export default "C";
