export default ({ cart }: { cart: Cart }) => <ui.Button size={cart.size()} />;
