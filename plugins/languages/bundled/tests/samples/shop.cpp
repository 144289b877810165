#include <vector>
namespace shop::parts {
using Id = std::vector<int>;
using std::string;
class EXPORT Forward;

// A cart.
template <typename T, int N = (1 > 2)>
class EXPORT Cart final : public Base<T>, private Other {
  Q_OBJECT
 public:
  explicit Cart(int size) : size_{size}, name_("é") {}
  Cart(const Cart&) = delete;
  virtual ~Cart();
  [[nodiscard]] auto Total() const noexcept -> std::pair<int, int> { return Sum<T>(1'000); }
  virtual void Pay() LOCKS_EXCLUDED(mutex_) = 0;
  bool operator()(int a) const;
  operator bool() const { return true; }
  friend void Swap(Cart& a, Cart& b);

 private slots:
  int size_ GUARDED_BY(mutex_) = 0;
  std::map<int, std::function<void(int)>> by_id_, spare_;
};
enum class Color : char { kRed };
const Cart<int> kEmpty(0);

template <typename T>
Cart<T>::~Cart() {
  struct Local {
    void Run() {}
  };
  Lock guard(&mutex_);
  auto item = new parts::Item{R"x(raw ")x"};
  if (a < b && c > (d)) return;
}
std::ostream& operator<<(std::ostream& out, const Id& id) { return out; }
}  // namespace

TEST_F(CartTest, Adds) {
  EXPECT_EQ(1, Total());
}
TEST_CASE("adds one", "[cart]") {}
template <class T> void Sort(T a) requires requires (T b) { b.x; } {
}
