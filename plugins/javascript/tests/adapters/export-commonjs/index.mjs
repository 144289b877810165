export { default } from "./adapter.cjs";
