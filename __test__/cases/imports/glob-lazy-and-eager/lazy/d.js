console.log("run lazy");
export default "lazy";
export const named = "named";
