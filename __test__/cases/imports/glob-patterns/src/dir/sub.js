export default "sub";
