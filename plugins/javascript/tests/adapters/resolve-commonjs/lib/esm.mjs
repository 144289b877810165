export default "required";
export const word = "ES module";
