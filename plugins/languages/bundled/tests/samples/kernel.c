#include <sys/types.h>
#include "a.h" // local
#define LIMIT 3 /* items */
#define TWICE(a, b) \
	do { run(a); log("é"); } while (0)

/* A cart. */
struct cart {
	int a, *b;
	unsigned flag : 1;
	char __user *name[LIMIT];
	size_t (*count)(struct cart *);
	union { int inner; };
} __packed;
typedef struct {
	int x;
} point_t;
typedef void (*handler_t)(int);
enum color { RED = BIT(1), GREEN };
struct forward;
extern int shared;
static const struct ops cart_ops __read_mostly = {
	.count = count,
};
static DEFINE_MUTEX(lock);
int announce(const char *format, ...) __printf(1, 2);

static noinline u32 __init
__setup_cart(struct cart *new) __acquires(new->lock)
{
	list_for_each(item, new) {
		new->count(item);
	}
	return sizeof(int) + L'}';
}
EXPORT_SYMBOL(__setup_cart);

#if defined(WIDE)
long resize(long size) {
#else
int resize(int size) {
#endif
	return grow(size);
}
#if 0
This isn't code (
#endif

SYSCALL_DEFINE1(close, unsigned int, fd)
{
}
int (*pick(int which))(void) { return 0; }
int old_style(a, b)
	int a;
	char *b;
{
}
