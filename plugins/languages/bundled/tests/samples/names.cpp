using namespace shop;

template <typename T> class Cart : public Base<T>, shop::Priced {
  std::vector<T*> items;
  Row* add(const Store& store, int size);
};

Row* Basket::add(const shop::Store& store, int size) {
  auto row = store.find(this->items[0])->first();
  auto line = std::make_unique<Line>();
  Reader reader(store);
  for (auto& item : items) item->check();
  return shop::Money::round(static_cast<Book*>(row)->price);
}
