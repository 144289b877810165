export default "self-reference";
