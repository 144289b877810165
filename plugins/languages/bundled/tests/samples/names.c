typedef struct cart cart_t;

struct cart {
  struct line lines[4];
  int (*total)(cart_t *cart);
};

static struct cart empty = { .total = sum };

struct line *first(cart_t *cart) {
  struct line *line = &cart->lines[0];
  return ((struct cart *) line->owner)->total(cart);
}
