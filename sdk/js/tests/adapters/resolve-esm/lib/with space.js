export default "percent-encoded";
