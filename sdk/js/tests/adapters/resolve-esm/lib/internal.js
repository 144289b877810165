export default "imports field";
