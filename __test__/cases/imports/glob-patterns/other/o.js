export default "o";
