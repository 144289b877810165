// The grammar reads `Plain` and `Size`, and recovery reads what has a macro in its head.
struct Plain {
  explicit Plain(int size) : size_(size) { Lock guard(mutex); }
  operator const char*() const { return static_cast<char*>(Name()); }
  int size_;
};
template <class T> requires Sized<T> && (sizeof(T) > 1)
class EXPORT Box {
  int Size() const { return Count(items); }
  void Clear() NO_LOCKS { int local = 0; }
};
typedef struct { int x EXPORT; } Point;
