__BEGIN_DECLS

extern "C" {
API(int) plain(void);
}
class Reader {
 public:
  Reader();
};
