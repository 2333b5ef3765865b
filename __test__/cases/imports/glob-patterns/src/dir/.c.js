export default ".c";
