console.log("run b");
export default "B";
